/** The other items that a stage can bring in. */
import { givesEvents } from "@/lib/api/explore";
import type { Item, Settings } from "@/lib/api/types";
import type { JsonSchema } from "@/lib/jsonSchema";

/** By the widget that names one. */
const FITS: Record<string, (item: Item) => boolean> = {
  reference: (item) => item.kind === "reference",
  stream: givesEvents,
  source: (item) => item.kind === "reference" || givesEvents(item),
};

export const namesItem = (setting: JsonSchema): boolean => (setting["x-widget"] ?? "") in FITS;

export const itemsFor = (widget: string | undefined, items: Item[]): Item[] =>
  items.filter((item) => FITS[widget ?? ""]?.(item));

/** What an exploration can read: never itself. */
export const readableBy = (id: number, catalog: Item[]): Item[] =>
  itemsFor("source", catalog).filter((item) => item.id !== id);

/** The item that a stage's settings name. */
export function otherOf(stage: Settings, schema: JsonSchema, items: Item[]): Item | undefined {
  const [setting = ""] = Object.entries(schema.properties ?? {}).find(([, part]) => namesItem(part)) ?? [];
  return items.find(({ name }) => name === stage[setting]);
}
