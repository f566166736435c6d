/** What the controls of one stage's form know about their surroundings. */
import { createContext, use } from "react";

import type { Field, Group, SeenValue } from "@/components/results/types";
import type { FunctionHelp, Item } from "@/lib/api/types";

import type { DraftStage } from "../draft/definition";
import type { Trial, Tried } from "../formula/Sample";

export interface StageScope {
  stage: DraftStage;
  /** The fields that come into the stage. */
  input: Field[];
  /** Those, and the ones that the stage itself has added. */
  visible: Field[];
  /** The stage's conditions as rows, by path; null while the server has not read the latest edit. */
  conditions: Record<string, Group> | null;
  /** The field that an empty condition starts with. */
  firstField: string | null;
  values: (field: string, q: string) => Promise<SeenValue[]>;
  /** Tries a formula on the events that come into the stage. Null if it is faulty. */
  sample: (trial: Trial) => Promise<Tried | null>;
  functions: FunctionHelp[];
  /** The streams, explorations and references that the stage can bring in. */
  items: Item[];
  /** The one of them that it names. */
  other: Item | undefined;
  /** The fields of a joined pair. */
  joined: Field[] | null;
  /** In a condition on the later of two events, what the names of the earlier one's fields start with. */
  earlier?: string;
  readOnly: boolean;
}

export const StageContext = createContext<StageScope | null>(null);

export function useStageScope(): StageScope {
  const scope = use(StageContext);
  if (!scope) throw new Error("A stage's control was drawn outside its form.");
  return scope;
}
