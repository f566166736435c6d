/** A list of fields to set, each with its formula. */
import { Group, Stack, Text } from "@mantine/core";

import type { WidgetProps } from "@/components/forms/widget";
import { EVENT_TIME } from "@/components/results/types";

import classes from "../editor.module.css";
import { FormulaBox } from "../formula/FormulaBox";
import { useStageScope } from "../stages/context";
import { exampleFormula } from "../stages/defaults";
import { problemAt } from "../stages/problems";
import { NameInput } from "./NameInput";
import { AddButton, RemoveButton, Section } from "./parts";
import { type NamedFormula, unusedName } from "./summaries";

export function FormulasWidget({ value: rows = [], onChange, label, path, problem }: WidgetProps<NamedFormula[]>) {
  const { input, visible } = useStageScope();
  const existing = visible.map((field) => field.name).filter((name) => name !== EVENT_TIME);
  const name = unusedName("new_field", [...existing, ...rows.map((row) => row.name)]);
  return (
    <Section label={label}>
      {rows.map((row, index) => (
        <Stack key={index} gap={6} className={classes.row} role="group" aria-label={`Field ${index + 1}`}>
          <Group gap={2} wrap="nowrap">
            <NameInput
              aria-label="Name"
              placeholder="A new name, or a field to replace"
              flex={1}
              data={existing.filter((each) => each !== row.name)}
              value={row.name}
              error={Boolean(problemAt(problem, `${path}[${index}].name`))}
              onChange={(next) => onChange(rows.with(index, { ...row, name: next }))}
            />
            <RemoveButton label={`Remove field ${index + 1}`} onClick={() => onChange(rows.toSpliced(index, 1))} />
          </Group>
          <Group gap={8} wrap="nowrap" align="flex-start" pr={28}>
            <Text c="dimmed" pt={6} pl={4} aria-hidden>
              =
            </Text>
            <FormulaBox
              label="Formula"
              example={exampleFormula(input)}
              value={row.formula ?? ""}
              before={rows.slice(0, index)}
              problem={problemAt(problem, `${path}[${index}].formula`)}
              onChange={(formula) => onChange(rows.with(index, { ...row, formula }))}
            />
          </Group>
        </Stack>
      ))}
      <AddButton onClick={() => onChange([...rows, { name, formula: "" }])}>Add a field</AddButton>
    </Section>
  );
}
