/** Adds a stage of a type, filled in to suit the events that will go into it. */
import type { Declared } from "@/lib/api/types";

import { useEditor } from "../context";
import { newStage } from "./defaults";
import { fieldsAfter } from "./known";
import { readableBy } from "./others";
import type { Profile } from "./proposals";

/** A preview that is still reading its history is not waited for longer than this. */
const PATIENCE_MS = 3000;

export function useNewStage(after: number) {
  const { item, definition, catalog, preview, addStage } = useEditor();

  async function profile(): Promise<Profile | undefined> {
    const stage = Math.min(after, preview.latest?.counts.findLastIndex((count) => count !== null) ?? after);
    const answer = await Promise.race([
      preview.inquire<{ profile: Profile | null }>({ type: "profile", stage }),
      new Promise<null>((resolve) => setTimeout(resolve, PATIENCE_MS, null)),
    ]);
    return answer?.profile ?? undefined;
  }

  function add(declared: Declared, profile?: Profile) {
    const input = fieldsAfter(after, definition.stages, preview.outline);
    const items = readableBy(item.id, catalog).filter(({ name }) => name !== definition.source);
    addStage(after, newStage(declared, { input, items, profile, status: preview.latest?.status }));
  }
  return { profile, add };
}
