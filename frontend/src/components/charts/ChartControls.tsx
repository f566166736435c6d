/** Picks a chart's type and what it draws, from the fields that fit. */
import { Group, Input, MultiSelect, SegmentedControl, Select, Tooltip, VisuallyHidden } from "@mantine/core";
import { IconChartArea, IconChartBar, IconChartDots, IconChartLine, IconChartPie } from "@tabler/icons-react";

import type { Field } from "../results/types";
import {
  type ChartSettings,
  type ChartType,
  groups,
  splitChoices,
  suggestChart,
  suggestType,
  xChoices,
  yChoices,
} from "./settings";

const TYPES = [
  { value: "line", words: "Line", Icon: IconChartLine },
  { value: "area", words: "Area", Icon: IconChartArea },
  { value: "bar", words: "Bar", Icon: IconChartBar },
  { value: "scatter", words: "Scatter", Icon: IconChartDots },
  { value: "pie", words: "Pie", Icon: IconChartPie },
] as const;

const COMBINES = [
  { value: "average", label: "Average" },
  { value: "total", label: "Total" },
  { value: "latest", label: "Latest" },
  { value: "highest", label: "Highest" },
  { value: "lowest", label: "Lowest" },
] as const;

const names = (fields: Field[]) => fields.map((field) => field.name);

interface Props {
  fields: Field[];
  settings: ChartSettings;
  onChange: (settings: ChartSettings) => void;
}

export function ChartControls({ fields, settings, onChange }: Props) {
  const { type, x, y, split, combine } = settings;
  const suggested = suggestType(fields);
  const alike = (other: ChartType) => [type, other].every((each) => each === "line" || each === "area");
  const set = (change: Partial<ChartSettings>) => onChange({ ...settings, ...change });
  return (
    <Group gap="sm" px="md" pt="sm" align="flex-end">
      <Input.Wrapper label="Type" size="xs" labelElement="div">
        <SegmentedControl
          size="xs"
          display="flex"
          color="var(--mantine-primary-color-filled)"
          aria-label="Type of chart"
          value={type}
          onChange={(next) => onChange(alike(next) ? { ...settings, type: next } : suggestChart(fields, next))}
          data={TYPES.map(({ value, words, Icon }) => ({
            value,
            label: (
              <Tooltip label={value === suggested ? `${words} (suggested)` : words}>
                <span style={{ display: "flex" }}>
                  <Icon size={18} stroke={1.75} aria-hidden />
                  <VisuallyHidden>{words}</VisuallyHidden>
                </span>
              </Tooltip>
            ),
          }))}
        />
      </Input.Wrapper>
      <MultiSelect
        size="xs"
        label="Show"
        miw={170}
        maxValues={10}
        placeholder={y.length ? undefined : groups(type) ? "Number of results" : "Pick a number"}
        data={names(yChoices(fields))}
        value={y}
        onChange={(picked) => set({ y: type === "pie" ? picked.slice(-1) : picked })}
      />
      {groups(type) && y.length > 0 && (
        <Select
          size="xs"
          label="As"
          w={96}
          data={COMBINES}
          value={combine}
          onChange={(next) => next && set({ combine: next })}
        />
      )}
      <Select
        size="xs"
        label="By"
        w={150}
        data={names(xChoices(fields, type))}
        value={x}
        onChange={(next) => next && set({ x: next })}
      />
      {type !== "pie" && (
        <Select
          size="xs"
          label="A colour for each"
          w={150}
          placeholder="None"
          clearable
          data={names(splitChoices(fields))}
          value={split}
          onChange={(next) => set({ split: next })}
        />
      )}
    </Group>
  );
}
