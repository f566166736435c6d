/** Guesses from a field's name and type what it stands for, so that proposals are sensible. */
import { type Field, isNumeric } from "./types";

function named(field: Field, pattern: RegExp): boolean {
  return pattern.test(field.name.replace(/([a-z])([A-Z])/g, "$1_$2").toLowerCase());
}

export const isLatitude = (field: Field): boolean => isNumeric(field) && named(field, /(^|[\W_])(lat|latitude)$/);

export const isLongitude = (field: Field): boolean =>
  isNumeric(field) && named(field, /(^|[\W_])(lon|lng|long|longitude)$/);

export const isCoordinate = (field: Field): boolean => isLatitude(field) || isLongitude(field);

/** A label: text, yes or no, or a number that names something and makes no sense averaged. */
export function isCategory(field: Field): boolean {
  if (field.type === "text" || field.type === "boolean") return true;
  return field.type === "integer" && named(field, /(^|[\W_])(id|key|code|no|zip|year|month|week|day|hour|minute)$/);
}

/** It names a thing, such as a device or an order. */
export const isIdentifier = (field: Field): boolean =>
  (field.type === "text" || field.type === "integer") &&
  named(field, /(^|[\W_])(id|key|no|number|card|device|sensor|machine|user|customer|account|vehicle|symbol)$/);

/** It says what happened, or how things stand. */
export const isState = (field: Field): boolean =>
  isCategory(field) && named(field, /(^|[\W_])(status|state|type|kind|event|action|step|stage)$/);

/** A number that tells a time. */
export const isMoment = (field: Field): boolean => named(field, /(^|[\W_])(time|timestamp|ts|date|at)$/);

/** A quantity, worth averaging or drawing. */
export const isMeasure = (field: Field): boolean => isNumeric(field) && !isCategory(field) && !isCoordinate(field);

/** A quantity whose parts add up to a whole. */
export const isAdditive = (field: Field): boolean => named(field, /(^|[\W_])(n|count|sum|total|amount)($|[\W_])/);
