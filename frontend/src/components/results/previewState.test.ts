import { expect, test } from "vitest";

import { explainEmpty } from "./explainEmpty";
import { type Asked, MAX_ROWS, NOTHING_YET, receive, resultsToShow } from "./previewState";
import type { PreviewStatus, Results } from "./types";

const asked = (subject: string): Asked => ({
  subject,
  query: { source: "s", stages: [], time_zone: null, stage: 1, history: "all" },
});
const rows = (from: number, to: number) => Array.from({ length: to - from }, (_, index) => ({ n: from + index }));

function results(settings: Partial<Results>, status: Partial<PreviewStatus> = {}) {
  const quiet = {
    state: "live",
    closes_at: null,
    closes_in: null,
    set_aside: 0,
    hint: null,
    ...status,
  } as PreviewStatus;
  const base = { stage: 1, fields: [], rows: [], so_far: [], total: 0, counts: [], histogram: null, status: quiet };
  return { type: "results" as const, reset: true, ...base, ...settings };
}

test("rows are added up to the limit, and never across a gap", () => {
  let state = receive(NOTHING_YET, results({ rows: rows(0, MAX_ROWS), total: MAX_ROWS }), asked("a"));
  state = receive(
    state,
    { ...results({ rows: rows(MAX_ROWS, MAX_ROWS + 2), total: MAX_ROWS + 2 }), reset: false },
    asked("a"),
  );
  expect(state.latest?.rows).toEqual(rows(2, MAX_ROWS + 2));
  state = receive(state, { ...results({ rows: rows(9000, 9003), total: 9003 }), reset: false }, asked("a"));
  expect(state.latest).toMatchObject({ rows: rows(9000, 9003), epoch: 1 });
});

test("a faulty stage keeps its own last results as old, and never another stage's", () => {
  const good = receive(NOTHING_YET, results({ total: 7 }), asked("a"));
  const input = results({ stage: 0, total: 9 });
  expect(resultsToShow(good)).toMatchObject({ results: { total: 7 }, old: false });
  expect(resultsToShow(receive(good, input, asked("a")))).toMatchObject({ results: { total: 7 }, old: true });
  expect(resultsToShow(receive(good, input, asked("b")))).toMatchObject({ results: { total: 9 }, old: false });
});

test.each<[number[], string, Partial<PreviewStatus>, string]>([
  [[0, 0], "filter", { state: "waiting" }, "Nothing is arriving"],
  [[0, 0], "filter", { state: "ended", set_aside: 3 }, "No event could be used"],
  [[900, 0], "filter", {}, "This filter removed all 900 events"],
  [[1, 0], "lookup", {}, "This stage found no match for 1 event"],
  [[900, 0], "summarize", { closes_in: 41.2 }, "The window closes in 42 s"],
  [
    [900, 0],
    "summarize",
    { closes_at: "2026-01-01T10:00:00Z" },
    "The window closes when events pass 2026-01-01 11:00:00",
  ],
])("counts of %j after a %s with %j", (counts, type, status, title) => {
  expect(
    explainEmpty(results({ counts }, status), "s", [{ type, on: type === "lookup" && [] }], "Europe/Paris").title,
  ).toBe(title);
});
