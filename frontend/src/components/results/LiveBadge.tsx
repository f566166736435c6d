/** Whether events are arriving. "Live" is never said of a source that has gone quiet. */
import { Group, Text } from "@mantine/core";

import { formatSeconds } from "./format";
import classes from "./results.module.css";
import { useNow } from "./useNow";
import type { Preview } from "./usePreview";

const QUIET_AFTER_S = 30;

function describe({ offline, latest, error }: Preview, now: number): [words: string, colour: string] {
  if (offline) return ["Reconnecting", "red"];
  if (error) return ["Stopped", "red"];
  if (!latest || latest.status.state === "loading") return ["Loading", "gray"];
  const { state, last_arrival } = latest.status;
  if (state === "ended") return ["End of file", "gray"];
  if (state === "waiting") return ["Waiting for events", "yellow"];
  const quiet = last_arrival ? (now - Date.parse(last_arrival)) / 1000 : 0;
  return quiet > QUIET_AFTER_S ? [`Quiet for ${formatSeconds(Math.floor(quiet))}`, "yellow"] : ["Live", "green"];
}

export function LiveBadge({ preview }: { preview: Preview }) {
  const [words, colour] = describe(preview, useNow());
  return (
    <Group gap={6} wrap="nowrap">
      <span className={classes.dot} style={{ background: `var(--mantine-color-${colour}-6)` }} />
      <Text size="sm" style={{ whiteSpace: "nowrap" }}>
        {words}
      </Text>
    </Group>
  );
}
