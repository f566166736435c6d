/** Folds the preview socket's answers into what the screen shows. */
import type { Outline, PreviewAnswer, PreviewQuery, Problem, Results } from "./types";

export const MAX_ROWS = 5000;

/** A query, and the `subject` that it is about: the same text for as long as one stage is being edited. */
export interface Asked {
  query: PreviewQuery;
  subject: string;
}

export interface Shown extends Results {
  asked: Asked;
  /** Changes when the rows start anew, and not when they are added to. */
  epoch: number;
}

export interface PreviewState {
  outline: (Outline & { asked: Asked }) | null;
  /** The newest results. Where the stage asked for is faulty, they are those of the last good stage before it. */
  latest: Shown | null;
  /** The newest results that were of the stage asked for. */
  good: Shown | null;
  error: Problem | null;
}

export const NOTHING_YET: PreviewState = { outline: null, latest: null, good: null, error: null };

export function receive(state: PreviewState, answer: PreviewAnswer, asked: Asked): PreviewState {
  if (answer.type === "error") return { ...state, error: answer.problem };
  if (answer.type === "outline") return { ...state, outline: { ...answer, asked }, error: null };
  const before = state.latest;
  // A fast stream skips rows between answers. Those from before such a gap are dropped, so that what is shown is whole.
  const follows = !answer.reset && before?.total === answer.total - answer.rows.length;
  const kept = follows ? before.rows : [];
  // Only the outline tells which fields are new.
  const fields = state.outline?.stages[answer.stage - 1]?.fields ?? state.outline?.source.fields ?? answer.fields;
  const rows = answer.rows.length ? kept.concat(answer.rows).slice(-MAX_ROWS) : kept;
  const latest = { ...answer, fields, rows, asked, epoch: (before?.epoch ?? 0) + Number(answer.reset) };
  return { ...state, latest, good: answer.stage === asked.query.stage ? latest : state.good, error: null };
}

/** The results to show. A mistake in a stage leaves its last good results on screen, as `old`. */
export function resultsToShow({ latest, good, error }: PreviewState): { results: Shown | null; old: boolean } {
  if (good && latest && good !== latest && good.asked.subject === latest.asked.subject) {
    return { results: good, old: true };
  }
  return { results: latest, old: latest !== null && error !== null };
}
