// What a wizard has gathered so far, and the item that it would save.
import type { ItemChange } from "@/lib/api/items";
import type { Definition, Field, Item, Kind, Problem, Sample, Settings } from "@/lib/api/types";
import { isWithin } from "@/lib/jsonSchema";
import { csvFileName } from "@/lib/names";
import { browserZone } from "@/lib/time";

export interface Draft {
  definition: Definition;
  /** The fields as the user has written or corrected them. Null leaves them to the named shape, or to the data. */
  fields: Field[] | null;
  /** Until the user has chosen a time field, the one that the data suggests is used. */
  timeChosen: boolean;
  /** An example of a REST stream's events. */
  pasted: string;
}

export interface StepProps {
  draft: Draft;
  update: (part: Partial<Draft>) => void;
  /** Changes settings of the definition. */
  define: (settings: Settings) => void;
  problem: Problem | null;
}

export type Step = "name" | "details" | "shape";

/** The setting that holds a kind's connector. */
export function connectorKey(kind: Kind): "source" | "sink" {
  return kind === "target" ? "sink" : "source";
}

export function connectorOf(definition: Definition): Settings {
  const connector = definition[connectorKey(definition.kind)];
  return typeof connector === "object" ? { ...connector } : {};
}

export function stepsOf(kind: Kind): Step[] {
  if (kind === "shape") return ["name", "shape"];
  return ["stream", "reference", "target"].includes(kind) ? ["name", "details", "shape"] : ["name"];
}

/** The step that has the setting at fault, if the problem names one. */
export function stepOf({ location }: Problem): Step | undefined {
  if (!location || location === "revision") return undefined;
  if (["name", "description", "tags"].some((path) => isWithin(location, path))) return "name";
  return isWithin(location, "source") || isWithin(location, "sink") ? "details" : "shape";
}

export function newDraft(kind: Kind, name = "", type = "file"): Draft {
  const reads = { source: { type }, time_zone: browserZone() };
  const own = { stream: reads, reference: reads, target: { sink: { type: "csv" } } }[kind as string];
  const fields: Field[] | null = kind === "shape" ? [{ name: "", type: "text" }] : null;
  return { definition: { kind, name, ...own }, fields, timeChosen: false, pasted: "" };
}

export function draftOf({ kind, definition, fields }: Item): Draft {
  return { definition, fields: kind === "shape" ? fields : null, timeChosen: true, pasted: "" };
}

/** A target's file is named after it, until the user names it. */
export function withFileName(definition: Definition): Definition {
  const sink = connectorOf(definition);
  if (sink.type !== "csv" || sink.file_name) return definition;
  return { ...definition, sink: { ...sink, file_name: csvFileName(definition.name) } };
}

export function timeFieldOf({ definition, timeChosen }: Draft, sample?: Sample): string | undefined {
  return (timeChosen ? (definition.time_field as string | undefined) : sample?.time_field) ?? undefined;
}

/** The server proposes a time field only while it infers the shape, so a proposal is kept once the shape is set. */
export function keepingTimeField(draft: Draft, sample?: Sample): Draft {
  if (draft.timeChosen || !sample?.time_field || !(draft.fields || draft.definition.shape)) return draft;
  return { ...draft, timeChosen: true, definition: { ...draft.definition, time_field: sample.time_field } };
}

/** Fields with no name are rows that the user added and never filled in. */
export function namedFields({ fields }: Draft): Field[] | undefined {
  const named = fields?.filter((field) => field.name.trim());
  return named?.length ? named : undefined;
}

/** Whole numbers that were `detected` go on widening to fractions, until the user sets their type. */
export function corrected({ definition, fields }: Draft, changed: Field[], detected: Field[]): Partial<Draft> {
  const integers = (all: Field[]) => all.filter(({ type }) => type === "integer").map(({ name }) => name);
  const before = new Set(fields || definition.shape ? (definition.widen as string[] | undefined) : integers(detected));
  const widen = integers(changed).filter((name) => before.has(name));
  return { fields: changed, definition: { ...definition, widen: widen.length ? widen : undefined } };
}

/** The fields that a saved item has taken from its data, by the names that the data gives them. */
export function knownFields(item: Pick<Item, "definition" | "fields"> | undefined): Field[] {
  const fields = item?.fields ?? [];
  const timeField = item?.definition.time_field as string | undefined;
  if (item?.definition.kind !== "stream" || timeField?.toLowerCase() === "event_time") return fields;
  const sent = fields.filter(({ name }) => name !== "event_time");
  return sent.map((field) =>
    field.name.toLowerCase() === "input_event_time" ? { ...field, name: "event_time" } : field,
  );
}

export function changeOf(draft: Draft, sample?: Sample): ItemChange {
  const definition = withFileName(draft.definition);
  if (definition.kind === "shape") return { definition: { ...definition, fields: namedFields(draft) ?? [] } };
  if (connectorOf(definition).type === "generator") {
    return { definition: { ...definition, shape: undefined, time_field: undefined } };
  }
  const time = definition.kind === "stream" && { time_field: timeFieldOf(draft, sample) };
  return {
    definition: { ...definition, ...time },
    fields: namedFields(draft),
    sample: draft.pasted.trim() || undefined,
  };
}
