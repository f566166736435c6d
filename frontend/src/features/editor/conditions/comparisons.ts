/** The comparisons that each type of field is offered, in words. */
import type { Comparison, Field, FieldType, Literal } from "@/components/results/types";

const EMPTY = { "is null": "is empty", "is not null": "is not empty" };
const EQUAL = { "=": "is", "!=": "is not" };
const AMONG = { in: "is one of", "not in": "is none of" };
const BETWEEN = { between: "is between", "not between": "is not between" };
const SIZE = { ">": "is more than", ">=": "is at least", "<": "is less than", "<=": "is at most" };
const TEXT = {
  contains: "contains",
  "not contains": "does not contain",
  starts_with: "starts with",
  ends_with: "ends with",
};
const TIME = { ">=": "is at or after", ">": "is after", "<": "is before", "<=": "is at or before" };

const BY_TYPE: Record<FieldType, Record<string, string>> = {
  text: { ...EQUAL, ...AMONG, ...TEXT, ...EMPTY },
  integer: { ...EQUAL, ...SIZE, ...BETWEEN, ...AMONG, ...EMPTY },
  number: { ...SIZE, ...EQUAL, ...BETWEEN, ...EMPTY },
  boolean: { "=": "is", ...EMPTY },
  timestamp: { ...TIME, ...EQUAL, ...BETWEEN, ...EMPTY },
  duration: { ...SIZE, ...EQUAL, ...BETWEEN, ...EMPTY },
  list: EMPTY,
};
const ALL: Record<string, string> = { ...BY_TYPE.integer, ...TEXT };

/** `current` is among them even if it would not be offered, since a formula may have used it. */
export function comparisonsFor(type: FieldType, current: string): { value: string; label: string }[] {
  const words = current in BY_TYPE[type] ? BY_TYPE[type] : { ...BY_TYPE[type], [current]: ALL[current] ?? current };
  return Object.entries(words).map(([value, label]) => ({ value, label }));
}

export function valueCount(op: string): number | "many" {
  if (op in EMPTY) return 0;
  if (op in AMONG) return "many";
  return op in BETWEEN ? 2 : 1;
}

/** The comparison can be with another field. */
export const takesField = (op: string): boolean => op in EQUAL || op in SIZE;

export const EMPTY_ROW: Comparison = { field: "", op: "=", values: [] };

export function firstComparison(field: Field): Comparison {
  const [op = "="] = Object.keys(BY_TYPE[field.type]);
  return { field: field.name, op, values: field.type === "boolean" ? [true] : [] };
}

/** What was typed, as a value of that type, or null if it is not one. */
export function readLiteral(text: string, type: FieldType): Literal | null {
  if (type === "boolean") return text === "true";
  if (type !== "integer" && type !== "number") return text === "" ? null : text;
  const digits = text.trim();
  if (/^-?\d+$/.test(digits)) return Number.isSafeInteger(Number(digits)) ? Number(digits) : BigInt(digits);
  return digits !== "" && Number.isFinite(Number(digits)) ? Number(digits) : null;
}
