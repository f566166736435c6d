/** The controls of the stages that bring in another item: which one, and the fields that must match. */
import { Anchor, Group, Select, Text } from "@mantine/core";
import { Link } from "react-router";

import type { WidgetProps } from "@/components/forms/widget";
import { KINDS } from "@/components/kinds";
import { type Field, findField, goesWith } from "@/components/results/types";

import { useStageScope } from "../stages/context";
import { itemsFor } from "../stages/others";
import { problemAt } from "../stages/problems";
import { type Match, nextMatch } from "../stages/proposals";
import { FieldPicker } from "./FieldPicker";
import { AddButton, RemoveButton, Section } from "./parts";

const KINDS_OFFERED = ["reference", "stream", "exploration"] as const;

export function ItemWidget({ schema, value, onChange, label, description, required, problem }: WidgetProps<string>) {
  const offered = itemsFor(schema["x-widget"], useStageScope().items);
  const noun = schema["x-widget"] === "stream" ? "stream" : "reference";
  const groups = KINDS_OFFERED.map((kind) => ({
    group: `${KINDS[kind].title}s`,
    items: offered.filter((item) => item.kind === kind).map(({ name }) => name),
  }));
  const unknown = value && !offered.some(({ name }) => name === value) ? [value] : [];
  const add = (
    <>
      {description}{" "}
      <Anchor component={Link} to={`/new/${noun}`} size="xs">
        {noun === "stream" ? "Add another stream" : "Upload a table as a reference"}
      </Anchor>
    </>
  );
  return (
    <Select
      label={label}
      placeholder={schema["x-widget"] === "source" ? "Pick a reference or a stream" : `Pick a ${noun}`}
      searchable
      selectFirstOptionOnChange
      clearable={!required}
      nothingFoundMessage={`No such ${noun}`}
      description={value ? description : add}
      data={[...unknown, ...groups]}
      value={value || null}
      error={Boolean(problem)}
      onFocus={(event) => event.target.select()}
      onChange={(name) => onChange(name ?? undefined)}
    />
  );
}

export function MatchesWidget({ value: rows = [], onChange, label, path, problem }: WidgetProps<Match[]>) {
  const { input, other } = useStageScope();
  const theirs = other?.fields ?? [];
  const fitting = (left?: Field) => theirs.filter((field) => !left || goesWith(left, field));
  return (
    <Section label={label}>
      {rows.map((row, index) => {
        const error = Boolean(problemAt(problem, `${path}[${index}]`));
        const change = (part: Match) => onChange(rows.with(index, { ...row, ...part }));
        return (
          <Group key={index} gap={6} wrap="nowrap" role="group" aria-label={`Match ${index + 1}`}>
            <FieldPicker
              aria-label="This field"
              placeholder="In these events"
              flex={1}
              fields={input}
              value={row.left}
              error={error}
              onChange={(left) => change({ left })}
            />
            <Text c="dimmed">=</Text>
            <FieldPicker
              aria-label="Its field"
              placeholder={`In ${other?.name ?? "the other"}`}
              flex={1}
              fields={fitting(findField(input, row.left))}
              value={row.right}
              error={error}
              onChange={(right) => change({ right })}
            />
            <RemoveButton label={`Remove match ${index + 1}`} onClick={() => onChange(rows.toSpliced(index, 1))} />
          </Group>
        );
      })}
      <AddButton onClick={() => onChange([...rows, nextMatch(input, theirs, rows)])}>Add a pair of fields</AddButton>
    </Section>
  );
}
