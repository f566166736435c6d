// Starts an exploration of a stream, or of another exploration's results.
import { freeName, saveItem } from "./items";
import type { Item } from "./types";

/** A stream, or an exploration that is running. */
export const givesEvents = (item: Item): boolean =>
  item.kind === "stream" || (item.kind === "exploration" && item.published_version !== null);

export async function explore(source: Pick<Item, "name">, about = "exploration"): Promise<Item> {
  const name = await freeName(`${source.name.slice(0, 160)} ${about}`);
  return saveItem({ definition: { kind: "exploration", name, source: source.name, stages: [] } });
}
