import { expect, test } from "vitest";

import type { Field } from "../results/types";
import { chartFor, suggestChart, withFewMarked } from "./settings";

const fields = (text: string) =>
  `${text} event_time:timestamp`.split(" ").map((each) => {
    const [name, type] = each.split(":");
    return { name, type } as Field;
  });

test.each([
  ["vehicle_id:integer speed:number", { type: "line", x: "event_time", y: ["speed"], split: null }],
  [
    "route:integer window_start:timestamp n:integer mean:number",
    { type: "line", x: "window_start", y: ["mean"], split: "route" },
  ],
  ["speed:number latitude:number longitude:number", { type: "scatter", x: "longitude", y: ["latitude"] }],
  ["status:text", { type: "bar", x: "status", y: [] }],
])("%s", (text, chart) => expect(suggestChart(fields(text))).toMatchObject(chart));

test("a text with few values gets a colour for each, and one with many does not", () => {
  const rows = Array.from({ length: 40 }, (_, index) => ({ order: `o${index}`, shop: `s${index % 3}` }));
  expect(suggestChart(withFewMarked(fields("order:text shop:text amount:number"), rows)).split).toBe("shop");
});

test("a saved chart lasts as long as its fields", () => {
  const saved = { ...suggestChart(fields("shop:text amount:number"), "pie"), combine: "highest" as const };
  expect(chartFor(fields("shop:text amount:number"), saved)).toEqual(saved);
  expect(chartFor(fields("town:text"), saved)).toMatchObject({ type: "pie", x: "town", y: [] });
});
