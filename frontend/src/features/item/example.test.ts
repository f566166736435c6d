import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { curlCommand, exampleEvent } from "./example";

const NOW = new Date("2026-01-01T09:30:00.250Z");

test("the example fits the fields, and is stamped now", () => {
  const fields = [
    { name: "at", type: "integer" },
    { name: "open", type: "boolean" },
    { name: "event_time", type: "timestamp" },
  ];
  expect(JSON.parse(exampleEvent(fields, "at", NOW))).toEqual({ at: 1767259800, open: true });
  expect(JSON.parse(exampleEvent(null, "at", NOW)).at).toBe("2026-01-01T09:30:00Z");
});

test("a field's name stays text in the shell", () => {
  const event = exampleEvent([{ name: "it's $(echo x) `echo y`", type: "text" }], undefined, NOW);
  const printArguments = `curl() { printf '%s\\n' "$@"; }; ${curlCommand("ADDRESS", event)}`;
  expect(execFileSync("sh", ["-c", printArguments], { encoding: "utf8" }).trim().split("\n").at(-1)).toBe(event);
});
