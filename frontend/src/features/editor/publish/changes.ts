/** What differs between two versions of an exploration, in words. */
import { type Definition, type DraftStage, same } from "../draft/definition";

export interface Change {
  kind: "Added" | "Changed" | "Removed" | "Moved";
  text: string;
  /** How a changed stage read before. */
  was?: string;
}

type Sentence = (stage: DraftStage) => string;

export function changesBetween(
  from: Definition,
  to: Definition,
  sentenceFrom: Sentence,
  sentenceTo: Sentence,
): Change[] {
  const changes: Change[] = [];
  const working = ({ stages }: Definition) => stages.filter((stage) => stage.enabled !== false);
  const [before, after] = [working(from), working(to)];
  const twin = (stage: DraftStage, among: DraftStage[]) => among.find(({ id }) => id === stage.id);

  if (from.source !== to.source)
    changes.push({ kind: "Changed", text: `Read ${to.source}`, was: `Read ${from.source}` });
  if (!same(from.time_zone, to.time_zone))
    changes.push({ kind: "Changed", text: `Time zone: ${to.time_zone ?? "the stream's"}` });
  for (const stage of after) {
    const old = twin(stage, before);
    const text = sentenceTo(stage);
    if (!old) changes.push({ kind: "Added", text });
    else if (!same(old, stage))
      changes.push({ kind: "Changed", text, was: sentenceFrom(old) === text ? undefined : sentenceFrom(old) });
  }
  for (const stage of before) if (!twin(stage, after)) changes.push({ kind: "Removed", text: sentenceFrom(stage) });
  const order = (stages: DraftStage[], others: DraftStage[]) =>
    stages.filter((stage) => twin(stage, others)).map(({ id }) => id);
  if (!same(order(before, after), order(after, before)))
    changes.push({ kind: "Moved", text: "The stages are in another order" });
  for (const name of to.targets)
    if (!from.targets.includes(name)) changes.push({ kind: "Added", text: `Send to ${name}` });
  for (const name of from.targets)
    if (!to.targets.includes(name)) changes.push({ kind: "Removed", text: `Send to ${name}` });
  return changes;
}
