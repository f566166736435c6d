/** What every part of the editor shares: the draft, its preview and what is selected. */
import { createContext, use } from "react";

import type { Field, Stage, StageOutline } from "@/components/results/types";
import type { Preview } from "@/components/results/usePreview";
import type { Declarations, Item } from "@/lib/api/types";

import type { Definition } from "./draft/definition";
import type { Draft } from "./draft/Draft";

export type View = "table" | "chart" | "published";

/** What the server last said of a stage. */
export interface Known {
  outline: StageOutline | undefined;
  /** The outline is of the stage as it is now. */
  current: boolean;
  /** Where an earlier stage is faulty, the last fields that are known. */
  input: Field[];
  count: number | null;
}

export interface Editor {
  item: Item;
  draft: Draft;
  definition: Definition;
  /** The streams, explorations, references and targets. */
  catalog: Item[];
  source: Item | undefined;
  declarations: Declarations;
  readOnly: boolean;
  preview: Preview;
  timeZone: string;
  /** One for each stage. */
  known: Known[];
  /** 0 is the source, and 1 the first stage. */
  selected: number;
  view: View;
  history: string;
  show: (change: { stage?: number; view?: View; history?: string }) => void;
  /** Puts a stage after the first `count`, selects it and gives its id. */
  addStage: (count: number, stage: Stage, firstField?: string) => string;
  /** The field that the conditions of the stage last added start with. */
  seed: { id: string; field: string } | null;
}

export const EditorContext = createContext<Editor | null>(null);

export function useEditor(): Editor {
  const editor = use(EditorContext);
  if (!editor) throw new Error("A part of the editor was drawn outside it.");
  return editor;
}
