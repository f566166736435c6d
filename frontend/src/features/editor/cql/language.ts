/** Colours and completions for queries. */
import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { StreamLanguage } from "@codemirror/language";

import type { Field } from "@/components/results/types";
import type { FunctionHelp } from "@/lib/api/types";

import { highlighting } from "../formula/language";
import { KEYWORDS, quoteName } from "../formula/text";

/** What is completed as a whole. */
const PHRASES = `SELECT, DISTINCT, FROM, WHERE, GROUP BY, HAVING, ORDER BY, ASC, DESC, AS, ON, JOIN, INNER JOIN,
  LEFT OUTER JOIN, RIGHT OUTER JOIN, FULL OUTER JOIN, CROSS JOIN, UNION, UNION ALL, EXCEPT, INTERSECT, EXISTS,
  CREATE VIEW, ISTREAM, DSTREAM, RSTREAM, NOW, RANGE, ROWS, SLIDE, UNBOUNDED, PARTITION BY, SECONDS, MINUTES, HOURS,
  DAYS, MATCH_RECOGNIZE, MEASURES, ONE ROW PER MATCH, ALL ROWS PER MATCH, AFTER MATCH SKIP PAST LAST ROW,
  AFTER MATCH SKIP TO NEXT ROW, ALL MATCHES, INCLUDE TIMER EVENTS, PATTERN, PERMUTE, WITHIN, INCLUSIVE, DURATION,
  SUBSET, DEFINE, PREV, CLASSIFIER, MATCH_NUMBER, RUNNING, FINAL`
  .split(/,\s+/)
  .concat(KEYWORDS.map((word) => word.toUpperCase()));
const WORDS = new Set(PHRASES.flatMap((phrase) => phrase.split(" ")));
const UNIT = /^(second|minute|hour|day|week)s?$/i;

const WORD = /[\p{L}_][\p{L}\d_]*/u;
const TEXT = /'[^']*'?|"[^"]*"?/;
const COMMENT = /--.*|\/\*[^]*?(?:\*\/|$)/;
/** A bracket that opens no window holds a name. */
const BRACKETED =
  /\[(?!\s*(?:now\s*\]|(?:range|rows)\s+(?:\d|unbounded|interval)|partition\s+by\b))(?:[^\]\n]|\]\])*\]?/;
const TOKEN = new RegExp(
  [COMMENT, TEXT, BRACKETED, /\d[\w.]*/, WORD, /\S/].map((each) => each.source).join("|"),
  "giu",
);
const NEXT_TOKEN = new RegExp(`^(?:${TOKEN.source})`, "iu");

const tokens = StreamLanguage.define({
  startState: () => ({ inComment: false }),
  token(stream, state) {
    if (state.inComment || stream.match("/*")) {
      state.inComment = !stream.match(/^.*?\*\//);
      if (state.inComment) stream.skipToEnd();
      return "comment";
    }
    if (stream.eatSpace() || !stream.match(NEXT_TOKEN)) return null;
    const token = stream.current();
    if (token.startsWith("--")) return "comment";
    if (/^['"\d]/.test(token)) return "literal";
    const called = /^\p{L}/u.test(token) && stream.peek() === "(";
    const isUnit = UNIT.test(token) && /\d\s*$/.test(stream.string.slice(0, stream.start));
    return called || isUnit || (WORDS.has(token.toUpperCase()) && stream.string[stream.start - 1] !== ".")
      ? "keyword"
      : null;
  },
});

export const colours = [tokens, highlighting];

/** They are matched in small letters, as they are mostly typed, and written in capitals. */
const keywords = PHRASES.map((phrase) => ({
  label: phrase.toLowerCase(),
  displayLabel: phrase,
  apply: phrase,
  boost: 5,
}));

/** What a query can read from. */
export interface Table {
  name: string;
  kind: string;
  fields: Field[] | null;
}

/** A name as a query writes it. */
export const written = (name: string): string => (WORDS.has(name.toUpperCase()) ? `[${name}]` : quoteName(name));

const nameOf = (token = "") => (token.startsWith("[") ? token.slice(1, -1).replaceAll("]]", "]") : token).toLowerCase();

/** The tables that the query names, by their names and by their aliases. */
function tablesIn(words: string[], tables: Table[]): Map<string, Table> {
  const named = new Map<string, Table>();
  words.forEach((word, index) => {
    const table = tables.find(({ name }) => name.toLowerCase() === nameOf(word));
    if (!table || !/^(from|join|,)$/i.test(words[index - 1] ?? "")) return;
    const end = words[index + 1] === "[" ? words.indexOf("]", index) : index;
    const alias = words[end + (words[end + 1]?.toLowerCase() === "as" ? 2 : 1)];
    named.set(nameOf(word), table).set(nameOf(alias), table);
  });
  return named;
}

/** After FROM or JOIN, tables. After a dot, that table's fields. Elsewhere fields, keywords and functions. */
export function complete(
  context: CompletionContext,
  tables: Table[],
  functions: FunctionHelp[],
): CompletionResult | null {
  const before = [...context.state.sliceDoc(0, context.pos).matchAll(TOKEN)];
  const last = before.at(-1);
  const touching = last && last.index + last[0].length === context.pos ? last[0] : "";
  if (/^(--|\/\*|['"\d])|\]$/.test(touching)) return null;
  const typed = /^[\p{L}_[]/u.test(touching) ? touching : "";
  const [previous = "", earlier] = before
    .slice(0, typed ? -1 : undefined)
    .map(([token]) => token)
    .reverse();
  const wantsTable = /^(from|join)$/i.test(previous);
  if (!typed && !context.explicit && !wantsTable && previous !== ".") return null;

  const bracket = typed.startsWith("[");
  const name = (label: string, detail: string, boost: number): Completion => ({
    label: bracket ? `[${label}` : label,
    displayLabel: label,
    apply: written(label),
    ...{ detail, boost },
  });
  const named = tablesIn(context.state.doc.toString().match(TOKEN) ?? [], tables);
  const qualifying = previous === "." && named.get(nameOf(earlier));
  const read = qualifying ? [qualifying] : named.size ? [...named.values()] : tables.slice(0, 1);
  const fields = new Map(read.flatMap((table) => table.fields ?? []).map((field) => [field.name, field.type]));
  const options = wantsTable
    ? tables.map((table, index) => name(table.name, table.kind, index ? 0 : 10))
    : [...fields].map(([field, type]) => name(field, type, 10));
  if (!wantsTable && previous !== ".") {
    const windows = ["Now]", "Range ", "Rows ", "Partition By "].map((start) => ({
      label: `[${start}`,
      detail: "window",
    }));
    options.push(
      ...(bracket ? windows : keywords),
      ...(bracket ? [] : functions).map(({ name, signature, help }) => ({
        label: name,
        displayLabel: signature,
        apply: `${name}(`,
        info: help,
      })),
    );
  }
  return { from: context.pos - typed.length, options };
}
