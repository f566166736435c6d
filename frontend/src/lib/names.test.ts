import { expect, test } from "vitest";
import { csvFileName, nameOfFile, unusedName } from "./names";

test("a taken name is numbered", () => {
  expect(unusedName("buses", [{ name: "vans" }])).toBe("buses");
  expect(unusedName("buses", [{ name: "buses" }, { name: "buses 2" }])).toBe("buses 3");
});

test.each([
  ["2015-03-08.csv", "2015-03-08"],
  ["sales.north.CSV", "sales.north"],
  ["v1.2", "v1.2"],
  [".csv", ".csv"],
])("the file %s names the stream %s", (file, name) => {
  expect(nameOfFile(file)).toBe(name);
});

test.each([
  ["Speed > 60 / hour?", "speed-60-hour.csv"],
  ["Größe", "größe.csv"],
  ["../", "results.csv"],
])("the target %s writes %s", (name, file) => {
  expect(csvFileName(name)).toBe(file);
});
