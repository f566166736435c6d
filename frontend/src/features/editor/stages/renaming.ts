/** Carries a field's new name through to the stages and charts that read it. */
import type { ChartSettings } from "@/components/charts/settings";
import { type Field, findField } from "@/components/results/types";
import { api } from "@/lib/api/client";

import { type Definition, type DraftStage, same } from "../draft/definition";
import type { Draft } from "../draft/Draft";

export interface Rename {
  old: string;
  new: string;
  /** The row of the stage's `fields` that writes it. */
  row: number;
}

type Written = { name?: string; as?: string; field?: string };

const rowsOf = (stage: DraftStage): Written[] =>
  (Array.isArray(stage.rules) ? stage.rules : [stage]).flatMap((part) => [part.set ?? part.fields ?? []].flat());

const namesOf = (stage: DraftStage): string[] => rowsOf(stage).map((row) => row.name ?? row.as ?? row.field ?? "");

/** The one field that an edit gave another name, if it did. `passed` are the input's fields that the stage passes on. */
export function renameBetween(before: DraftStage, after: DraftStage, passed: Field[]): Rename | null {
  const [was, is] = [namesOf(before), namesOf(after)];
  const rows = was.flatMap((name, row) => (name === is[row] ? [] : [row]));
  const [row = 0] = rows;
  const [old, next] = [was[row], is[row]];
  if (was.length !== is.length || rows.length !== 1 || !old || !next || is.includes(old) || was.includes(next))
    return null;
  // Writing to a field that comes in, or ceasing to, leaves that field in place for those who read it.
  const overwrites = rowsOf(after)[row]?.field === undefined && [old, next].some((name) => findField(passed, name));
  return overwrites ? null : { old, new: next, row };
}

function renamedChart(chart: ChartSettings, rename: Rename): ChartSettings {
  const name = (each: string) => (each === rename.old ? rename.new : each);
  return { ...chart, x: name(chart.x), y: chart.y.map(name), split: chart.split && name(chart.split) };
}

/** Follows the edit at `place` that renamed a field in the stage `id`; the two are undone together. */
export async function carryRename(draft: Draft, id: string, rename: Rename, place: string): Promise<void> {
  const { stages } = draft.definition;
  const index = stages.findIndex((stage) => stage.id === id);
  const own = stages[index];
  if (!own) return;
  // A calculation's later rows read its earlier ones, so they go first, as if they were a stage.
  const rows = own.type === "calculate" ? rowsOf(own) : [];
  const tail = rows.length > rename.row + 1 ? [{ ...own, fields: rows.slice(rename.row + 1) }] : [];
  const readers = [...tail, ...stages.slice(index + 1)];
  const body = { stages: readers, start: 0, old: rename.old, new: rename.new };
  const answer = readers.length ? await api.post<{ stages: DraftStage[] }>("explorations/rename-field/", body) : body;

  function rewritten(stage: DraftStage): DraftStage {
    const next = answer.stages.find((each) => each.id === stage.id);
    if (!next || !stages.some((asked) => same(asked, stage))) return stage;
    return stage.id === id ? { ...stage, fields: [...rows.slice(0, rename.row + 1), ...rowsOf(next)] } : next;
  }
  const affected = new Set(stages.slice(index).map((stage) => stage.id));
  draft.edit((definition): Definition => {
    const charts = Object.entries(definition.view?.charts ?? {}).map(([key, chart]) => [
      key,
      affected.has(key) ? renamedChart(chart, rename) : chart,
    ]);
    const view = charts.length ? { ...definition.view, charts: Object.fromEntries(charts) } : definition.view;
    return { ...definition, stages: definition.stages.map(rewritten), view };
  }, place);
}
