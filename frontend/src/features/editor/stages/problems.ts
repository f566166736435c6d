/** Placing a stage's problem on its controls, and applying the fix that it suggests. */
import type { Problem } from "@/components/results/types";
import { isWithin } from "@/lib/jsonSchema";

import type { DraftStage } from "../draft/definition";
import { quoteValue, spanIn } from "../formula/text";

export const problemAt = (problem: Problem | undefined, path: string): Problem | undefined =>
  isWithin(problem?.location, path) ? problem : undefined;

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
  return replaced(stage, location.match(/[^.[\]]+/g) ?? [], (text) => {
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
