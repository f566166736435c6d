/** Which fields to keep, in what order and under what names. */
import { Button, Checkbox, Group, Stack } from "@mantine/core";
import { IconArrowUp } from "@tabler/icons-react";

import type { WidgetProps } from "@/components/forms/widget";
import { FieldTypeIcon } from "@/components/results/FieldTypeIcon";
import { EVENT_TIME, findField } from "@/components/results/types";

import classes from "../editor.module.css";
import { useStageScope } from "../stages/context";
import { allColumns, type Column } from "../stages/defaults";
import { problemAt } from "../stages/problems";
import { NameInput } from "./NameInput";
import { IconButton, Section } from "./parts";

export function ColumnsWidget({ value: kept = [], onChange, label, path, problem }: WidgetProps<Column[]>) {
  const { input } = useStageScope();
  const left = allColumns(input).filter(
    ({ field }) => !kept.some((each) => each.field?.toLowerCase() === field.toLowerCase()),
  );

  function line(column: Column, index: number) {
    const { field, as } = column;
    const on = index < kept.length;
    const faulty = on && Boolean(problemAt(problem, `${path}[${index}]`));
    const twin = on && kept.findIndex((each) => each.field === field) < index;
    return (
      <Group key={twin ? `${index}:${field}` : `:${field}`} gap={6} wrap="nowrap" h={32}>
        <Checkbox
          size="xs"
          flex={1}
          miw={0}
          classNames={{ body: classes.tick, labelWrapper: classes.tickLabel }}
          checked={on}
          error={faulty}
          onChange={() => onChange(on ? kept.toSpliced(index, 1) : [...kept, column])}
          label={
            <Group
              gap={6}
              wrap="nowrap"
              component="span"
              fz="sm"
              c={faulty ? "var(--mantine-color-error)" : on ? undefined : "dimmed"}
            >
              <FieldTypeIcon type={findField(input, field)?.type ?? "text"} />
              <span className={classes.truncate}>{field}</span>
            </Group>
          }
        />
        {on && (
          <>
            <NameInput
              aria-label={`New name for ${field}`}
              placeholder="Rename"
              size="xs"
              w={130}
              disabled={field === EVENT_TIME}
              value={as ?? ""}
              onChange={(name) => onChange(kept.with(index, name ? { field, as: name } : { field }))}
            />
            <IconButton
              label={`Move ${field} up`}
              icon={IconArrowUp}
              disabled={index === 0}
              onClick={() => onChange(kept.toSpliced(index, 1).toSpliced(index - 1, 0, column))}
            />
          </>
        )}
      </Group>
    );
  }

  return (
    <Section label={label}>
      <Stack gap={2}>{[...kept, ...left].map(line)}</Stack>
      <Button
        variant="subtle"
        size="compact-xs"
        style={{ alignSelf: "flex-start" }}
        onClick={() => onChange(left.length ? [...kept, ...left] : [])}
      >
        {left.length ? "Keep all" : "Keep none"}
      </Button>
    </Section>
  );
}
