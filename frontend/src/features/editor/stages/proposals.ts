/** Guesses from the events which fields, lengths of time and conditions a new stage is most likely about. */
import { isCategory, isIdentifier, isMeasure, isMoment, isState } from "@/components/results/roles";
import { EVENT_TIME, type Field, goesWith, isNumeric, type Literal } from "@/components/results/types";

import { quoteName, quoteValue } from "../formula/text";

/** What the server says of the latest events. A gap is the usual number of seconds from one to the next. */
export interface Profile {
  rows: number;
  gap: number | null;
  fields: Record<string, Facts | undefined>;
}

interface Facts {
  distinct: number;
  /** Among the events that have the same value. */
  gap?: number | null;
  low?: number | null;
  middle?: number | null;
  high?: number | null;
  /** The first two values seen. */
  first?: Literal[];
}

export interface Match {
  left?: string;
  right?: string;
}

const FEW = 12;
const SECONDS = { s: 1, m: 60, h: 3600, d: 86_400 };
const LENGTHS = "1s 2s 5s 10s 15s 30s 1m 2m 5m 10m 15m 30m 1h 2h 3h 6h 12h 1d 2d 7d 30d".split(" ");

/** The highest first, and equals in their own order. */
export const ranked = <T>(things: T[], score: (thing: T) => number): T[] =>
  things.toSorted((one, other) => score(other) - score(one));

const distinct = (field: Field, profile?: Profile) => profile?.fields[field.name]?.distinct ?? 0;

/** The field that says whose event it is: one whose values come again. */
export function likelyKey(input: Field[], profile?: Profile): Field | undefined {
  const names = input.filter((field) => isIdentifier(field) || (field.type === "text" && !isState(field)));
  const repeating = names.filter(
    (field) => distinct(field, profile) > 1 && distinct(field, profile) < (profile?.rows ?? 0),
  );
  return repeating.length
    ? ranked(repeating, (field) => (isIdentifier(field) ? Number.MAX_SAFE_INTEGER : distinct(field, profile)))[0]
    : names.find(isIdentifier);
}

/** The quantities first, then any other number. */
export function likelyNumbers(input: Field[], profile?: Profile): Field[] {
  const score = (field: Field) =>
    isMeasure(field) && distinct(field, profile) !== 1 ? 2 - Number(isMoment(field)) + Number(field.new ?? false) : 0;
  return ranked(input.filter(isNumeric), score);
}

/** The field that says what happened, or how things stand. */
export function likelyState(input: Field[], profile?: Profile): Field | undefined {
  const key = likelyKey(input, profile);
  const few = (field: Field) => distinct(field, profile) > 1 && distinct(field, profile) <= FEW;
  const labels = input.filter((field) => field !== key && !isNumeric(field) && isCategory(field) && few(field));
  return labels.find(isState) ?? labels[0];
}

/** The round length of time that is just over so many of the usual gaps between a key's events. */
export function likelyLength(gaps: number, key: string | undefined, profile?: Profile): string {
  const gap = profile?.fields[key ?? ""]?.gap ?? profile?.gap ?? 10;
  const seconds = (length: string) => parseInt(length) * SECONDS[length.slice(-1) as keyof typeof SECONDS];
  return LENGTHS.find((length) => seconds(length) > gaps * gap) ?? "30d";
}

/** A condition that holds for a `high` or a `usual` value, or for the `first` or the `second` of two steps. */
export function likelyCondition(start: unknown, input: Field[], profile?: Profile): string | undefined {
  const state = likelyState(input, profile);
  const number = likelyNumbers(input, profile).find(isMeasure);
  const early = start === "first" || start === "usual";
  const isStep = start === "first" || start === "second";
  if (state && (!number || (isStep && isState(state)))) {
    const value = profile?.fields[state.name]?.first?.[early ? 0 : 1];
    return value === undefined ? undefined : `${quoteName(state.name)} = ${quoteValue(value)}`;
  }
  const level = profile?.fields[number?.name ?? ""]?.[start === "high" ? "high" : "middle"];
  if (!number || typeof level !== "number") return undefined;
  const { low, high } = profile?.fields[number.name] ?? {};
  // Rounded to a hundredth or so of the values' spread.
  const digits = 1 - Math.floor(Math.log10((high ?? 0) - (low ?? 0) || 1));
  const round = level.toFixed(number.type === "integer" ? 0 : Math.min(20, Math.max(0, digits)));
  return `${quoteName(number.name)} ${early ? "<=" : isStep ? ">" : ">="} ${Number(round)}`;
}

const bare = (name: string) => name.toLowerCase().replace(/[^\p{L}\d]/gu, "");

/** The pairs of fields that two tables may be matched on, the likeliest first: `order_id` goes with `OrderId` or `id`. */
export function likelyMatches(input: Field[], theirs: Field[]): (Match & { score: number })[] {
  const usable = (field: Field) => field.name !== EVENT_TIME && field.type !== "list" && field.type !== "number";
  const pairs = theirs.filter(usable).flatMap((right) =>
    input
      .filter((left) => usable(left) && goesWith(left, right))
      .map((left) => {
        const [ours, its] = [bare(left.name), bare(right.name)];
        const keys = isIdentifier(left) && isIdentifier(right);
        const same = keys ? 5 : left.type === "text" && !isState(left) ? 4 : isCategory(left) ? 2 : 1;
        const score = ours === its ? same : keys && (ours.endsWith(its) || its.endsWith(ours)) ? 3 : 0;
        return { left: left.name, right: right.name, score };
      }),
  );
  return ranked(
    pairs.filter(({ score }) => score > 0),
    ({ score }) => score,
  );
}

/** The likeliest pair whose fields are not matched yet, or an empty one. */
export function nextMatch(input: Field[], theirs: Field[], taken: Match[] = []): Match {
  const free = ({ left, right }: Match) => !taken.some((pair) => pair.left === left || pair.right === right);
  const { left, right } = likelyMatches(input, theirs).find(free) ?? {};
  return left ? { left, right } : {};
}
