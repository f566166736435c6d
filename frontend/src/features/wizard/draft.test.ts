import { expect, test } from "vitest";
import { changeOf, knownFields, newDraft, stepOf } from "./draft";

const SAMPLE = { fields: [], time_field: "at", time_unit: null, rows: [], problems: [], total: 0, problem_count: 0 };

test("the proposed time field is saved, unless the user chose to have none", () => {
  const draft = newDraft("stream", "buses");
  expect(changeOf(draft, SAMPLE).definition.time_field).toBe("at");
  expect(changeOf({ ...draft, timeChosen: true }, SAMPLE).definition.time_field).toBeUndefined();
  expect(changeOf(newDraft("reference", "routes"), SAMPLE).definition).not.toHaveProperty("time_field");
});

test("an uncorrected shape stays inferred, so that it can still widen", () => {
  expect(changeOf(newDraft("stream", "buses"), SAMPLE).fields).toBeUndefined();
});

test("a field that was added and never named is dropped", () => {
  const speed = { name: "speed", type: "number" };
  const draft = { ...newDraft("shape", "Position"), fields: [speed, { name: " ", type: "text" }] };
  expect(changeOf(draft).definition.fields).toEqual([speed]);
});

test.each([
  ["tags[1]", "name"],
  ["source.speed", "details"],
  ["fields[0].name", "shape"],
  ["revision", undefined],
  [null, undefined],
])("a problem at %s is shown on the step %s", (location, step) => {
  expect(stepOf({ code: "invalid", message: "", location })).toBe(step);
});

test("a sender's own event_time keeps its name in a corrected shape", () => {
  const time = { name: "event_time", type: "timestamp" } as const;
  const { definition } = newDraft("stream", "buses");
  expect(knownFields({ definition, fields: [{ name: "input_event_time", type: "text" }, time] })).toEqual([
    { name: "event_time", type: "text" },
  ]);
  expect(knownFields({ definition: { ...definition, time_field: "Event_Time" }, fields: [time] })).toEqual([time]);
});
