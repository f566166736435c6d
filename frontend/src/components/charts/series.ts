/** Turns rows into the series that a chart draws. */
import { formatCount } from "../results/format";
import type { Field, Row } from "../results/types";
import { type ChartSettings, type Combine, groups } from "./settings";

const MAX_SERIES = 10;
const MAX_BARS = 60;
const MAX_SLICES = 10;

export interface Point {
  x: number | string;
  y: number | null;
}

export interface Series {
  name: string;
  points: Point[];
}

export interface Drawing {
  series: Series[];
  /** Where x is a label, and not a time or a quantity: the labels in order. */
  categories: string[] | null;
  /** What was left out to keep it readable. */
  notes: string[];
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

const COMBINE: Record<Combine, (values: number[]) => number | undefined> = {
  average: (values) => sum(values) / values.length,
  total: sum,
  latest: (values) => values.at(-1),
  highest: (values) => Math.max(...values),
  lowest: (values) => Math.min(...values),
};

const labelOf = (value: unknown): string => (value === null || value === undefined ? "(empty)" : String(value));

function groupBy<Key>(rows: Row[], keyOf: (row: Row) => Key): [Key, Row[]][] {
  const found = new Map<Key, Row[]>();
  for (const row of rows) {
    const key = keyOf(row);
    const group = found.get(key);
    if (group) group.push(row);
    else found.set(key, [row]);
  }
  return [...found];
}

function combined(rows: Row[], y: string | undefined, combine: Combine): number | null {
  if (y === undefined) return rows.length;
  const values = rows.filter((row) => row[y] !== null).map((row) => Number(row[y]));
  return values.length ? (COMBINE[combine](values) ?? null) : null;
}

const byLabel = new Intl.Collator("en", { numeric: true }).compare;

function splitRows(rows: Row[], split: string, notes: string[]): [string, Row[]][] {
  const parts = groupBy(rows, (row) => labelOf(row[split]));
  if (parts.length > MAX_SERIES) {
    notes.push(`${MAX_SERIES} of the ${formatCount(parts.length)} values of ${split}; filter to see others`);
    parts.sort((one, other) => other[1].length - one[1].length || byLabel(one[0], other[0]));
  }
  return parts.slice(0, MAX_SERIES).sort(([one], [other]) => byLabel(one, other));
}

function ranked(rows: Row[], { x, y, combine }: ChartSettings) {
  return groupBy(rows, (row) => labelOf(row[x]))
    .map(([label, members]) => ({ x: label, y: combined(members, y[0], combine), members }))
    .sort((one, other) => (other.y ?? -Infinity) - (one.y ?? -Infinity) || byLabel(one.x, other.x));
}

function slices(rows: Row[], settings: ChartSettings): Drawing {
  const all = ranked(rows, settings);
  const positive = all.filter((slice) => (slice.y ?? 0) > 0);
  const kept = positive.length > MAX_SLICES ? MAX_SLICES - 1 : MAX_SLICES;
  const points: Point[] = positive.slice(0, kept).map(({ x, y }) => ({ x, y }));
  const rest = positive.slice(kept);
  if (rest.length) points.push({ x: `${formatCount(rest.length)} others`, y: sum(rest.map((slice) => slice.y ?? 0)) });
  const notes = all.some((slice) => (slice.y ?? 0) < 0) ? ["without the values below zero"] : [];
  return { series: [{ name: settings.y[0] ?? "Results", points }], categories: null, notes };
}

export function draw(rows: Row[], xField: Field, settings: ChartSettings): Drawing {
  const { type, x, y, split, combine } = settings;
  if (type === "pie") return slices(rows, settings);
  const notes: string[] = [];
  const timed = xField.type === "timestamp";
  let categories: string[] | null = null;
  if (type === "bar" && !timed) {
    categories = ranked(rows, settings).map((bar) => bar.x);
    if (categories.length > MAX_BARS) notes.push(`the highest ${MAX_BARS} of ${formatCount(categories.length)} bars`);
    categories = categories.slice(0, MAX_BARS);
  }
  const shown = categories && new Set(categories);
  const placed = rows.filter((row) => (shown ? shown.has(labelOf(row[x])) : row[x] !== null));
  const xOf = (row: Row) => (shown ? labelOf(row[x]) : timed ? Date.parse(String(row[x])) : Number(row[x]));

  function pointsOf(members: Row[], name: string | undefined): Point[] {
    const points = groups(type)
      ? groupBy(members, xOf).map(([at, group]) => ({ x: at, y: combined(group, name, combine) }))
      : members.map((row) => ({ x: xOf(row), y: combined([row], name, "latest") }));
    return shown ? points : points.sort((one, other) => Number(one.x) - Number(other.x));
  }

  const parts = split === null ? [["", placed] as const] : splitRows(placed, split, notes);
  const series = parts.flatMap(([label, members]) =>
    (y.length ? y : [undefined]).map((name) => ({
      name: split === null ? (name ?? "Results") : y.length > 1 ? `${label} · ${name}` : label,
      points: pointsOf(members, name),
    })),
  );
  return { series, categories, notes };
}
