/** Writes condition rows as a formula. The server reads formulas back into rows. */
import type { Comparison, Condition, Group } from "@/components/results/types";
import { quoteName, quoteValue } from "../formula/text";
import { valueCount } from "./comparisons";

export const isGroup = (condition: Condition): condition is Group => "all" in condition || "any" in condition;

export const membersOf = (group: Group): Condition[] => ("all" in group ? group.all : group.any);

export const withMembers = (group: Group, members: Condition[]): Group =>
  "all" in group ? { all: members } : { any: members };

/** The fields that a condition's rows are about. */
export function fieldsIn(condition: Condition): string[] {
  return isGroup(condition) ? membersOf(condition).flatMap(fieldsIn) : "field" in condition ? [condition.field] : [];
}

function printComparison({ field, op, values, other }: Comparison): string {
  const name = quoteName(field);
  if (other !== undefined) return field && other ? `${name} ${op} ${quoteName(other)}` : "";
  const written = values.filter((value) => value !== undefined).map(quoteValue);
  const count = valueCount(op);
  if (!field || written.length < (count === "many" ? 1 : count)) return "";
  if (count === 0) return `${name} ${op}`;
  if (count === "many") return `${name} ${op} (${written.join(", ")})`;
  if (count === 2) return `${name} ${op} ${written[0]} and ${written[1]}`;
  return /^[a-z]/.test(op) ? `${op}(${name}, ${written[0]})` : `${name} ${op} ${written[0]}`;
}

/** Rows that are not filled in yet are left out. */
export function printCondition(condition: Condition, nested = false): string {
  if ("formula" in condition) {
    const formula = condition.formula.trim().replace(/^=\s*/, "");
    return nested && /\bor\b/i.test(formula) ? `(${formula})` : formula;
  }
  if (!isGroup(condition)) return printComparison(condition);
  const members = membersOf(condition).filter((member) => printCondition(member) !== "");
  const several = members.length > 1;
  const text = members
    .map((member) => printCondition(member, nested || several))
    .join("all" in condition ? " and " : " or ");
  return nested && several ? `(${text})` : text;
}
