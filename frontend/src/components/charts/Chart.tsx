/** Rows as a chart. This module brings in ECharts, so load it lazily. */
import { Box, Stack, Text, useComputedColorScheme } from "@mantine/core";
import { IconChartLine } from "@tabler/icons-react";
import { BarChart, LineChart, PieChart, ScatterChart } from "echarts/charts";
import { GridComponent, LegendScrollComponent, TooltipComponent } from "echarts/components";
import * as echarts from "echarts/core";
import { CanvasRenderer } from "echarts/renderers";
import { useEffect, useMemo, useRef } from "react";

import { formatCount } from "../results/format";
import { Notice } from "../results/Notice";
import { type Field, findField, type Row } from "../results/types";
import { chartOption, describeChart } from "./option";
import { draw } from "./series";
import { type ChartSettings, groups } from "./settings";

echarts.use([BarChart, LineChart, PieChart, ScatterChart]);
echarts.use([GridComponent, LegendScrollComponent, TooltipComponent, CanvasRenderer]);

interface Props {
  fields: Field[];
  rows: Row[];
  soFar?: Row[];
  /** The count of all the results, of which `rows` are the latest. */
  total: number;
  settings: ChartSettings;
  timeZone: string;
}

function Canvas({ fields, rows, soFar, total, settings, timeZone, xField }: Props & { xField: Field }) {
  const holder = useRef<HTMLDivElement>(null);
  const chart = useRef<echarts.ECharts>(null);
  const scheme = useComputedColorScheme();
  const drawing = useMemo(() => draw(rows.concat(soFar ?? []), xField, settings), [rows, soFar, xField, settings]);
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

  const notes = [
    ...(total > rows.length ? [`the latest ${formatCount(rows.length)} of ${formatCount(total)} results`] : []),
    ...(soFar?.length ? ["open windows as they are so far"] : []),
    ...drawing.notes,
  ];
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

export default function Chart(props: Props) {
  const { fields, settings } = props;
  const xField = findField(fields, settings.x);
  if (!xField || (!groups(settings.type) && settings.y.length === 0)) {
    const detail = "This chart needs a number. Pick one above, or count the results in a bar chart.";
    return <Notice icon={IconChartLine} title="Nothing to draw yet" detail={detail} />;
  }
  return <Canvas {...props} xField={xField} />;
}
