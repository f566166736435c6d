/** Values as people read them: numbers rounded, times in the exploration's zone. */
import { stringify } from "lossless-json";

import { isCoordinate } from "./roles";
import type { Field } from "./types";

const LOCALE = "en-US";
const whole = new Intl.NumberFormat(LOCALE);
const compact = new Intl.NumberFormat(LOCALE, { notation: "compact", maximumSignificantDigits: 3 });
const decimal = new Intl.NumberFormat(LOCALE, { minimumFractionDigits: 2, maximumFractionDigits: 2 });
const small = new Intl.NumberFormat(LOCALE, { minimumSignificantDigits: 2, maximumSignificantDigits: 3 });
const clocks = new Map<string, Intl.DateTimeFormat>();

export const formatCount = (count: number): string => whole.format(count);

/** For tight places: exact up to a million, then `1.25M`. */
export const formatShortCount = (count: number): string => (count < 1e6 ? whole : compact).format(count);

export const plural = (count: number, noun: string): string => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

export function formatNumber(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e15 || (size > 0 && size < 1e-6)) return value.toExponential(2);
  return (size > 0 && size < 1 ? small : decimal).format(value);
}

/** `2015-03-08 01:40:54` on the clocks of that zone. */
export function wallTime(time: string | number, timeZone: string): string {
  let clock = clocks.get(timeZone);
  if (!clock) {
    // Swedish dates are written as in ISO 8601.
    clock = new Intl.DateTimeFormat("sv-SE", { timeZone, dateStyle: "short", timeStyle: "medium" });
    clocks.set(timeZone, clock);
  }
  return clock.format(new Date(time)).padStart(19, "0");
}

/** The milliseconds by which that zone's clocks are ahead of UTC at `time`. */
export function zoneOffset(time: number, timeZone: string): number {
  return Date.parse(`${wallTime(time, timeZone).replace(" ", "T")}Z`) - Math.floor(time / 1000) * 1000;
}

/** The wall time of an ISO timestamp, with up to `digits` of its fraction of a second if it has one. */
export function formatTime(time: string, timeZone: string, digits = 3): string {
  const fraction = /\.(\d+)/.exec(time)?.[1]?.slice(0, digits) ?? "";
  return wallTime(time, timeZone) + (Number(fraction) ? `.${fraction}` : "");
}

/** A length of time by its two largest units: `42 s`, `1 h 5 min`. */
export function formatSeconds(seconds: number): string {
  if (seconds < 0) return `-${formatSeconds(-seconds)}`;
  if (seconds > 0 && seconds < 1) return `${Number((seconds * 1000).toPrecision(3))} ms`;
  if (seconds < 60) return `${Number(seconds.toFixed(2))} s`;
  const total = Math.round(seconds);
  const parts = [
    [Math.floor(total / 86400), "d"],
    [Math.floor(total / 3600) % 24, "h"],
    [Math.floor(total / 60) % 60, "min"],
    [total % 60, "s"],
  ] as const;
  const first = parts.findIndex(([count]) => count > 0);
  const shown = parts.slice(first, first + 2).filter(([count]) => count > 0);
  return shown.map((part) => part.join(" ")).join(" ");
}

/** A value with nothing rounded off. */
export function exactValue(value: unknown, field: Field, timeZone: string): string {
  if (value === null || value === undefined) return "";
  if (field.type === "timestamp") return formatTime(String(value), timeZone, 6);
  if (field.type === "duration") return `${String(value)} s`;
  return typeof value === "object" ? (stringify(value) ?? "") : String(value);
}

/** A value for reading. Integers are left as they are, since many are names. */
export function formatValue(value: unknown, field: Field, timeZone: string): string {
  if (field.type === "timestamp" && typeof value === "string") return formatTime(value, timeZone);
  if (field.type === "duration" && typeof value === "number") return formatSeconds(value);
  if (field.type === "number" && typeof value === "number") {
    return isCoordinate(field) ? value.toFixed(5) : formatNumber(value);
  }
  return exactValue(value, field, timeZone);
}
