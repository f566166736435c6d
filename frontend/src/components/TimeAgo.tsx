// A moment as "5 minutes ago", which keeps itself true.
import { useInterval } from "@mantine/hooks";
import { useState } from "react";
import { formatMoment, timeAgo } from "@/lib/time";

export function TimeAgo({ time }: { time: string }) {
  const [now, setNow] = useState(Date.now);
  useInterval(() => setNow(Date.now()), 5000, { autoInvoke: true });
  return (
    <time dateTime={time} title={formatMoment(time)}>
      {timeAgo(time, now)}
    </time>
  );
}
