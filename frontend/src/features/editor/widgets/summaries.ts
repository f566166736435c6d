/** A summary as "Average of speed": the formulas that pickers can show, and the names proposed for them. */
import { isMeasure } from "@/components/results/roles";
import { type Field, findField } from "@/components/results/types";
import type { FunctionHelp } from "@/lib/api/types";

import { quoteName, unquoteName } from "../formula/text";

export const COUNT_ALL = "count(*)";

/** Each summary's words, and what its proposed names begin with. Any other is offered under its own name. */
const WORDS: Record<string, [words: string, prefix: string]> = {
  [COUNT_ALL]: ["Number of events", "count"],
  avg: ["Average", "average"],
  sum: ["Total", "total"],
  min: ["Lowest", "lowest"],
  max: ["Highest", "highest"],
  median: ["Median", "median"],
  quantile: ["Percentile", "percentile"],
  count: ["Number of values", "count"],
  count_distinct: ["Number of different values", "distinct"],
  first: ["First", "first"],
  last: ["Last", "last"],
  list: ["List", "list"],
  stddev: ["Standard deviation", "stddev"],
  variance: ["Variance", "variance"],
  stddev_pop: ["Standard deviation of a population", "stddev"],
  variance_pop: ["Variance of a population", "variance"],
  count_if: ["Number that are true", "true"],
  correlation: ["Correlation", "correlation"],
};

export interface Summary {
  /** A function's name, or COUNT_ALL. */
  kind: string;
  field?: string;
  /** For a percentile, its share from 0 to 1; for a correlation, the other field. */
  second?: string;
}

export interface NamedFormula {
  name?: string;
  formula?: string;
}

export function fieldsFor(kind: string, functions: FunctionHelp[], fields: Field[]): Field[] {
  const takes = functions.find((each) => each.name === kind)?.takes ?? [];
  return fields.filter((field) => takes.includes(field.type));
}

export function summaryChoices(functions: FunctionHelp[], fields: Field[]): { value: string; label: string }[] {
  const kinds = new Set([...Object.keys(WORDS), ...functions.filter((each) => each.summary).map((each) => each.name)]);
  return [...kinds]
    .filter((kind) => kind === COUNT_ALL || fieldsFor(kind, functions, fields).length > 0)
    .map((kind) => ({ value: kind, label: WORDS[kind]?.[0] ?? kind }));
}

export function printSummary({ kind, field = "", second }: Summary): string {
  if (kind === COUNT_ALL) return kind;
  const rest = second === undefined ? "" : `, ${kind === "quantile" ? second : quoteName(second)}`;
  return `${kind}(${quoteName(field)}${rest})`;
}

/** Null for a formula that the pickers cannot show. */
export function readSummary(formula: string): Summary | null {
  if (formula.replaceAll(" ", "").toLowerCase() === COUNT_ALL) return { kind: COUNT_ALL };
  const argument = String.raw`\s*(\[(?:[^\]]|\]\])+\]|[\w.]+)\s*`;
  const [, name, first = "", last] =
    new RegExp(String.raw`^\s*(\w+)\(${argument}(?:,${argument})?\)\s*$`).exec(formula) ?? [];
  const kind = name?.toLowerCase();
  const field = unquoteName(first);
  if (!kind || !field) return null;
  if (last === undefined) return { kind, field };
  const second = kind === "correlation" ? unquoteName(last) : kind === "quantile" && Number(last) <= 1 ? last : null;
  return second === null ? null : { kind, field, second };
}

/** A summary of that kind, on the preferred field if it fits. */
export function summaryOf(
  kind: string,
  preferred: string | undefined,
  functions: FunctionHelp[],
  fields: Field[],
): Summary {
  if (kind === COUNT_ALL) return { kind };
  const fitting = fieldsFor(kind, functions, fields);
  const field = findField(fitting, preferred) ?? fitting.find(isMeasure) ?? fitting[0];
  const other = fitting.find((each) => each !== field && isMeasure(each)) ?? field;
  return {
    kind,
    field: field?.name,
    second: kind === "quantile" ? "0.9" : kind === "correlation" ? other?.name : undefined,
  };
}

export function unusedName(wanted: string, taken: (string | undefined)[]): string {
  let name = wanted;
  for (let count = 2; taken.some((each) => each?.toLowerCase() === name.toLowerCase()); count++)
    name = `${wanted}_${count}`;
  return name;
}

function proposedName({ kind, field }: Summary): string {
  return [WORDS[kind]?.[1] ?? kind, field].filter(Boolean).join("_");
}

/** The row for `summary`. A name that the user chose stays; one that was proposed follows the summary. */
export function summaryRow(summary: Summary, others: NamedFormula[], before: NamedFormula = {}): NamedFormula {
  const was = readSummary(before.formula ?? "");
  const proposed =
    !before.name || (was !== null && [before.name, before.name.replace(/_\d+$/, "")].includes(proposedName(was)));
  const name = proposed
    ? unusedName(
        proposedName(summary),
        others.map((other) => other.name),
      )
    : before.name;
  return { name, formula: printSummary(summary) };
}
