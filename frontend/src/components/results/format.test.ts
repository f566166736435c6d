import { expect, test } from "vitest";

import { exactValue, formatSeconds, formatValue, zoneOffset } from "./format";
import type { FieldType } from "./types";

test.each<[FieldType, unknown, string, string]>([
  ["number", 1234.5678, "1,234.57", "1234.5678"],
  ["number", -0.00012345, "-0.000123", "-0.00012345"],
  ["number", 1e21, "1.00e+21", "1e+21"],
  ["integer", 1391456, "1391456", "1391456"],
  ["integer", 2n ** 63n - 1n, "9223372036854775807", "9223372036854775807"],
  ["boolean", false, "false", "false"],
  ["number", null, "", ""],
  ["duration", 3900.5, "1 h 5 min", "3900.5 s"],
  ["list", [2n ** 60n, "a"], '[1152921504606846976,"a"]', '[1152921504606846976,"a"]'],
  ["timestamp", "2015-03-08T07:59:59.999999Z", "2015-03-08 01:59:59.999", "2015-03-08 01:59:59.999999"],
  ["timestamp", "2015-03-08T08:00:00.000Z", "2015-03-08 03:00:00", "2015-03-08 03:00:00"],
])("%s %s", (type, value, read, exact) => {
  expect(formatValue(value, { name: "x", type }, "America/Chicago")).toBe(read);
  expect(exactValue(value, { name: "x", type }, "America/Chicago")).toBe(exact);
});

test("coordinates keep a metre's precision", () => {
  expect(formatValue(30.296957, { name: "pickupLat", type: "number" }, "UTC")).toBe("30.29696");
});

test("lengths of time", () => {
  expect([0, 0.25, 42, 119.7, -90, 86_460].map(formatSeconds)).toEqual([
    "0 s",
    "250 ms",
    "42 s",
    "2 min",
    "-1 min 30 s",
    "1 d",
  ]);
});

test("a zone's offset", () => {
  expect(zoneOffset(Date.parse("2026-01-01T00:00:00.250Z"), "Asia/Kolkata")).toBe(5.5 * 3_600_000);
});
