import { expect, test } from "vitest";
import { blank, isWithin, resolve, variants, type JsonSchema } from "./jsonSchema";

const STAGE: JsonSchema = {
  $defs: {
    Tumbling: { properties: { type: { const: "tumbling" }, size: { type: "string" } }, required: ["size"] },
    Running: { properties: { type: { const: "running" } } },
    Named: { title: "Named", properties: { name: { type: "string" } }, required: ["name"] },
  },
  properties: {
    type: { const: "summarize" },
    window: { oneOf: [{ $ref: "#/$defs/Tumbling" }, { $ref: "#/$defs/Running" }] },
    fields: { type: "array", items: { $ref: "#/$defs/Named", title: "Summary" } },
    forget: { title: "Forget", anyOf: [{ type: "string", "x-widget": "duration" }, { type: "null" }] },
  },
  required: ["window", "fields"],
};
const { window, fields, forget } = resolve(STAGE).properties!;

test("an optional setting keeps its widget and its title", () => {
  expect(forget).toEqual({ type: "string", "x-widget": "duration", title: "Forget" });
});

test("a reference is filled in, under what is said beside it", () => {
  expect(fields.items).toMatchObject({ title: "Summary", required: ["name"] });
});

test("a union's members are found by their type", () => {
  expect([...variants(window).keys()]).toEqual(["tumbling", "running"]);
  expect(variants(forget).size).toBe(0);
});

test("a new form has its tags and a first row", () => {
  expect(blank(resolve(STAGE))).toEqual({ type: "summarize", window: { type: "tumbling" }, fields: [{}] });
});

test.each([
  ["fields", true],
  ["fields[0].name", true],
  ["fields.name", true],
  ["fields_seen", false],
  [null, false],
])("%s lies within fields: %s", (location, expected) => {
  expect(isWithin(location, "fields")).toBe(expected);
});
