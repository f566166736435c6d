/** Events in grey, with a pattern's matches marked among them. This module brings in ECharts, so load it lazily. */
import type { EChartsOption, SeriesOption } from "echarts";
import { LineChart, ScatterChart } from "echarts/charts";
import { DataZoomComponent, MarkAreaComponent } from "echarts/components";
import * as echarts from "echarts/core";
import { useCallback } from "react";

import { formatValue, wallTime } from "../results/format";
import type { Field } from "../results/types";
import { Canvas } from "./Canvas";
import { type Look, styleOf, timeAxis, tooltipNode } from "./look";

echarts.use([LineChart, ScatterChart, DataZoomComponent, MarkAreaComponent]);

/** What the server gives. Times are in milliseconds. A mark lies at its event, and its match ran from `begin` to `end`. */
export interface Marked {
  groups: { group: string; matches: number }[];
  group_count: number;
  extent: [number, number];
  in_sight: number;
  series: {
    name: string;
    points: [x: number, y: number][];
    marks: [x: number, y: number | null, begin: number, end: number][];
  }[];
}

const FEW = 80;
const MANY = 400;

/** The stretches of time that the matches cover, with those that overlap made one. */
function stretches(marks: Marked["series"][number]["marks"]): [number, number][] {
  const merged: [number, number][] = [];
  for (const [, , begin, end] of marks.toSorted((one, other) => one[2] - other[2])) {
    const last = merged.at(-1);
    if (last && begin <= last[1]) last[1] = Math.max(last[1], end);
    else if (begin < end) merged.push([begin, end]);
  }
  return merged;
}

/** With no `field`, each series has a lane. */
function markedOption({ series, extent }: Marked, field: Field | undefined, look: Look): EChartsOption {
  const { timeZone, theme } = look;
  const { common, tooltip, axis, body, border } = styleOf(look);
  const { shift, axis: xAxis } = timeAxis(look, extent[1]);
  const [grey, accent] = [theme("--mantine-color-placeholder"), theme("--mantine-primary-color-5")];
  const count = series.reduce((sum, { marks }) => sum + marks.length, 0);

  const drawn = series.flatMap(({ points, marks }, lane): SeriesOption[] => {
    const at = (x: number, y: number | null) => [x + shift, field ? y : lane];
    const spans = stretches(marks);
    const shaded = spans.map(([begin, end]) => [{ xAxis: begin + shift }, { xAxis: end + shift }] as const);
    const trace = ([begin, end]: [number, number]) => [
      ...(field
        ? points.filter(([x]) => x >= begin && x <= end).map(([x, y]) => at(x, y))
        : [at(begin, 0), at(end, 0)]),
      [end + shift, null],
    ];
    const events = { name: "Event", data: points.map(([x, y]) => at(x, y)), color: grey, symbol: "circle" };
    const few = points.length <= FEW;
    return [
      field
        ? { ...events, type: "line", symbolSize: 5, showSymbol: few, lineStyle: { width: few ? 1.5 : 1 } }
        : { ...events, type: "scatter", symbolSize: few ? 6 : 4, progressive: 0 },
      {
        type: "line",
        silent: true,
        showSymbol: false,
        lineStyle: { color: accent, ...(field ? { width: 2 } : { width: 8, opacity: 0.3 }) },
        data: field && count > FEW ? [] : spans.flatMap(trace),
        markArea: {
          silent: true,
          itemStyle: { color: accent, opacity: 0.12 },
          data: field && count <= FEW ? shaded.map(([from, to]) => [from, to]) : [],
        },
      },
      {
        type: "scatter",
        name: "Match",
        z: 5,
        progressive: 0,
        symbolSize: count <= FEW ? 10 : count <= MANY ? 6 : 4,
        itemStyle: { color: accent, opacity: 1, borderColor: body, borderWidth: count <= FEW ? 1.5 : 0 },
        data: marks.map(([x, y]) => at(x, y)),
      },
    ];
  });

  const formatter = (hovered: unknown) => {
    const { seriesName, color, data } = hovered as { seriesName: string; color: string; data: [number, number] };
    const value = field ? formatValue(data[1], field, timeZone) : (series[data[1]]?.name ?? "");
    return tooltipNode(wallTime(data[0] - shift, timeZone), [{ color, name: seriesName, value }]);
  };
  const lanes = {
    type: "category" as const,
    data: series.map(({ name }) => name || "Events"),
    inverse: true,
    axisLine: { show: false },
    axisLabel: { ...axis.axisLabel, width: 120, overflow: "truncate" as const },
  };
  // A line is scaled to what is in sight.
  const filterMode = field ? "filter" : "none";
  const [min, max] = padded(extent).map((time) => time + shift);
  return {
    ...common,
    tooltip: { ...tooltip, trigger: "item", formatter },
    grid: { left: 16, right: 24, top: 10, bottom: 26, outerBoundsMode: "same" },
    xAxis: { ...xAxis, min, max },
    yAxis: field ? { ...axis, type: "value", scale: true, splitNumber: 3 } : { ...axis, ...lanes },
    dataZoom: [
      { type: "inside", filterMode },
      {
        type: "slider",
        filterMode,
        ...{ height: 10, bottom: 10, showDetail: false, showDataShadow: false, brushSelect: false },
        borderColor: border,
        fillerColor: echarts.color.modifyAlpha(accent, 0.12),
        handleSize: 16,
        handleStyle: { color: body, borderColor: grey },
      },
    ],
    series: drawn,
  };
}

/** With room for a mark at either end. */
function padded([first, last]: Marked["extent"]): [number, number] {
  const room = (last - first) / 100 || 1000;
  return [first - room, last + room];
}

interface Props {
  marked: Marked;
  field: Field | undefined;
  timeZone: string;
  label: string;
  /** A new one is shown whole. */
  subject: string;
  /** Told the times that are in sight, or null for all of them. */
  onZoom: (between: [number, number] | null) => void;
}

export default function MarkedChart({ marked, field, timeZone, label, subject, onZoom }: Props) {
  const option = useCallback(
    (theme: Look["theme"]) => markedOption(marked, field, { timeZone, theme }),
    [marked, field, timeZone],
  );
  const [first, last] = padded(marked.extent);
  const at = (share: number) => first + ((last - first) * share) / 100;
  return (
    <Canvas
      kind={subject}
      {...{ option, label }}
      onZoom={(start, end) => onZoom(end - start < 100 ? [at(start), at(end)] : null)}
    />
  );
}
