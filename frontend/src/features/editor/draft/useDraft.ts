/** Ties a draft to the server and to the browser's storage. */
import { useEffect, useState, useSyncExternalStore } from "react";

import { api, ApiError } from "@/lib/api/client";
import { queryClient } from "@/lib/api/queryClient";
import { useUser } from "@/lib/api/session";
import type { Item } from "@/lib/api/types";

import { closeDefinition, openDefinition } from "./definition";
import { Draft, type DraftStorage, type Saved, type Unsaved } from "./Draft";

export const savedOf = (item: Item): Saved => ({
  definition: openDefinition(item.definition),
  revision: item.revision,
});

function storageFor(item: Item, userId: number | undefined): DraftStorage {
  const path = `items/${item.id}/`;
  const key = `osa.unsaved.${userId}.${item.id}.${item.created_at}`;
  // Another tab may have left edits under the same key; this one clears only what it read or wrote.
  let own = localStorage.getItem(key);
  return {
    async save({ definition, revision }) {
      const saved = { definition: closeDefinition(definition), revision };
      try {
        const answer = await api.put<Item>(path, saved, { keepalive: document.hidden });
        queryClient.setQueryData(["item", item.id], answer);
        return { revision: answer.revision };
      } catch (error) {
        if (!(error instanceof ApiError) || !error.status || error.status >= 500) throw error;
        return error.problem.code === "conflict"
          ? { theirs: savedOf(await api.get(path)) }
          : { refused: error.message };
      }
    },
    readUnsaved: () => JSON.parse(own ?? "null") as Unsaved | null,
    writeUnsaved(unsaved) {
      if (unsaved) localStorage.setItem(key, (own = JSON.stringify(unsaved)));
      else if (localStorage.getItem(key) === own) localStorage.removeItem(key);
    },
  };
}

export function useDraft(item: Item): Draft {
  const userId = useUser()?.id;
  const [draft] = useState(() => new Draft(savedOf(item), storageFor(item, userId)));
  useSyncExternalStore(draft.subscribe, () => draft.state);
  useEffect(() => draft.notice(savedOf(item)), [draft, item]);
  useEffect(() => {
    const flush = () => void draft.flush();
    draft.setOpen(true);
    document.addEventListener("visibilitychange", flush);
    return () => {
      document.removeEventListener("visibilitychange", flush);
      draft.setOpen(false);
    };
  }, [draft]);
  return draft;
}
