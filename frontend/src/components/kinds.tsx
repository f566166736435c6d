// The kinds of item: their words, their icons and their pages.
import { ThemeIcon } from "@mantine/core";
import {
  IconActivity,
  IconChartDots3,
  IconColumns3,
  IconMap,
  IconPlug,
  IconTable,
  IconTargetArrow,
  type Icon,
} from "@tabler/icons-react";
import type { Item, Kind } from "@/lib/api/types";

export const KINDS: Record<Kind, { title: string; plural: string; about: string; icon: Icon }> = {
  exploration: {
    title: "Exploration",
    plural: "Explorations",
    about: "A live question about a stream",
    icon: IconChartDots3,
  },
  stream: {
    title: "Stream",
    plural: "Streams",
    about: "Events from a file, a feed or a generator",
    icon: IconActivity,
  },
  reference: { title: "Reference", plural: "References", about: "A table to look things up in", icon: IconTable },
  target: { title: "Target", plural: "Targets", about: "Where published results go", icon: IconTargetArrow },
  shape: { title: "Shape", plural: "Shapes", about: "A list of fields and their types", icon: IconColumns3 },
  map: { title: "Map", plural: "Maps", about: "A set of fences", icon: IconMap },
  connection: { title: "Connection", plural: "Connections", about: "How to reach an outside system", icon: IconPlug },
};

/** The kinds that the pages can make, in the order of the "New" menu. */
export const CREATABLE: Kind[] = ["exploration", "stream", "reference", "target", "shape"];

export const HAS_HEALTH: Kind[] = ["stream", "exploration", "target"];

export function itemPath({ id, kind }: Pick<Item, "id" | "kind">): string {
  return kind === "exploration" ? `/explorations/${id}` : `/items/${id}`;
}

export function KindIcon({ kind, size = 32 }: { kind: Kind; size?: number }) {
  const Glyph = KINDS[kind].icon;
  return (
    <ThemeIcon size={size} variant="light" color={kind === "exploration" ? undefined : "gray"} aria-hidden>
      <Glyph size={size * 0.56} stroke={1.75} />
    </ThemeIcon>
  );
}
