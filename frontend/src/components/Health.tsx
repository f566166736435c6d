// The state of a stream, exploration or target, in a word and an icon.
import { Badge, Tooltip } from "@mantine/core";
import {
  IconAlertTriangle,
  IconCheck,
  IconClock,
  IconLoader2,
  IconPencil,
  IconPointFilled,
  type Icon,
} from "@tabler/icons-react";

const STATES: Record<string, [label: string, color: string, icon: Icon]> = {
  live: ["Live", "teal", IconPointFilled],
  running: ["Running", "teal", IconPointFilled],
  loading: ["Loading", "indigo", IconLoader2],
  waiting: ["No events yet", "gray", IconClock],
  idle: ["Idle", "gray", IconClock],
  ended: ["Complete", "gray", IconCheck],
  finished: ["Finished", "gray", IconCheck],
  draft: ["Draft", "gray", IconPencil],
  failing: ["Failing", "red", IconAlertTriangle],
};

export function StateBadge({ state, error }: { state: string; error?: string | null }) {
  const [label, color, Glyph] = STATES[state] ?? [state, "gray", IconClock];
  return (
    <Tooltip label={error} disabled={!error} multiline maw={360}>
      <Badge color={color} size="md" h={22} px={8} leftSection={<Glyph size={12} />} style={{ flexShrink: 0 }}>
        {label}
      </Badge>
    </Tooltip>
  );
}
