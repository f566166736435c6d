/** How names and values are written in a formula. */
import type { Literal } from "@/components/results/types";

export const KEYWORDS = "and or not in between like is null case when then else end true false interval".split(" ");

export function quoteName(name: string): string {
  const bare = /^[A-Za-z_]\w*$/.test(name) && !KEYWORDS.includes(name.toLowerCase());
  return bare ? name : `[${name.replaceAll("]", "]]")}]`;
}

/** The field that `text` names, if that is all that it does. */
export function unquoteName(text: string): string | null {
  const bracketed = /^\[((?:[^\]]|\]\])+)\]$/.exec(text)?.[1];
  if (bracketed !== undefined) return bracketed.replaceAll("]]", "]");
  return quoteName(text) === text ? text : null;
}

export function quoteValue(value: Literal): string {
  return typeof value === "string" ? `'${value.replaceAll("'", "''")}'` : String(value);
}

/** A span that the server counted in characters, as positions in a JavaScript string. */
export function spanIn(text: string, [start, end]: [number, number]): [number, number] {
  const characters = [...text];
  return [characters.slice(0, start).join("").length, characters.slice(0, end).join("").length];
}
