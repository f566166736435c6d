/** Holds a moving table still while it is being read, and counts what comes meanwhile. */
import { useState } from "react";

import type { Row } from "./types";

export interface Feed {
  rows: Row[];
  soFar: Row[];
  total: number;
  epoch: number;
}

type Reason = "scroll" | "selection";

export function usePause(feed: Feed) {
  const [paused, setPaused] = useState<{ feed: Feed; reason: Reason } | null>(null);
  const held = paused?.feed.epoch === feed.epoch ? paused : null;
  return {
    shown: held?.feed ?? feed,
    reason: held?.reason ?? null,
    waiting: held ? feed.total - held.feed.total : 0,
    pause: (reason: Reason) => setPaused({ feed: held?.feed ?? feed, reason }),
    resume: () => setPaused(null),
  };
}
