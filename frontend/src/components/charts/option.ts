/** A drawing as ECharts options. */
import type { EChartsOption, SeriesOption } from "echarts";

import { formatCount, formatNumber, formatValue, wallTime } from "../results/format";
import { isCoordinate } from "../results/roles";
import { type Field, findField } from "../results/types";
import { type Look, styleOf, timeAxis, tooltipNode } from "./look";
import { type ChartSettings, type Drawing, groups } from "./settings";

const COLOURS = ["orange-6", "teal-6", "pink-5", "cyan-4", "yellow-5", "grape-7", "lime-6", "red-9", "gray-5"];
const FEW_POINTS = 60;

interface Hovered {
  seriesIndex: number;
  dataIndex: number;
  seriesName: string;
  color: string;
  percent?: number;
}

export function describeChart({ type, x, y, split, combine }: ChartSettings): string {
  const names = y.join(", ");
  const how = combine.charAt(0).toUpperCase() + combine.slice(1);
  const what = groups(type) ? (y.length ? `${how} of ${names}` : "Number of results") : names;
  return `${what} by ${x}${split !== null && type !== "pie" ? `, for each ${split}` : ""}`;
}

export function chartOption(drawing: Drawing, fields: Field[], settings: ChartSettings, look: Look): EChartsOption {
  const { type } = settings;
  const { timeZone, theme } = look;
  const xField = findField(fields, settings.x);
  const yField = findField(fields, settings.y[0]);
  const timed = xField?.type === "timestamp";
  const { common: base, tooltip, axis, text, dimmed, body } = styleOf(look);

  const xText = (x: number | string | undefined) => {
    if (timed && !Number.isNaN(new Date(x ?? "").getTime())) return wallTime(x ?? "", timeZone);
    return xField && typeof x === "number" ? formatValue(x, xField, timeZone) : String(x);
  };
  const yText = (y: number | null | undefined) => {
    if (y === null || y === undefined) return "empty";
    if (yField && (yField.type === "duration" || isCoordinate(yField))) return formatValue(y, yField, timeZone);
    return Number.isSafeInteger(y) ? formatCount(y) : formatNumber(y);
  };
  const formatter = (hovered: unknown) => {
    const all = [hovered as Hovered | Hovered[]].flat();
    const points = all.map(({ seriesIndex, dataIndex }) => drawing.series[seriesIndex]?.points[dataIndex]);
    const lines = all.map(({ color, seriesName, percent }, index) => ({
      color,
      name: seriesName,
      value: yText(points[index]?.[1]) + (percent === undefined ? "" : ` (${percent.toFixed(1)}%)`),
    }));
    return tooltipNode(xText(points[0]?.[0]), lines);
  };

  const legend = type === "pie" || drawing.series.length > 1 || settings.split !== null;
  const common: EChartsOption = {
    ...base,
    color: [theme("--mantine-primary-color-5"), ...COLOURS.map((name) => theme(`--mantine-color-${name}`))],
    legend: {
      show: legend,
      type: "scroll",
      bottom: 4,
      icon: "circle",
      itemWidth: 10,
      itemGap: 16,
      textStyle: { color: text },
      pageTextStyle: { color: dimmed },
    },
    tooltip: {
      ...tooltip,
      trigger: type === "pie" || type === "scatter" ? "item" : "axis",
      formatter,
      axisPointer: type === "bar" ? { type: "shadow" } : { type: "line" },
    },
  };
  if (type === "pie") {
    const data = drawing.series[0]?.points.map(([x, y]) => ({ name: xText(x), value: y ?? 0 }));
    const label = {
      color: text,
      formatter: ({ name, percent }: { name: string; percent?: number }) => `${name}  ${percent?.toFixed(1)}%`,
    };
    const itemStyle = { borderColor: body, borderWidth: 2, borderRadius: 4 };
    const name = drawing.series[0]?.name;
    return {
      ...common,
      series: [{ type, name, data, label, itemStyle, radius: ["38%", "66%"], center: ["50%", "47%"] }],
    };
  }

  const time = timed && timeAxis(look, Number(drawing.series[0]?.points.at(-1)?.[0] ?? 0));
  const shift = time ? time.shift : 0;
  const series = drawing.series.map(({ name, points }): SeriesOption => {
    const data = points.map(([x, y]) => [typeof x === "number" ? x + shift : x, y]);
    const few = points.length <= FEW_POINTS;
    if (type === "bar") return { type, name, data, barMaxWidth: 48, itemStyle: { borderRadius: [3, 3, 0, 0] } };
    if (type === "scatter")
      return { type, name, data, symbolSize: few ? 10 : 5, itemStyle: { opacity: 0.6 }, progressive: 0 };
    const areaStyle = type === "area" ? { opacity: drawing.series.length > 3 ? 0.08 : 0.2 } : undefined;
    return {
      type: "line",
      name,
      data,
      areaStyle,
      symbol: "circle",
      symbolSize: 6,
      showSymbol: few,
      lineStyle: { width: few ? 2 : 1.25 },
    };
  });
  return {
    ...common,
    grid: { left: 16, right: 28, top: 16, bottom: legend ? 40 : 12, outerBoundsMode: "same" },
    xAxis: drawing.categories
      ? {
          ...axis,
          type: "category",
          data: drawing.categories,
          axisLabel: {
            ...axis.axisLabel,
            interval: 0,
            width: 120,
            overflow: "truncate",
            rotate: drawing.categories.length > 8 ? 60 : 0,
          },
        }
      : time
        ? time.axis
        : { ...axis, type: "value", scale: true },
    yAxis: { ...axis, type: "value", scale: type === "line" || type === "scatter" },
    series,
  };
}
