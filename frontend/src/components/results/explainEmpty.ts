/** Says why a stage has no results. */
import { formatSeconds, formatTime, plural } from "./format";
import type { PreviewStatus, Results, Stage } from "./types";

export interface Explanation {
  title: string;
  detail: string;
  /** The stage at which the events stop. */
  stage?: number;
  hint?: NonNullable<PreviewStatus["hint"]>;
}

const inSeconds = (seconds: number) => formatSeconds(Math.max(1, Math.ceil(seconds)));

/** When the next open window closes, as a sentence. */
export function nextClose({ closes_in, closes_at }: PreviewStatus, timeZone: string): string | null {
  if (closes_in !== null) return `The window closes in ${inSeconds(closes_in)}`;
  if (closes_at !== null) return `The window closes when events pass ${formatTime(closes_at, timeZone, 0)}`;
  return null;
}

function noEvents({ state, set_aside }: PreviewStatus, source: string): Explanation {
  if (state === "loading") return { title: "Reading the events", detail: `“${source}” is still being loaded.` };
  if (set_aside > 0) {
    const detail = `${plural(set_aside, "problem")} in “${source}” kept events out. See what was set aside for the reasons.`;
    return { title: "No event could be used", detail };
  }
  if (state === "ended") return { title: "There are no events", detail: `“${source}” has ended without any.` };
  return { title: "Nothing is arriving", detail: `“${source}” has sent no events. They will show here as they come.` };
}

/** `advice` says what to try when a stage is a pattern and nothing matches it. */
export function explainEmpty(
  results: Results,
  source: string,
  stages: Stage[],
  timeZone: string,
  advice?: (stage: Stage) => string | undefined,
): Explanation {
  const { counts, status } = results;
  const stage = counts.findIndex((count) => count === 0);
  if (stage <= 0) return noEvents(status, source);
  const taken = plural(counts[stage - 1] ?? 0, "event");
  const settings = stages[stage - 1] ?? { type: "" };
  const { type } = settings;
  const own = stage === results.stage;
  if (type === "filter") {
    const hint = status.hint?.stage === stage ? status.hint : undefined;
    const detail = hint
      ? `No event has “${hint.value}” as its ${hint.field}. Did you mean “${hint.suggestion}”?`
      : "None of them meets its conditions. Loosen one, or look further back.";
    return {
      title: `${own ? "This filter" : `The filter at stage ${stage}`} removed all ${taken}`,
      detail,
      stage,
      hint,
    };
  }
  const subject = own ? "This stage" : `Stage ${stage}`;
  const closes = nextClose(status, timeZone);
  const others = stages.slice(0, stage).some((each) => each.stream || each.query || each.reference === status.held_by);
  if (status.held_by && others) {
    const detail = `Events are taken in time order, and “${status.held_by}” has not got as far as the rest.`;
    return { title: `Waiting for events of “${status.held_by}”`, detail, stage };
  }
  if (settings.on) {
    const times = settings.within ? ", and that the two streams have events that close in time" : "";
    const detail = `Check the fields that it matches on${times}.`;
    return { title: `${subject} found no match for ${taken}`, detail, stage };
  }
  const tip = advice?.(settings);
  if (closes && (!tip || settings.window)) {
    return { title: closes, detail: `${subject} has taken in ${taken}, and gives its results then.`, stage };
  }
  if (tip) {
    const yet = status.state === "ended" ? "" : " yet";
    const due = status.closes_in === null ? "" : ` A time limit runs out in ${inSeconds(status.closes_in)}.`;
    return { title: `No match${own ? "" : ` at stage ${stage}`}${yet} among ${taken}`, detail: tip + due, stage };
  }
  return { title: `${subject} gave no results`, detail: `It has taken in ${taken}.`, stage };
}
