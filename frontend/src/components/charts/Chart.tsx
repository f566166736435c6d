/** A drawing as a chart. This module brings in ECharts, so load it lazily. */
import { Box, Stack, Text, useComputedColorScheme } from "@mantine/core";

import { BarChart, LineChart, PieChart, ScatterChart } from "echarts/charts";
import { GridComponent, LegendScrollComponent, TooltipComponent } from "echarts/components";
import * as echarts from "echarts/core";
import { CanvasRenderer } from "echarts/renderers";
import { useEffect, useRef } from "react";

import type { Field } from "../results/types";
import { chartOption, describeChart } from "./option";
import type { ChartSettings, Drawing } from "./settings";

echarts.use([BarChart, LineChart, PieChart, ScatterChart]);
echarts.use([GridComponent, LegendScrollComponent, TooltipComponent, CanvasRenderer]);

interface Props {
  drawing: Drawing;
  fields: Field[];
  settings: ChartSettings;
  timeZone: string;
  /** What the caller has to say of the rows behind it. */
  notes: string[];
}

export default function Chart({ drawing, fields, settings, timeZone, notes: ownNotes }: Props) {
  const holder = useRef<HTMLDivElement>(null);
  const chart = useRef<echarts.ECharts>(null);
  const scheme = useComputedColorScheme();
  const title = describeChart(settings);

  // A new kind of chart starts afresh. New rows only replace the series, which keeps the legend's choices.
  const kind = JSON.stringify(settings);
  useEffect(() => {
    if (!holder.current) return;
    const instance = echarts.init(holder.current);
    const observer = new ResizeObserver(() => instance.resize());
    observer.observe(holder.current);
    chart.current = instance;
    return () => {
      observer.disconnect();
      instance.dispose();
    };
  }, [kind]);

  useEffect(() => {
    const frame = requestAnimationFrame(() => {
      const style = getComputedStyle(document.documentElement);
      const option = chartOption(drawing, fields, settings, {
        timeZone,
        theme: (name) => style.getPropertyValue(name),
      });
      chart.current?.setOption(option, { replaceMerge: ["series"] });
    });
    return () => cancelAnimationFrame(frame);
  }, [drawing, fields, settings, timeZone, scheme]);

  const notes = [...ownNotes, ...drawing.notes];
  return (
    <Stack h="100%" gap={0} p="md" pb="xs">
      <Text fw={600} size="sm" truncate>
        {title}
      </Text>
      <Text size="xs" c="dimmed" mih={18}>
        {notes.length > 0 && `Showing ${notes.join(" · ")}`}
      </Text>
      <Box ref={holder} flex={1} mih={0} role="img" aria-label={`${settings.type} chart: ${title}`} />
    </Stack>
  );
}
