/** Colours and completions for formulas. */
import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

import type { Field } from "@/components/results/types";
import type { FunctionHelp } from "@/lib/api/types";

import { KEYWORDS, quoteName } from "./text";

const TEXT = /'[^']*'?|"[^"]*"?/;
const BRACKETED = /\[(?:[^\]]|\]\])*\]?/;
const NAME = /[\p{L}_][\p{L}\d_.]*/u;
const TOKEN = new RegExp(`${TEXT.source}|${BRACKETED.source}|[\\d.]+|${NAME.source}(?:\\s*\\()?|[()]`, "gu");
const atStart = (pattern: RegExp) => new RegExp(`^(?:${pattern.source})`, "u");

const language = StreamLanguage.define({
  token(stream) {
    if (stream.match(atStart(TEXT))) return "string";
    if (stream.match(atStart(BRACKETED))) return "variableName";
    if (stream.match(/^\d[\d.]*/)) return "number";
    if (!stream.match(atStart(NAME))) return (stream.next(), null);
    return KEYWORDS.includes(stream.current().toLowerCase()) || stream.peek() === "(" ? "keyword" : "variableName";
  },
});

export const highlighting = syntaxHighlighting(
  HighlightStyle.define([
    {
      tag: tags.keyword,
      color: "light-dark(var(--mantine-primary-color-8), var(--mantine-primary-color-3))",
      fontWeight: "600",
    },
    { tag: tags.literal, color: "light-dark(var(--mantine-color-teal-9), var(--mantine-color-teal-3))" },
    { tag: tags.comment, color: "var(--mantine-color-dimmed)", fontStyle: "italic" },
  ]),
);

export const colours = [language, highlighting];

/** The name of the innermost function that is still open at the end of `before`. */
export function openFunction(before: string): string | undefined {
  const open: string[] = [];
  for (const [token] of before.matchAll(TOKEN)) {
    if (token === ")") open.pop();
    else if (token.endsWith("(") && !/^['"[]/.test(token)) open.push(token.slice(0, -1).trim().toLowerCase());
  }
  return open.findLast((name) => name !== "");
}

export function complete(
  context: CompletionContext,
  fields: Field[],
  functions: FunctionHelp[],
): CompletionResult | null {
  const last = [...context.state.sliceDoc(0, context.pos).matchAll(TOKEN)].at(-1);
  const typed = last && last.index + last[0].length === context.pos ? last[0] : "";
  if (/^['"\d.]|[()\]]$/.test(typed) || (!typed && !context.explicit)) return null;
  const bracket = typed.startsWith("[");
  const options: Completion[] = fields.map(({ name, type }) => ({
    label: bracket ? `[${name}` : name,
    displayLabel: name,
    detail: type,
    apply: quoteName(name),
    boost: 10,
  }));
  if (!bracket) {
    for (const { name, aliases, signature, help, example, result } of functions) {
      const info = `${help.replaceAll("`", "")}\n\n${example} → ${result}`;
      // Another name is offered only to someone who has begun to type it, and not beside the function's own.
      const start = typed.toLowerCase();
      const label = (!name.startsWith(start) && aliases.find((alias) => alias.startsWith(start))) || name;
      options.push({ label, displayLabel: label + signature.slice(name.length), apply: `${label}(`, info });
    }
    options.push(...KEYWORDS.map((label) => ({ label, boost: -10 })));
  }
  return { from: context.pos - typed.length, options };
}
