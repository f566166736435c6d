/** Fields, rows and the messages of the preview socket. */
import type { Field as SavedField, FieldType, Problem } from "@/lib/api/types";

export type { FieldType, Problem };

export interface Field extends SavedField {
  /** The stage added this field. */
  new?: boolean;
}

export type Row = Record<string, unknown>;

export interface Stage {
  type: string;
  id?: string;
  enabled?: boolean;
  [setting: string]: unknown;
}

export type Literal = string | number | bigint | boolean;
export interface Comparison {
  field: string;
  op: string;
  /** A value that has not been filled in is undefined. */
  values: (Literal | undefined)[];
  /** The field that it is compared with, in place of a value. Empty while none is picked. */
  other?: string;
}
export type Group = { all: Condition[] } | { any: Condition[] };
export type Condition = Group | Comparison | { formula: string };

export interface StageOutline {
  sentence: string;
  fields: Field[] | null;
  problem: Problem | null;
  conditions: Record<string, Group>;
  /** The fields of a joined pair, for a stage that has a condition on them. */
  joined: Field[] | null;
  /** The steps that compute it. */
  plan: string[];
}

export interface Outline {
  time_zone: string;
  source: { fields: Field[] };
  stages: StageOutline[];
}

export interface PreviewStatus {
  state: "live" | "ended" | "loading" | "waiting";
  last_arrival: string | null;
  clock: string | null;
  closes_at: string | null;
  closes_in: number | null;
  set_aside: number;
  late: number;
  history_cut: boolean;
  /** A summary reaches further back than the preview reads. */
  partial: boolean;
  /** Of several inputs, the one whose clock is behind the others'. */
  held_by: string | null;
  /** An exploration that it reads is failing, or is no longer published. */
  upstream_error: string | null;
  first_time: string | null;
  last_time: string | null;
  hint: { stage: number; field: string; value: string; suggestion: string } | null;
}

export interface Histogram {
  start: string;
  end: string;
  counts: number[];
}

export interface Results {
  /** 0 is the source. */
  stage: number;
  fields: Field[];
  rows: Row[];
  so_far: Row[];
  total: number;
  counts: (number | null)[];
  histogram: Histogram | null;
  status: PreviewStatus;
}

export interface PreviewQuery {
  source: string;
  stages: Stage[];
  time_zone: string | null;
  stage: number;
  history: string;
}

export interface SeenValue {
  value: Literal | null;
  count: number;
}

export type PreviewAnswer =
  | ({ type: "outline" } & Outline)
  | ({ type: "results"; reset: boolean } & Results)
  | { type: "error"; problem: Problem };

export const EVENT_TIME = "event_time";

export function isNumeric(field: Field): boolean {
  return field.type === "integer" || field.type === "number";
}

/** The two can be compared. */
export const goesWith = (one: Field, other: Field): boolean =>
  one.type === other.type || (isNumeric(one) && isNumeric(other));

/** Field names match in any letter case. */
export function findField(fields: Field[], name: string | null | undefined): Field | undefined {
  return fields.find((field) => field.name.toLowerCase() === name?.toLowerCase());
}
