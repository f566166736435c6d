/** Placing a stage's problem on its controls, and applying the fix that it suggests. */
import type { Problem } from "@/components/results/types";
import { isWithin, type JsonSchema, resolve } from "@/lib/jsonSchema";

import type { DraftStage } from "../draft/definition";
import { quoteValue, spanIn } from "../formula/text";

export const problemAt = (problem: Problem | undefined, path: string): Problem | undefined =>
  isWithin(problem?.location, path) ? problem : undefined;

const stepsOf = (location: string | null): string[] => location?.match(/[^.[\]]+/g) ?? [];

const NEXT_STEPS: Record<string, string> = {
  condition: "Pick a field, and what to compare it with.",
  formula: "Write the formula. A click in its box lists the fields and functions.",
  summary: "Write the summary's formula.",
  new_field: "Give the field a name.",
  field: "Pick a field.",
  reference: "Pick a reference.",
  stream: "Pick the other stream.",
  source: "Pick a reference or a stream.",
  reference_field: "Pick the field that it must match.",
  duration: "Fill in how long.",
  cql: "Write a query, or start from an example.",
};

/** What to do next in a stage that is not filled in yet, in the words of its form. */
export function nextStep({ location, message }: Problem, schema: JsonSchema): string {
  const setting = stepsOf(location).reduce<JsonSchema | undefined>(
    (part, step) => part?.items ?? part?.properties?.[step],
    resolve(schema),
  );
  if (setting?.items) return `“${setting.title}” needs at least one.`;
  if (setting?.type === "integer" || setting?.type === "number") return `Fill in “${setting.title}”.`;
  return NEXT_STEPS[setting?.["x-widget"] ?? ""] ?? (location?.startsWith("window") ? "Fill in how long." : message);
}

function replaced(value: unknown, [step, ...rest]: string[], change: (text: string) => string): unknown {
  if (step === undefined) return change(String(value ?? ""));
  if (Array.isArray(value)) return value.with(Number(step), replaced(value[Number(step)], rest, change));
  const settings = (value ?? {}) as Record<string, unknown>;
  // A location names the member of a union as if it were a setting: `window.tumbling.size`.
  if (settings.type === step && !(step in settings)) return replaced(value, rest, change);
  return { ...settings, [step]: replaced(settings[step], rest, change) };
}

/** The stage with the problem's suggestion in place, or null if it has none. */
export function fixed(stage: DraftStage, { location, span, suggestion }: Problem): DraftStage | null {
  if (!location || suggestion === undefined) return null;
  return replaced(stage, stepsOf(location), (text) => {
    const [start, end] = span ? spanIn(text, span) : [0, text.length];
    return text.slice(0, start) + suggestion + text.slice(end);
  }) as DraftStage;
}

/** A filter that looks for the text `next` where it looked for `typed`. */
export function withValueCorrected(stage: DraftStage, typed: string, next: string): DraftStage {
  const where = String(stage.where).replace(/\[(?:[^\]]|\]\])*\]|'(?:[^']|'')*'|"(?:[^"]|"")*"/g, (token) =>
    token === quoteValue(typed) || token === `"${typed.replaceAll('"', '""')}"` ? quoteValue(next) : token,
  );
  return { ...stage, where };
}
