/** The stages that a click on a header or a cell stands for. */
import { formatTime, formatValue, zoneOffset } from "@/components/results/format";
import type { Field, Literal, Stage } from "@/components/results/types";

import { printCondition } from "../conditions/print";
import { allColumns, type Column } from "../stages/defaults";

const HOURS_2 = 7_200_000;

function literalOf(value: unknown, field: Field, timeZone: string): Literal {
  if (field.type === "duration") return `${Number(Number(value).toFixed(6))}s`;
  if (field.type !== "timestamp") return value as Literal;
  // When the clocks change, a local time may mean two moments.
  const time = Date.parse(String(value));
  const steady = zoneOffset(time - HOURS_2, timeZone) === zoneOffset(time + HOURS_2, timeZone);
  return steady ? formatTime(String(value), timeZone, 6) : String(value);
}

export function filtersFor(field: Field, value: unknown, timeZone: string): { label: string; stage: Stage }[] {
  const where = (op: string) => printCondition({ field: field.name, op, values: [literalOf(value, field, timeZone)] });
  const empty = (op: string) => printCondition({ field: field.name, op, values: [] });
  let choices: [string, string][];
  if (value === null || field.type === "list") {
    choices = [
      ["Keep only the empty ones", empty("is null")],
      ["Leave out the empty ones", empty("is not null")],
    ];
  } else {
    const whole = formatValue(value, field, timeZone);
    const short = whole.length > 28 ? `${whole.slice(0, 27)}…` : whole;
    const shown = field.type === "text" ? `“${short}”` : short;
    // An empty value is not this value either, though a formula's != does not hold for it.
    choices = [
      [`Keep only ${shown}`, where("=")],
      [`Leave out ${shown}`, `${where("!=")} or ${empty("is null")}`],
    ];
    if (field.type === "timestamp") {
      choices.push(["Keep from this time on", where(">=")], ["Keep what is before this time", where("<")]);
    } else if (field.type !== "text" && field.type !== "boolean") {
      choices.push([`Keep more than ${shown}`, where(">")], [`Keep less than ${shown}`, where("<")]);
    }
  }
  return choices.map(([label, condition]) => ({ label, stage: { type: "filter", where: condition } }));
}

/** The columns of a select stage with `name` renamed or, with no new name, left out. */
export function columnsWith(columns: Column[] | null, fields: Field[], name: string, newName?: string): Column[] {
  return (columns ?? allColumns(fields)).flatMap((column) => {
    if ((column.as ?? column.field).toLowerCase() !== name.toLowerCase()) return [column];
    if (newName === undefined) return [];
    return [newName === column.field ? { field: column.field } : { field: column.field, as: newName }];
  });
}
