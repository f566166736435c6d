/** Matches the server's answers to the stages as they are now, which may have been edited or moved since. */
import type { Field } from "@/components/results/types";
import type { Preview } from "@/components/results/usePreview";
import type { Declarations, Declared } from "@/lib/api/types";

import type { Known } from "../context";
import { type DraftStage, same } from "../draft/definition";

type Answers = Pick<Preview, "outline" | "latest">;

export const declarationOf = ({ stages }: Declarations, stage?: { type: string }): Declared | undefined =>
  stages.find(({ type }) => type === stage?.type);

/** The fields after the first `count` stages. */
export function fieldsAfter(count: number, stages: DraftStage[], outline: Answers["outline"]): Field[] {
  if (!outline) return [];
  const asked = outline.asked.query.stages;
  const fields = stages
    .slice(0, count)
    .map((stage) => outline.stages[asked.findIndex(({ id }) => id === stage.id)]?.fields);
  return fields.findLast(Boolean) ?? outline.source.fields;
}

export function knownOf(stages: DraftStage[], { outline, latest }: Answers): Known[] {
  return stages.map((stage, index) => {
    const outlined = outline?.asked.query.stages.findIndex(({ id }) => id === stage.id) ?? -1;
    const counted = latest?.asked.query.stages.findIndex(({ id }) => id === stage.id) ?? -1;
    return {
      outline: outline?.stages[outlined],
      current: same(outline?.asked.query.stages[outlined], stage),
      input: fieldsAfter(index, stages, outline),
      count: counted < 0 ? null : (latest?.counts[counted + 1] ?? null),
    };
  });
}
