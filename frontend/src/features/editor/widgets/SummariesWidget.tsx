/** A list of summaries, each picked as "Average of speed" or written as a formula. */
import { Group, NumberInput, Select, Stack, Text } from "@mantine/core";
import { IconMathFunction } from "@tabler/icons-react";
import { useState } from "react";

import type { WidgetProps } from "@/components/forms/widget";
import { isMeasure } from "@/components/results/roles";
import type { Problem } from "@/components/results/types";

import classes from "../editor.module.css";
import { FormulaBox } from "../formula/FormulaBox";
import { useStageScope } from "../stages/context";
import { problemAt } from "../stages/problems";
import { FieldPicker } from "./FieldPicker";
import { NameInput } from "./NameInput";
import { AddButton, IconButton, RemoveButton, Section } from "./parts";
import {
  COUNT_ALL,
  fieldsFor,
  type NamedFormula,
  readSummary,
  type Summary,
  summaryChoices,
  summaryOf,
  summaryRow,
} from "./summaries";

function Pickers({
  summary,
  onChange,
  faulty,
}: {
  summary: Summary;
  onChange: (summary: Summary) => void;
  faulty: boolean;
}) {
  const { input, functions } = useStageScope();
  const { kind, field, second } = summary;
  const fitting = fieldsFor(kind, functions, input);
  return (
    <Group gap={6} flex={1} miw={0}>
      <Select
        aria-label="Summary"
        flex="1 1 100px"
        comboboxProps={{ width: 230, position: "bottom-start" }}
        maxDropdownHeight={320}
        data={summaryChoices(functions, input)}
        value={kind}
        onChange={(next) => next && onChange(summaryOf(next, field, functions, input))}
      />
      {kind !== COUNT_ALL && (
        <>
          <Text c="dimmed">of</Text>
          <FieldPicker
            aria-label="Of field"
            flex="1 1 100px"
            fields={fitting}
            value={field}
            error={faulty}
            onChange={(name) => onChange({ ...summary, field: name })}
          />
        </>
      )}
      {kind === "correlation" && (
        <FieldPicker
          aria-label="With field"
          flex="1 1 100%"
          leftSection={<Text c="dimmed">and</Text>}
          leftSectionWidth={44}
          fields={fitting}
          value={second}
          onChange={(name) => onChange({ ...summary, second: name })}
        />
      )}
      {kind === "quantile" && (
        <NumberInput
          aria-label="Percentile"
          flex="1 1 100%"
          suffix=" %"
          min={0}
          max={100}
          clampBehavior="strict"
          decimalScale={4}
          value={Number((Number(second) * 100).toFixed(4))}
          onChange={(percent) =>
            percent !== "" && onChange({ ...summary, second: String(Number((Number(percent) / 100).toFixed(6))) })
          }
        />
      )}
    </Group>
  );
}

interface RowProps {
  row: NamedFormula;
  others: NamedFormula[];
  onChange: (row: NamedFormula) => void;
  onRemove: () => void;
  number: number;
  path: string;
  problem?: Problem;
}

function SummaryRow({ row, others, onChange, onRemove, number, path, problem }: RowProps) {
  const { input, functions } = useStageScope();
  const read = readSummary(row.formula ?? "");
  const summary = summaryChoices(functions, input).some((choice) => choice.value === read?.kind) ? read : null;
  const [asFormula, setAsFormula] = useState(false);
  const fault = problemAt(problem, `${path}.formula`);
  const typing = asFormula || !summary;
  return (
    <Stack gap={6} className={classes.row} role="group" aria-label={`Summary ${number}`}>
      <Group gap={2} wrap="nowrap" align="flex-start">
        {typing ? (
          <FormulaBox
            summary
            label="Summary formula"
            example="max(speed) - min(speed)"
            value={row.formula ?? ""}
            before={others.slice(0, number - 1)}
            problem={fault}
            onChange={(formula) => {
              setAsFormula(true);
              onChange({ ...row, formula });
            }}
          />
        ) : (
          <Pickers
            summary={summary}
            faulty={Boolean(fault)}
            onChange={(next) => onChange(summaryRow(next, others, row))}
          />
        )}
        <RemoveButton label={`Remove summary ${number}`} onClick={onRemove} />
      </Group>
      <Group gap={2} wrap="nowrap">
        <NameInput
          aria-label="Name"
          flex={1}
          leftSection={<Text c="dimmed">as</Text>}
          value={row.name}
          error={Boolean(problemAt(problem, `${path}.name`))}
          onChange={(name) => onChange({ ...row, name })}
        />
        <IconButton
          label="Write as a formula"
          icon={IconMathFunction}
          pressed={typing}
          disabled={!summary}
          onClick={() => setAsFormula(!typing)}
        />
      </Group>
    </Stack>
  );
}

export function SummariesWidget({ value: rows = [], onChange, label, path, problem }: WidgetProps<NamedFormula[]>) {
  const { input, functions } = useStageScope();
  function add() {
    const kinds = input.some(isMeasure) ? [COUNT_ALL, "avg", "max", "min", "sum"] : [COUNT_ALL, "count_distinct"];
    const kind = kinds.find((each) => !rows.some((row) => readSummary(row.formula ?? "")?.kind === each)) ?? "count";
    const field = readSummary(rows.at(-1)?.formula ?? "")?.field;
    onChange([...rows, summaryRow(summaryOf(kind, field, functions, input), rows)]);
  }
  return (
    <Section label={label}>
      {rows.map((row, index) => (
        <SummaryRow
          key={index}
          {...{ row, problem }}
          number={index + 1}
          path={`${path}[${index}]`}
          others={rows.toSpliced(index, 1)}
          onChange={(next) => onChange(rows.with(index, next))}
          onRemove={() => onChange(rows.toSpliced(index, 1))}
        />
      ))}
      <AddButton onClick={add}>Add a summary</AddButton>
    </Section>
  );
}
