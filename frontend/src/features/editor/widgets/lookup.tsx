/** The controls of a look-up: the reference, and the fields that must match. */
import { Anchor, Group, Select, Text } from "@mantine/core";
import { Link } from "react-router";

import type { WidgetProps } from "@/components/forms/widget";
import { type Field, findField, isNumeric } from "@/components/results/types";

import { useStageScope } from "../stages/context";
import type { Match } from "../stages/defaults";
import { problemAt } from "../stages/problems";
import { FieldPicker } from "./FieldPicker";
import { AddButton, RemoveButton, Section } from "./parts";

export function useReferenceFields(): Field[] {
  const { stage, references } = useStageScope();
  return references.find((reference) => reference.name === stage.reference)?.fields ?? [];
}

export function ReferenceWidget({ value, onChange, label, problem }: WidgetProps<string>) {
  const { references } = useStageScope();
  const upload = (
    <>
      There is no reference yet.{" "}
      <Anchor component={Link} to="/new/reference" size="xs">
        Upload a table to look things up in
      </Anchor>
    </>
  );
  return (
    <Select
      label={label}
      placeholder="Pick a reference"
      searchable
      description={references.length === 0 && upload}
      data={[...new Set([...references.map((reference) => reference.name), ...(value ? [value] : [])])]}
      value={value || null}
      error={Boolean(problem)}
      onChange={(name) => onChange(name ?? undefined)}
    />
  );
}

export function MatchesWidget({ value: rows = [], onChange, label, path, problem }: WidgetProps<Match[]>) {
  const { input } = useStageScope();
  const theirs = useReferenceFields();
  const fitting = (left?: Field) =>
    theirs.filter((field) => !left || field.type === left.type || (isNumeric(field) && isNumeric(left)));
  return (
    <Section label={label}>
      {rows.map((row, index) => {
        const error = Boolean(problemAt(problem, `${path}[${index}]`));
        const change = (part: Match) => onChange(rows.with(index, { ...row, ...part }));
        return (
          <Group key={index} gap={6} wrap="nowrap" role="group" aria-label={`Match ${index + 1}`}>
            <FieldPicker
              aria-label="The event's field"
              placeholder="In the event"
              flex={1}
              fields={input}
              value={row.left}
              error={error}
              onChange={(left) => change({ left })}
            />
            <Text c="dimmed">=</Text>
            <FieldPicker
              aria-label="The reference's field"
              placeholder="In the reference"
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
      <AddButton onClick={() => onChange([...rows, {}])}>Add a pair of fields</AddButton>
    </Section>
  );
}
