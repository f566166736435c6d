import { afterEach, beforeEach, expect, test, vi } from "vitest";

import { closeDefinition, type Definition, openDefinition, typedPlace } from "./definition";
import { Draft, type DraftStorage, type Saved, type Unsaved } from "./Draft";

const RAW = { kind: "exploration", name: "x", source: "s", stages: [{ type: "filter", where: "a" }], targets: [] };
const where = (text: string) => (now: Definition) => ({
  ...now,
  stages: [{ id: "stage-1", type: "filter", where: text }],
});

function setUp() {
  const world = {
    saved: { definition: openDefinition(RAW), revision: 1 } as Saved,
    unsaved: null as Unsaved | null,
    up: true,
  };
  const storage: DraftStorage = {
    async save({ definition, revision }) {
      await new Promise((resolve) => setTimeout(resolve, 100));
      if (!world.up) throw new Error("unreachable");
      if (revision !== world.saved.revision) return { theirs: world.saved };
      if (definition.targets.includes("gone")) return { refused: "There is no target." };
      world.saved = { definition, revision: revision + 1 };
      return { revision: revision + 1 };
    },
    readUnsaved: () => world.unsaved,
    writeUnsaved: (unsaved) => (world.unsaved = unsaved),
  };
  const other = (change: (now: Definition) => Definition) =>
    (world.saved = { definition: change(world.saved.definition), revision: world.saved.revision + 1 });
  const open = () => new Draft(world.saved, storage);
  return { world, other, open, draft: open() };
}

const pass = (ms = 1000) => vi.advanceTimersByTimeAsync(ms);
beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test("typing in one place is one step, until a pause", async () => {
  const { draft } = setUp();
  for (const text of ["ab", "abc"]) draft.edit(where(text), "where");
  await pass(2000);
  draft.edit(where("abcd"), "where");
  draft.undo();
  expect(draft.definition.stages[0]?.where).toBe("abc");
  draft.undo();
  expect(draft.definition.stages[0]?.where).toBe("a");
  draft.redo();
  expect(draft.definition.stages[0]?.where).toBe("abc");
});

test("an edit made while a save is on its way is saved too", async () => {
  const { draft, world } = setUp();
  draft.edit(where("b"));
  await pass(550);
  draft.edit(where("c"));
  await pass();
  expect(world).toMatchObject({ saved: { definition: draft.definition, revision: 3 }, unsaved: null });
});

test("edits that could not be saved are saved on the next visit", async () => {
  const { draft, world, open } = setUp();
  world.up = false;
  draft.edit(where("b"));
  await pass();
  expect(draft.state.failure).toContain("cannot be reached");
  draft.setOpen(false);
  await pass();
  world.up = true;
  await pass(10_000);
  expect(world.saved.revision).toBe(1);
  open().setOpen(true);
  await pass();
  expect(world.saved.definition.stages[0]?.where).toBe("b");
});

test("a refusal stands until the edit is undone", async () => {
  const { draft } = setUp();
  draft.edit((now) => ({ ...now, targets: ["gone"] }));
  await expect(Promise.all([draft.mustBeSaved(), pass()])).rejects.toThrow("There is no target.");
  draft.undo();
  await pass();
  expect(draft.state.failure).toBeNull();
});

test("changes to different parts are merged, and undo does not take back the other's", async () => {
  const { draft, world, other } = setUp();
  other((now) => ({ ...now, targets: ["t"] }));
  draft.edit(where("b"));
  await pass();
  expect(world.saved.definition).toMatchObject({ targets: ["t"], stages: [{ where: "b" }] });
  draft.undo();
  expect(draft.definition.targets).toEqual(["t"]);
});

test("changes to the same part overwrite nothing until they are settled", async () => {
  const { draft, world, other } = setUp();
  draft.edit(where("mine"));
  draft.notice(other(where("theirs")));
  await pass();
  expect([draft.definition, world.saved.definition].map(({ stages }) => stages[0]?.where)).toEqual(["mine", "theirs"]);
  expect(draft.state.theirs).toBe(world.saved);
  draft.rebase(world.saved, draft.definition);
  await pass();
  expect(world.saved.definition.stages[0]?.where).toBe("mine");
});

test("stages get ids of their own, and opening a draft does not change it", () => {
  expect(closeDefinition(openDefinition(RAW))).toEqual(RAW);
  const twins = openDefinition({ ...RAW, stages: [{ id: 1 }, { id: "1" }, { id: "source" }] });
  expect(twins.stages.map(({ id }) => id)).toEqual(["1", "1+", "source+"]);
});

test("only a change to one text or number counts as typing", () => {
  const stage = { id: "a", type: "calculate", fields: [{ name: "x", formula: "1" }] };
  expect(typedPlace(stage, { ...stage, fields: [{ name: "x", formula: "12" }] })).toBe("a.fields.0.formula");
  expect(typedPlace(stage, { ...stage, fields: [{ name: "y", formula: "12" }] })).toBeUndefined();
  expect(typedPlace(stage, { ...stage, fields: [] })).toBeUndefined();
});
