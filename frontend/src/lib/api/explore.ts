// Starts an exploration of a stream, or of another exploration's results.
import { freeName, saveItem } from "./items";
import type { Item } from "./types";

export async function explore(source: Pick<Item, "name">): Promise<Item> {
  const name = await freeName(`${source.name.slice(0, 180)} exploration`);
  return saveItem({ definition: { kind: "exploration", name, source: source.name, stages: [] } });
}
