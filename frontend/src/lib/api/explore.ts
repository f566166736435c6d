// Starts an exploration of a stream, or of another exploration's results.
import { unusedName } from "../names";
import { fetchAll, saveItem } from "./items";
import type { Item } from "./types";

export async function explore(source: Pick<Item, "name">): Promise<Item> {
  const proposed = `${source.name.slice(0, 180)} exploration`;
  const name = unusedName(proposed, await fetchAll<Item>("items/", { q: proposed }));
  return saveItem({ definition: { kind: "exploration", name, source: source.name, stages: [] } });
}
