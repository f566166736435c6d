// The counts that tell whether an item is well. They update themselves.
import { Paper, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { formatCount } from "@/components/results/format";
import { ErrorAlert } from "@/components/states";
import { TimeAgo } from "@/components/TimeAgo";
import type { Kind, Status } from "@/lib/api/types";
import classes from "./Item.module.css";

export function HealthFigures({ kind, status, error }: { kind: Kind; status?: Status; error: unknown }) {
  const count = (value?: number) => (value === undefined ? "–" : formatCount(value));
  const noun = kind === "stream" ? "event" : "result";
  const figures: [string, ReactNode][] = [
    [{ stream: "Events", target: "Results written" }[kind as string] ?? "Results", count(status?.events)],
    [`Last ${noun}`, status?.last_event_at ? <TimeAgo time={status.last_event_at} /> : "–"],
    kind === "stream" ? ["Set aside", count(status?.set_aside)] : ["Waiting", count(status?.backlog)],
  ];
  if (kind !== "target") figures.push(["Late", count(status?.late)]);
  if (status?.held_by) figures.push(["Waiting for events of", status.held_by]);
  return (
    <>
      <ErrorAlert error={error ?? status?.error} />
      <Paper withBorder component="dl" className={classes.figures} aria-label="Health">
        {figures.map(([label, value]) => (
          <div key={label}>
            <Text component="dt" size="xs" c="dimmed">
              {label}
            </Text>
            <Text component="dd" size="lg" fw={600} truncate>
              {value}
            </Text>
          </div>
        ))}
      </Paper>
    </>
  );
}
