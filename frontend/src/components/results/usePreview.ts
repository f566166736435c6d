/** The live results of an exploration's draft, or of a bare stream. */
import { useEffect, useMemo, useState, useSyncExternalStore } from "react";

import { PreviewSocket } from "./PreviewSocket";
import { type PreviewState, resultsToShow, type Shown } from "./previewState";
import type { PreviewQuery } from "./types";

export interface Preview extends Pick<PreviewState, "outline" | "latest" | "error"> {
  results: Shown | null;
  /** `results` are from before a mistake or a lost connection. */
  old: boolean;
  /** The newest edit has not been answered yet. */
  busy: boolean;
  offline: boolean;
  /** Asks again, after an error. */
  retry: () => void;
  inquire: PreviewSocket["inquire"];
}

export function usePreview(query: PreviewQuery): Preview {
  const [socket] = useState(() => new PreviewSocket());
  const state = useSyncExternalStore(socket.subscribe, () => socket.state);
  const text = JSON.stringify(query);
  const asked = useMemo(() => {
    const steady = JSON.parse(text) as PreviewQuery;
    return { query: steady, subject: `${steady.source}/${steady.stages[steady.stage - 1]?.id ?? steady.stage}` };
  }, [text]);

  useEffect(() => {
    socket.open();
    return () => socket.close();
  }, [socket]);
  useEffect(() => socket.ask(asked), [socket, asked]);

  const { outline, latest, error, offline } = state;
  const { results, old } = resultsToShow(state);
  const busy = !error && !offline && (latest?.asked !== asked || latest.status.state === "loading");
  return {
    outline,
    latest,
    error,
    offline,
    results,
    old: old || offline,
    busy,
    inquire: socket.inquire,
    retry: socket.retry,
  };
}
