/** What a new stage starts as, so that it shows results at once. */
import { isMeasure } from "@/components/results/roles";
import { EVENT_TIME, type Field, findField, type PreviewStatus, type Stage } from "@/components/results/types";
import type { Declared, Item } from "@/lib/api/types";
import { blank, resolve } from "@/lib/jsonSchema";

import { quoteName } from "../formula/text";
import { COUNT_ALL, summaryRow, unusedName } from "../widgets/summaries";

export interface Column {
  field: string;
  as?: string;
}

export interface Match {
  left?: string;
  right?: string;
}

export interface Surroundings {
  input: Field[];
  references: Pick<Item, "name" | "fields">[];
  status?: Pick<PreviewStatus, "first_time" | "last_time">;
}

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

export const allColumns = (fields: Field[]): Column[] =>
  fields.filter((field) => field.name !== EVENT_TIME).map((field) => ({ field: field.name }));

export function exampleFormula(fields: Field[]): string {
  const measure = fields.find(isMeasure);
  const text = fields.find((field) => field.type === "text");
  if (measure) return `round(${quoteName(measure.name)} * 2, 1)`;
  return text ? `upper(${quoteName(text.name)})` : `hour(${EVENT_TIME})`;
}

/** The first field of the reference that the events have too. */
export function guessMatch(input: Field[], theirs: Field[]): Match {
  const right = theirs.find((field) => findField(input, field.name)?.type === field.type);
  return right ? { left: findField(input, right.name)?.name, right: right.name } : {};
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

export function newStage({ type, schema }: Declared, { input, references, status }: Surroundings): Stage {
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
    case "lookup": {
      const reference = references.find((each) => guessMatch(input, each.fields ?? []).left) ?? references[0];
      return { type, reference: reference?.name, on: [guessMatch(input, reference?.fields ?? [])] };
    }
    default:
      return { ...(blank(resolve(schema)) as object), type };
  }
}
