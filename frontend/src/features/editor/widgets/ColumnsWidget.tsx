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
  const all = allColumns(input);
  const placeIn = (columns: Column[], name?: string) =>
    columns.findIndex(({ field }) => field?.toLowerCase() === name?.toLowerCase());
  // A field that is left out stays after the one that it follows in the input, so that no line jumps when it is ticked.
  const lines = [...kept];
  all.forEach((column, index) => {
    if (placeIn(kept, column.field) < 0) lines.splice(index && placeIn(lines, all[index - 1]?.field) + 1, 0, column);
  });
  const whole = lines.length === kept.length;

  function line(column: Column) {
    const index = kept.indexOf(column);
    const { field, as } = column;
    const on = index >= 0;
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
          onChange={() =>
            onChange(on ? kept.toSpliced(index, 1) : lines.filter((each) => each === column || kept.includes(each)))
          }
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
      <Stack gap={2}>{lines.map(line)}</Stack>
      <Button
        variant="subtle"
        size="compact-xs"
        style={{ alignSelf: "flex-start" }}
        onClick={() => onChange(whole ? [] : lines)}
      >
        {whole ? "Keep none" : "Keep all"}
      </Button>
    </Section>
  );
}
