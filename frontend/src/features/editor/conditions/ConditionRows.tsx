/** A condition as rows in nested all/any groups. */
import { Button, Group, SegmentedControl, Select, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";

import {
  type Comparison,
  type Condition,
  findField,
  goesWith,
  type Group as Rows,
  type Problem,
} from "@/components/results/types";

import classes from "../editor.module.css";
import { FormulaBox } from "../formula/FormulaBox";
import { useStageScope } from "../stages/context";
import { FieldPicker } from "../widgets/FieldPicker";
import { AddButton, RemoveButton } from "../widgets/parts";
import { comparisonsFor, EMPTY_ROW, firstComparison, takesField, valueCount } from "./comparisons";
import { isGroup, membersOf, withMembers } from "./print";
import { ValueInputs } from "./ValueInputs";

const MAX_DEPTH = 3;

function ComparisonRow({ row, onChange }: { row: Comparison; onChange: (row: Comparison) => void }) {
  const { visible, earlier } = useStageScope();
  const field = findField(visible, row.field) ?? {
    name: row.field,
    type: typeof row.values[0] === "number" ? "number" : "text",
  };

  const others = visible.filter((each) => each !== field && goesWith(each, field));
  const counterpart = (name: string) => (earlier && findField(visible, earlier + name)?.name) || "";

  function pickField(name: string) {
    const next = findField(visible, name);
    const other = row.other === counterpart(row.field) ? counterpart(name) : row.other;
    if (next) onChange(row.field && next.type === field.type ? { ...row, field: name, other } : firstComparison(next));
  }
  function pickComparison(op: string) {
    const count = valueCount(op);
    onChange({
      ...row,
      op,
      other: takesField(op) ? row.other : undefined,
      values: count === "many" ? row.values.filter((value) => value !== undefined) : row.values.slice(0, count),
    });
  }

  return (
    <Group gap={6} flex={1} miw={0} align="flex-start">
      <FieldPicker aria-label="Field" flex="1 1 120px" fields={visible} value={row.field} onChange={pickField} />
      {row.field && (
        <>
          <Select
            aria-label="Comparison"
            flex="1 1 120px"
            comboboxProps={{ width: 190, position: "bottom-start" }}
            maxDropdownHeight={400}
            data={comparisonsFor(field.type, row.op)}
            value={row.op}
            onChange={(op) => op && pickComparison(op)}
          />
          {valueCount(row.op) !== 0 && (
            <Group gap={6} flex="1 1 100%" miw={0} align="flex-start">
              {row.other === undefined ? (
                <ValueInputs field={field} comparison={row} onChange={(values) => onChange({ ...row, values })} />
              ) : (
                <FieldPicker
                  aria-label="Compared with"
                  flex={1}
                  fields={others}
                  value={row.other}
                  onChange={(other) => onChange({ ...row, other })}
                />
              )}
              {takesField(row.op) && (others.length > 0 || row.other !== undefined) && (
                <Button
                  variant="subtle"
                  color={earlier ? undefined : "gray"}
                  size="compact-xs"
                  mt={5}
                  onClick={() =>
                    onChange({ ...row, other: row.other === undefined ? counterpart(row.field) : undefined })
                  }
                >
                  {row.other !== undefined ? "Use a value" : earlier ? "Use the first event" : "Use a field"}
                </Button>
              )}
            </Group>
          )}
        </>
      )}
    </Group>
  );
}

interface Props {
  group: Rows;
  onChange: (group: Rows) => void;
  depth?: number;
  /** Shown at the end of the line of buttons. */
  extra?: ReactNode;
  /** The whole condition, whose problem is underlined in a row that is all of it. */
  whole?: { text: string; problem?: Problem };
}

export function ConditionRows({ group, onChange, depth = 1, extra, whole }: Props) {
  const members = membersOf(group);
  const all = "all" in group;
  const setMembers = (next: Condition[]) => onChange(withMembers(group, next));

  function control(member: Condition, index: number) {
    const change = (next: Condition) =>
      setMembers(isGroup(next) && !membersOf(next).length ? members.toSpliced(index, 1) : members.with(index, next));
    if (isGroup(member)) return <ConditionRows group={member} onChange={change} depth={depth + 1} />;
    if ("field" in member) return <ComparisonRow row={member} onChange={change} />;
    return (
      <FormulaBox
        label="Formula"
        example="speed > 60"
        value={member.formula}
        problem={member.formula === whole?.text ? whole.problem : undefined}
        onChange={(formula) => change({ formula })}
      />
    );
  }

  return (
    <Stack gap={10} flex={1} miw={0} className={depth > 1 ? classes.nested : undefined}>
      {(members.length > 1 || depth > 1) && (
        <Group gap={8}>
          <SegmentedControl
            size="xs"
            aria-label="Conditions that must hold"
            data={["All", "Any"]}
            value={all ? "All" : "Any"}
            onChange={(choice) => onChange(choice === "All" ? { all: members } : { any: members })}
          />
          <Text size="xs" c="dimmed">
            of these must hold
          </Text>
        </Group>
      )}
      {members.map((member, index) => {
        const label = `${isGroup(member) ? "group" : "condition"} ${index + 1}`;
        return (
          <Group key={index} gap={2} wrap="nowrap" align="flex-start" role="group" aria-label={label}>
            {control(member, index)}
            <RemoveButton label={`Remove ${label}`} onClick={() => setMembers(members.toSpliced(index, 1))} />
          </Group>
        );
      })}
      <Group gap={2}>
        <AddButton onClick={() => setMembers([...members, EMPTY_ROW])}>Condition</AddButton>
        {depth < MAX_DEPTH && (
          <AddButton onClick={() => setMembers([...members, all ? { any: [EMPTY_ROW] } : { all: [EMPTY_ROW] }])}>
            Group
          </AddButton>
        )}
        {extra}
      </Group>
    </Stack>
  );
}
