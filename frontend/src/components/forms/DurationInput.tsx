// A length of time as a number and a unit. Its value is the text that a bundle holds, such as `5m`.
import { Group, Input, NumberInput, Select } from "@mantine/core";
import { useId, useState } from "react";
import type { WidgetProps } from "./widget";

const UNITS: Record<string, string> = {
  ms: "millisecond",
  s: "second",
  m: "minute",
  h: "hour",
  d: "day",
  w: "week",
  mo: "month",
};

type Props = Pick<WidgetProps<string>, "value" | "onChange" | "label" | "description" | "error"> & {
  required?: boolean;
};

export function DurationInput({ value, onChange, label, description, error, required = true }: Props) {
  const id = useId();
  const [, count = "", written] = /^\s*([\d.]*)\s*(.*?)\s*$/.exec(value ?? "") ?? [];
  const [lastUnit, setLastUnit] = useState("m");
  const unit = written || lastUnit;
  const units = Object.entries(UNITS).map(([key, word]) => ({ value: key, label: count === "1" ? word : `${word}s` }));

  function change(nextCount: string | number | bigint, nextUnit: string) {
    setLastUnit(nextUnit);
    onChange(nextCount === "" ? undefined : `${nextCount}${nextUnit}`);
  }

  return (
    <Input.Wrapper id={id} label={label} description={description} error={error}>
      <Group gap="xs" wrap="nowrap" mb={description || error ? 5 : 0}>
        <NumberInput
          id={id}
          w={90}
          value={count}
          placeholder={required ? undefined : "None"}
          onChange={(typed) => change(typed, unit)}
          allowNegative={false}
          error={Boolean(error)}
        />
        <Select
          w={140}
          aria-label={`${label}: unit`}
          data={unit in UNITS ? units : [...units, { value: unit, label: unit }]}
          value={unit}
          onChange={(chosen) => change(count, chosen ?? unit)}
        />
      </Group>
    </Input.Wrapper>
  );
}
