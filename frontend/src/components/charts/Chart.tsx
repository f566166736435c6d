/** A drawing as a chart. This module brings in ECharts, so load it lazily. */
import { Stack, Text } from "@mantine/core";

import { BarChart, LineChart, PieChart, ScatterChart } from "echarts/charts";
import { LegendScrollComponent } from "echarts/components";
import * as echarts from "echarts/core";
import { useCallback } from "react";

import type { Field } from "../results/types";
import { Canvas } from "./Canvas";
import type { Look } from "./look";
import { chartOption, describeChart } from "./option";
import type { ChartSettings, Drawing } from "./settings";

echarts.use([BarChart, LineChart, PieChart, ScatterChart, LegendScrollComponent]);

interface Props {
  drawing: Drawing;
  fields: Field[];
  settings: ChartSettings;
  timeZone: string;
  /** What the caller has to say of the rows behind it. */
  notes: string[];
}

export default function Chart({ drawing, fields, settings, timeZone, notes: ownNotes }: Props) {
  const title = describeChart(settings);
  const option = useCallback(
    (theme: Look["theme"]) => chartOption(drawing, fields, settings, { timeZone, theme }),
    [drawing, fields, settings, timeZone],
  );
  const notes = [...ownNotes, ...drawing.notes];
  return (
    <Stack h="100%" gap={0} p="md" pb="xs">
      <Text fw={600} size="sm" truncate>
        {title}
      </Text>
      <Text size="xs" c="dimmed" mih={18}>
        {notes.length > 0 && `Showing ${notes.join(" · ")}`}
      </Text>
      <Canvas kind={JSON.stringify(settings)} option={option} label={`${settings.type} chart: ${title}`} />
    </Stack>
  );
}
