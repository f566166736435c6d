/** The values that a field is compared with. Those seen in the data are offered. */
import { Autocomplete, Group, Select, TagsInput, Text, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { formatCount } from "@/components/results/format";
import type { Comparison, Field, Literal } from "@/components/results/types";

import { useStageScope } from "../stages/context";
import { readLiteral, valueCount } from "./comparisons";

const EXAMPLES: Partial<Record<Field["type"], string>> = {
  integer: "Number",
  number: "Number",
  duration: "Such as 5m",
};

function useSeenValues(field: Field, typed: string, wanted: boolean) {
  const { stage, values } = useStageScope();
  const [q] = useDebouncedValue(typed, 150);
  const { data = [] } = useQuery({
    queryKey: ["seen", stage.id, field.name, q],
    queryFn: () => values(field.name, q),
    enabled: wanted,
    gcTime: 0,
    placeholderData: keepPreviousData,
  });
  const counts = new Map(
    data.filter(({ value }) => value !== null && value !== "").map(({ value, count }) => [String(value), count]),
  );
  return {
    data: wanted ? [...counts.keys()] : [],
    comboboxProps: { width: 260, position: "bottom-start" as const },
    renderOption: ({ option }: { option: { value: string } }) => (
      <Group justify="space-between" wrap="nowrap" w="100%">
        <Text truncate>{option.value}</Text>
        <Text size="xs" c="dimmed">
          {formatCount(counts.get(option.value) ?? 0)}
        </Text>
      </Group>
    ),
  };
}

interface OneProps {
  field: Field;
  label: string;
  value: Literal | undefined;
  onChange: (value: Literal | undefined) => void;
  offer: boolean;
}

function OneValue({ field, label, value, onChange, offer }: OneProps) {
  const [focused, setFocused] = useState(false);
  const [typed, setTyped] = useState("");
  // What was typed stays for as long as it means the value: "1." is on its way to "1.5".
  const text = (readLiteral(typed, field.type) ?? undefined) === value ? typed : String(value ?? "");
  const seen = useSeenValues(field, text, offer && focused);
  const shared = { "aria-label": label, flex: 1, miw: 70 };
  function change(next: string) {
    setTyped(next);
    onChange(readLiteral(next, field.type) ?? undefined);
  }
  if (field.type === "boolean")
    return <Select {...shared} data={["true", "false"]} value={text} onChange={(next) => next && change(next)} />;
  if (field.type === "timestamp" && /^(\d{4}-\d\d-\d\d \d\d:\d\d(:\d\d)?)?$/.test(text)) {
    const picked = text.replace(" ", "T");
    return (
      <TextInput
        {...shared}
        miw={220}
        type="datetime-local"
        step={1}
        value={picked}
        onChange={(event) => change(event.target.value.replace("T", " "))}
      />
    );
  }
  return (
    <Autocomplete
      {...shared}
      {...seen}
      placeholder={EXAMPLES[field.type] ?? "Value"}
      value={text}
      onChange={change}
      onFocus={() => setFocused(true)}
      onBlur={() => setFocused(false)}
      error={value === undefined && !/^[-.]?$/.test(text) && "Type a number, such as 12.5"}
    />
  );
}

interface Props {
  field: Field;
  comparison: Comparison;
  onChange: (values: Comparison["values"]) => void;
}

function ManyValues({ field, comparison, onChange }: Props) {
  const [search, setSearch] = useState("");
  const seen = useSeenValues(field, search, true);
  return (
    <TagsInput
      {...seen}
      aria-label="Values"
      flex="1 1 100%"
      placeholder="Pick or type values"
      splitChars={field.type === "text" ? [] : [",", " "]}
      value={comparison.values.map(String)}
      // A word where a number belongs is kept, so that the stage says what is wrong with it.
      onChange={(texts) => onChange(texts.map((text) => readLiteral(text, field.type) ?? text))}
      searchValue={search}
      onSearchChange={setSearch}
    />
  );
}

export function ValueInputs(props: Props) {
  const { field, comparison, onChange } = props;
  const count = valueCount(comparison.op);
  if (count === "many") return <ManyValues {...props} />;
  const offer =
    field.type === "text" || (field.type === "integer" && comparison.op.endsWith("=") && !/[<>]/.test(comparison.op));
  const labels = count === 2 ? ["From", "To"] : count === 1 ? ["Value"] : [];
  return labels.map((label, index) => (
    <OneValue
      key={`${field.name}/${label}`}
      {...{ field, label, offer }}
      value={comparison.values[index]}
      onChange={(value) => onChange(labels.map((_, place) => (place === index ? value : comparison.values[place])))}
    />
  ));
}
