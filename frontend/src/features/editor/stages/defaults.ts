/** What a new stage starts as, so that it shows results at once. */
import { isMeasure } from "@/components/results/roles";
import { EVENT_TIME, type Field, findField, type PreviewStatus, type Stage } from "@/components/results/types";
import type { Declared, Item } from "@/lib/api/types";
import { blank, type JsonSchema, resolve } from "@/lib/jsonSchema";

import { examplesFor } from "../cql/examples";
import { quoteName } from "../formula/text";
import { COUNT_ALL, summaryRow, unusedName } from "../widgets/summaries";
import { itemsFor, namesItem, otherOf } from "./others";
import {
  likelyCondition,
  likelyKey,
  likelyLength,
  likelyMatches,
  likelyNumbers,
  likelyState,
  type Match,
  nextMatch,
  type Profile,
  ranked,
} from "./proposals";

export interface Column {
  field: string;
  as?: string;
}

export interface Surroundings {
  input: Field[];
  /** The other streams, explorations and references. */
  items: Item[];
  profile?: Profile;
  status?: Pick<PreviewStatus, "first_time" | "last_time">;
}

const USUAL_GAPS = 5;
const PERIODS = [
  ["1w", 365 * 86_400],
  ["1d", 10 * 86_400],
  ["1h", 5 * 3600],
  ["1m", 5 * 60],
] as const;

/** A period that cuts the history into enough results to look at. */
export function periodFor(status: Surroundings["status"]): string {
  if (!status?.first_time || !status.last_time) return "1m";
  const seconds = (Date.parse(status.last_time) - Date.parse(status.first_time)) / 1000;
  return PERIODS.find(([, least]) => seconds >= least)?.[0] ?? "10s";
}

/** A setting may limit its fields by `x-types`. */
export function ofTypes(fields: Field[], schema: JsonSchema): Field[] {
  const types = schema["x-types"] as string[] | undefined;
  return fields.filter((field) => types?.includes(field.type) ?? true);
}

export const allColumns = (fields: Field[]): Column[] =>
  fields.filter((field) => field.name !== EVENT_TIME).map((field) => ({ field: field.name }));

export function exampleFormula(fields: Field[]): string {
  const measure = fields.find(isMeasure);
  const text = fields.find((field) => field.type === "text");
  if (measure) return `round(${quoteName(measure.name)} * 2, 1)`;
  return text ? `upper(${quoteName(text.name)})` : `hour(${EVENT_TIME})`;
}

export function summarize(status: Surroundings["status"], by: string[], kind = COUNT_ALL, field?: string): Stage {
  const fields = [
    summaryRow(
      { kind, field },
      by.map((name) => ({ name })),
    ),
  ];
  return { type: "summarize", by, window: { type: "tumbling", size: periodFor(status) }, fields };
}

/** The item that has most in common with the events. */
function likelyItem(setting: JsonSchema, { input, items }: Surroundings, matched: boolean): Item | undefined {
  return ranked(itemsFor(setting["x-widget"], items), ({ kind, fields }) => {
    const theirs = fields ?? [];
    const shared = theirs.filter((field) => findField(input, field.name)?.type === field.type).length;
    const likeness = shared / (theirs.length + 1);
    const match = matched ? (likelyMatches(input, theirs)[0]?.score ?? 0) : 0;
    return likeness + match + (kind === "reference" ? (match ? 10 : 0.5) : 0);
  })[0];
}

/** Fills in the settings that a stage cannot do without, each by its widget and in view of those before it. */
function filledIn(type: string, schema: JsonSchema, surroundings: Surroundings): Stage {
  const { input, items, profile, status } = surroundings;
  const settings = schema.properties ?? {};
  const numbers = likelyNumbers(input, profile).map(({ name }) => name);
  const stage: Stage = { type };
  // A window's results read best for all the events together, and a pattern's for each key.
  const key = likelyKey(input, profile)?.name;
  if (settings.by && !settings.window && key) stage.by = [key];

  function start(setting: JsonSchema): unknown {
    if (namesItem(setting)) return likelyItem(setting, surroundings, "on" in settings)?.name;
    if (setting.items?.properties?.left) return [nextMatch(input, otherOf(stage, schema, items)?.fields ?? [])];
    switch (setting["x-widget"]) {
      case "field": {
        const fitting = ofTypes(input, setting).map(({ name }) => name);
        return [...numbers, ...fitting].find((name) => fitting.includes(name) && !Object.values(stage).includes(name));
      }
      case "fields": {
        const state = likelyState(input, profile)?.name;
        const choices = setting["x-start"] === "state" ? [state, ...numbers] : [...numbers, state];
        return setting["x-types"] ? numbers.slice(0, 2) : choices.filter(Boolean).slice(0, 1);
      }
      case "duration": {
        const keyed = (stage.on as Match[] | undefined)?.[0]?.left ?? key;
        return likelyLength(Number(setting["x-start"] ?? USUAL_GAPS), keyed, profile);
      }
      case "condition":
        return setting["x-start"] ? likelyCondition(setting["x-start"], input, profile) : undefined;
      case "window":
        return { type: "tumbling", size: periodFor(status) };
      case "cql":
        return examplesFor(input, profile)[0]?.query;
      default:
        return setting.examples?.[0] ?? blank(setting);
    }
  }
  for (const [name, setting] of Object.entries(settings)) {
    const value = schema.required?.includes(name) || typeof setting.default === "number" ? start(setting) : undefined;
    if (value !== undefined) stage[name] = value;
  }
  return stage;
}

export function newStage({ type, schema }: Declared, surroundings: Surroundings): Stage {
  const { input, status } = surroundings;
  const name = unusedName(
    "new_field",
    input.map((field) => field.name),
  );
  switch (type) {
    case "calculate":
      return { type, fields: [{ name, formula: "" }] };
    case "rules":
      return { type, rules: [{ name: "Rule 1", when: "", set: [{ name, formula: "true" }] }] };
    case "select":
      return { type, fields: allColumns(input) };
    case "summarize":
      return summarize(status, []);
    default:
      return filledIn(type, resolve(schema), surroundings);
  }
}
