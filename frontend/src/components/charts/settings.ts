/** What a chart draws, and the chart that suits a set of fields. */
import { isAdditive, isCategory, isLatitude, isLongitude, isMeasure } from "../results/roles";
import { EVENT_TIME, type Field, findField, isNumeric, type Row } from "../results/types";

export type ChartType = "line" | "area" | "bar" | "scatter" | "pie";
export type Combine = "average" | "total" | "latest" | "highest" | "lowest";

export interface ChartSettings {
  type: ChartType;
  x: string;
  /** With none, a bar or pie chart counts the results. */
  y: string[];
  /** The field whose values each get a series. */
  split: string | null;
  /** How a bar or a slice is made of the results that share it. */
  combine: Combine;
}

/** What the server gives for a chart. An x is a label, a quantity or a time in milliseconds. */
export interface Drawing {
  series: { name: string; points: [x: number | string, y: number | null][] }[];
  /** Where x is a label: the labels in order. */
  categories: string[] | null;
  /** What was left out to keep it readable. */
  notes: string[];
  /** How many results it stands for. */
  rows: number;
}

/** A field that has only a few values is `few`: each can have a colour. */
export type ChartField = Field & { few?: boolean };

export function withFewMarked(fields: Field[], sample: Row[]): ChartField[] {
  return fields.map((field) => {
    const count = field.type === "text" ? new Set(sample.map((row) => row[field.name])).size : 0;
    return { ...field, few: count > 1 && count <= Math.min(10, sample.length / 2) };
  });
}

/** Bars and slices stand for groups of results; the other charts draw each result. */
export const groups = (type: ChartType): boolean => type === "bar" || type === "pie";

export function xChoices(fields: Field[], type: ChartType): Field[] {
  return fields.filter((field) =>
    groups(type) ? field.type !== "list" : field.type === "timestamp" || isNumeric(field),
  );
}

export const yChoices = (fields: Field[]): Field[] =>
  fields.filter((field) => isNumeric(field) || field.type === "duration");

export const splitChoices = (fields: Field[]): Field[] =>
  fields.filter((field) => isCategory(field) || field.type === "integer");

function traitsOf(fields: ChartField[]) {
  const start = findField(fields, "window_start");
  // A summary's rows begin with its keys.
  const keys = start ? fields.slice(0, fields.indexOf(start)) : [];
  const measures = fields.filter((field) => isMeasure(field) && !keys.includes(field));
  const few = fields.find((field) => field.few);
  const rank = (field: Field) => Number(field.new ?? false) * 2 + Number(field.type === "number");
  return {
    time: start ?? findField(fields, EVENT_TIME),
    key: splitChoices(keys)[0] ?? few,
    category: keys[0] ?? few ?? fields.find((field) => field.type === "text") ?? fields.find(isCategory),
    measures: measures.sort((one, other) => rank(other) - rank(one)),
    longitude: fields.find(isLongitude),
    latitude: fields.find(isLatitude),
  };
}

export function suggestType(fields: Field[]): ChartType {
  const { time, measures, longitude, latitude } = traitsOf(fields);
  if (longitude && latitude && !measures[0]?.new) return "scatter";
  return time && measures.length ? "line" : "bar";
}

export function suggestChart(fields: Field[], type: ChartType = suggestType(fields)): ChartSettings {
  const { time, key, category, measures, longitude, latitude } = traitsOf(fields);
  const [measure, second] = measures;
  const drawn = (x: Field | undefined, y: Field | undefined, split?: Field): ChartSettings => ({
    type,
    x: (x ?? xChoices(fields, type)[0])?.name ?? "",
    y: y ? [y.name] : [],
    split: split?.name ?? null,
    combine: y && isAdditive(y) ? "total" : "average",
  });
  if (type === "pie") return drawn(category ?? time, measures.find(isAdditive));
  if (type === "bar") return drawn(category ?? time, measure);
  if (type === "scatter" && longitude && latitude) return drawn(longitude, latitude);
  return drawn(type === "scatter" ? (second ?? time) : time, measure ?? yChoices(fields)[0], key);
}

/** The saved settings while their fields exist, and otherwise a suggestion. */
export function chartFor(fields: Field[], saved: ChartSettings | undefined): ChartSettings {
  if (!saved || !Array.isArray(saved.y)) return suggestChart(fields);
  const among = (choices: Field[], name: string | null) => choices.some((field) => field.name === name);
  const y = saved.y.filter((name) => among(yChoices(fields), name));
  if (!among(xChoices(fields, saved.type), saved.x) || (saved.y.length > 0 && y.length === 0)) {
    return suggestChart(fields, saved.type);
  }
  return { ...saved, y, split: among(fields, saved.split) ? saved.split : null };
}
