import { expect, test } from "vitest";

import type { Field, FieldType } from "@/components/results/types";

import { likelyCondition, likelyKey, likelyLength, likelyNumbers, nextMatch, type Profile } from "./proposals";

const fields = (types: Record<string, FieldType>): Field[] =>
  Object.entries(types).map(([name, type]) => ({ name, type }));
const profile = (facts: Profile["fields"]): Profile => ({ rows: 100, gap: 2, fields: facts });

test("a key is a field whose values come again", () => {
  const input = fields({ payment_id: "integer", shop: "text", holder: "text", status: "text" });
  const seen = profile({ payment_id: { distinct: 100 }, shop: { distinct: 3 }, holder: { distinct: 40 } });
  expect(likelyKey(input, seen)?.name).toBe("holder");
  expect(likelyKey(input)?.name).toBe("payment_id");
  expect(likelyKey(fields({ value: "number" }), seen)).toBeUndefined();
});

test("a quantity comes before a name, a place and a time", () => {
  const input = fields({ van_id: "integer", lat: "number", dep_time: "integer", delay: "integer" });
  expect(likelyNumbers(input).map(({ name }) => name)).toEqual(["delay", "dep_time", "van_id", "lat"]);
});

test("times and thresholds are round, and suit the events", () => {
  const seen = profile({ van: { distinct: 4, gap: 120 }, "CO2 level": { distinct: 90, low: 1.234, high: 5.678 } });
  expect([likelyLength(3, "van", seen), likelyLength(1, undefined, seen)]).toEqual(["10m", "5s"]);
  expect(likelyCondition("high", fields({ "CO2 level": "number" }), seen)).toBe("[CO2 level] >= 5.7");
  expect(likelyCondition("high", fields({ "CO2 level": "number" }))).toBeUndefined();
});

test("fields are matched by name and type, names of things first", () => {
  const ours = fields({ year: "integer", customer_id: "integer", amount: "number", code: "text" });
  const theirs = fields({ year: "integer", ID: "integer", amount: "number", code: "integer" });
  const first = nextMatch(ours, theirs);
  const second = nextMatch(ours, theirs, [first]);
  expect([first, second, nextMatch(ours, theirs, [first, second])]).toEqual([
    { left: "customer_id", right: "ID" },
    { left: "year", right: "year" },
    {},
  ]);
});
