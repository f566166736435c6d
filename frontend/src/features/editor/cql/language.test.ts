import { CompletionContext } from "@codemirror/autocomplete";
import { EditorState } from "@codemirror/state";
import { expect, test } from "vitest";

import { complete, type Table } from "./language";

const TABLES: Table[] = [
  { name: "input", kind: "", fields: [{ name: "speed", type: "number" }] },
  { name: "Bus stops", kind: "reference", fields: [{ name: "order", type: "integer" }] },
];

/** What is offered at the `|`. */
function offered(text: string) {
  const context = new CompletionContext(EditorState.create({ doc: text.replace("|", "") }), text.indexOf("|"), false);
  return complete(context, TABLES, [])?.options.map(({ apply, label }) => apply ?? label);
}

test("tables follow FROM, and a table's own fields follow its alias", () => {
  expect(offered("select * from |")).toEqual(["input", "[Bus stops]"]);
  expect(offered("select s.| from input [Range 5] as i, [bus stops] s")).toEqual(["[order]"]);
  expect(offered("select i.s| from input [Range 5] as i, [bus stops] s")).toEqual(["speed"]);
});

test("a bracket opens a name or a window, and texts and comments are left alone", () => {
  expect(offered("select * from input [R|")).toEqual(expect.arrayContaining(["speed", "[Range "]));
  expect(offered("select sp| from input")).toEqual(expect.arrayContaining(["speed", "GROUP BY"]));
  expect(["select 'sp|'", "-- from |", "/* sp| */"].map(offered)).toEqual([undefined, undefined, undefined]);
});
