/** An exploration as it is saved, and the ways in which two versions of it are compared. */
import type { ChartSettings } from "@/components/charts/settings";
import type { Stage } from "@/components/results/types";

export type DraftStage = Stage & { id: string };

export interface Definition {
  kind: "exploration";
  name: string;
  description?: string;
  tags?: string[];
  source: string;
  stages: DraftStage[];
  targets: string[];
  time_zone?: string | null;
  /** `charts` is by stage id. */
  view?: { charts?: Record<string, ChartSettings> } | null;
}

export const SOURCE_ID = "source";

const idAt = (index: number) => `stage-${index + 1}`;

export function newStageId(): string {
  return crypto.getRandomValues(new Uint32Array(1)).join("");
}

/** A saved definition, with an id of its own on each stage. Stages written outside the editor may have none. */
export function openDefinition(saved: unknown): Definition {
  const definition = saved as Omit<Definition, "stages" | "targets"> & { stages?: Stage[]; targets?: string[] };
  const taken = new Set([SOURCE_ID]);
  const stages = (definition.stages ?? []).map((stage, index) => {
    let id = String(stage.id ?? idAt(index));
    while (taken.has(id)) id += "+";
    taken.add(id);
    return { ...stage, id };
  });
  return { ...definition, stages, targets: definition.targets ?? [] };
}

/** The reverse: ids that only repeat the stages' places are left out, so that opening a draft does not change it. */
export function closeDefinition(definition: Definition): Omit<Definition, "stages"> & { stages: Stage[] } {
  if (definition.stages.some(({ id }, index) => id !== idAt(index))) return definition;
  return { ...definition, stages: definition.stages.map(({ id, ...settings }) => settings) };
}

/** Equality of JSON values, in which an absent setting equals null. */
export function same(one: unknown, other: unknown): boolean {
  if ((one ?? null) === (other ?? null)) return true;
  if (!one || !other || typeof one !== "object" || typeof other !== "object") return false;
  if (Array.isArray(one) !== Array.isArray(other)) return false;
  const [left, right] = [one as Record<string, unknown>, other as Record<string, unknown>];
  return Object.keys({ ...left, ...right }).every((key) => same(left[key], right[key]));
}

/** Both people's changes to `base`, or null if they changed the same part in different ways. */
export function merge(base: Definition, mine: Definition, theirs: Definition): Definition | null {
  const parts = Object.keys({ ...base, ...mine }) as (keyof Definition)[];
  const changed = parts.filter((part) => !same(base[part], mine[part]));
  if (changed.some((part) => !same(base[part], theirs[part]) && !same(mine[part], theirs[part]))) return null;
  return { ...theirs, ...Object.fromEntries(changed.map((part) => [part, mine[part]])) };
}

export function withStage(definition: Definition, stage: DraftStage): Definition {
  return { ...definition, stages: definition.stages.map((old) => (old.id === stage.id ? stage : old)) };
}

/** `stage` put after the first `count` stages. */
export function withStageAfter(definition: Definition, count: number, stage: DraftStage): Definition {
  return { ...definition, stages: [...definition.stages.slice(0, count), stage, ...definition.stages.slice(count)] };
}

function differences(one: unknown, other: unknown, path: string): (string | undefined)[] {
  if (same(one, other)) return [];
  const containers = [one, other].filter((each) => each && typeof each === "object") as Record<string, unknown>[];
  const [left, right] = containers;
  if (!left || !right) return [containers.length ? undefined : path];
  if (Array.isArray(left) && left.length !== right.length) return [undefined];
  return Object.keys({ ...left, ...right }).flatMap((key) => differences(left[key], right[key], `${path}.${key}`));
}

/** The one text or number that an edit changed, as typing does. Undefined for any larger edit. */
export function typedPlace(before: DraftStage, after: DraftStage): string | undefined {
  const places = differences(before, after, before.id);
  return places.length === 1 ? places[0] : undefined;
}
