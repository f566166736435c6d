import { expect, test } from "vitest";

import type { Condition } from "@/components/results/types";

import { openFunction } from "../formula/language";
import { filtersFor } from "../results/stagesFor";
import { EMPTY_ROW, readLiteral } from "./comparisons";
import { printCondition } from "./print";

const over = (value?: number): Condition => ({ field: "a", op: ">", values: [value] });

test.each<[Condition, string]>([
  [{ field: "Order [net]", op: "=", values: ["it's"] }, "[Order [net]]] = 'it''s'"],
  [{ field: "END", op: "not in", values: [1, 2n ** 60n] }, "[END] not in (1, 1152921504606846976)"],
  [{ field: "a.b", op: "not contains", values: ["x"] }, "not contains([a.b], 'x')"],
  [{ field: "a", op: "between", values: [-1, 2] }, "a between -1 and 2"],
  [{ field: "a", op: "between", values: [undefined, 2] }, ""],
  [{ field: "a", op: "is null", values: [] }, "a is null"],
  [{ all: [over(1), { any: [over(2), over(3)] }] }, "a > 1 and (a > 2 or a > 3)"],
  [{ all: [EMPTY_ROW, { any: [over(2), over(), over(3)] }] }, "a > 2 or a > 3"],
  [{ all: [over(1), { any: [{ formula: "=b OR c" }] }] }, "a > 1 and (b OR c)"],
])("condition %#", (condition, text) => expect(printCondition(condition)).toBe(text));

test("only a number is read as a number", () => {
  const read = ["12.", " -3 ", "9007199254740993", "1,5", " "].map((text) => readLiteral(text, "number"));
  expect(read).toEqual([12, -3, 9007199254740993n, null, null]);
});

test("a cell's time is written as local, unless the clocks change near it", () => {
  const where = (time: string) => filtersFor({ name: "t", type: "timestamp" }, time, "Europe/Paris")[0]?.stage.where;
  expect(where("2026-07-01T10:00:00.000001Z")).toBe("t = '2026-07-01 12:00:00.000001'");
  expect(where("2026-10-25T01:30:00Z")).toBe("t = '2026-10-25T01:30:00Z'");
});

test("the function at the cursor is found past texts, brackets and closed calls", () => {
  expect(["ROUND((abs(x) + len(')') + [f(]", "round(x) + ("].map(openFunction)).toEqual(["round", undefined]);
});
