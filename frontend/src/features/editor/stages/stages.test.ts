import { expect, test } from "vitest";

import { openDefinition } from "../draft/definition";
import { changesBetween } from "../publish/changes";
import { printSummary, readSummary, summaryRow } from "../widgets/summaries";
import { fixed, withValueCorrected } from "./problems";
import { renameBetween } from "./renaming";

const calculate = (...names: string[]) => ({
  id: "a",
  type: "calculate",
  fields: names.map((name) => ({ name, formula: "1" })),
});
const speed = [{ name: "speed", type: "number" as const }];

test("a suggestion replaces its span, or else the whole setting", () => {
  const problem = { code: "unknown", message: "", suggestion: "speed" };
  const stage = { id: "a", type: "x", by: ["sped"], fields: [{ formula: "'😀' || sped" }] };
  expect(fixed(stage, { ...problem, location: "by[0]" })?.by).toEqual(["speed"]);
  expect(fixed(stage, { ...problem, location: "fields[0].formula", span: [7, 11] })?.fields).toEqual([
    { formula: "'😀' || speed" },
  ]);
});

test("a corrected value changes that text alone", () => {
  const stage = { id: "a", type: "filter", where: `['open'] = "open" or open = 'reopen'` };
  expect(withValueCorrected(stage, "open", "O'pen").where).toBe(`['open'] = 'O''pen' or open = 'reopen'`);
});

test("a rename is told from other edits", () => {
  const select = (as?: string) => ({ id: "a", type: "select", fields: [{ field: "speed", as }] });
  expect(renameBetween(calculate("a", "b"), calculate("a", "c"), speed)).toEqual({ old: "b", new: "c", row: 1 });
  expect(renameBetween(select(), select("pace"), speed)).toMatchObject({ old: "speed", new: "pace" });
  expect(renameBetween(calculate("a", "b"), calculate("b", "a"), speed)).toBeNull();
  expect(renameBetween(calculate("a", "b"), calculate("a"), speed)).toBeNull();
  expect(renameBetween(calculate("speed"), calculate("pace"), speed)).toBeNull();
});

test("simple summaries are read back as they were written", () => {
  for (const formula of ["count(*)", "avg([a]], b])", "quantile(x, 0.95)", "correlation(x, [y z])"]) {
    expect(printSummary(readSummary(formula) ?? { kind: "" })).toBe(formula);
  }
  expect(["max(x) - min(x)", "sum(x * 2)", "sum(1)", ""].map(readSummary)).toEqual([null, null, null, null]);
});

test("a proposed name follows its summary, and a chosen one stays", () => {
  const highest = { kind: "max", field: "x" };
  expect(summaryRow(highest, [{ name: "Highest_X" }], { name: "average_x", formula: "avg(x)" }).name).toBe(
    "highest_x_2",
  );
  expect(summaryRow(highest, [], { name: "Pace", formula: "avg(x)" }).name).toBe("Pace");
});

test("changes are told by stage, and one that is switched off counts as removed", () => {
  const version = (targets: string[], ...stages: object[]) => openDefinition({ source: "s", targets, stages });
  const before = version([], { id: "a", where: "1" }, { id: "b", where: "2" }, { id: "c", where: "3" });
  const after = version(
    ["t"],
    { id: "b", where: "2" },
    { id: "a", where: "9" },
    { id: "c", enabled: false },
    { id: "d", where: "4" },
  );
  const words = (stage: Record<string, unknown>) => String(stage.where);
  expect(changesBetween(before, after, words, words)).toEqual([
    { kind: "Changed", text: "9", was: "1" },
    { kind: "Added", text: "4" },
    { kind: "Removed", text: "3" },
    { kind: "Moved", text: "The stages are in another order" },
    { kind: "Added", text: "Send to t" },
  ]);
});
