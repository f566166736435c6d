/** The line under the results: how many there are, when, in what zone, and what was set aside. */
import { Button, Checkbox, Drawer, Group, Text, Tooltip } from "@mantine/core";
import { IconAlertTriangle, IconWorld } from "@tabler/icons-react";
import { useState } from "react";

import { nextClose } from "@/components/results/explainEmpty";
import { formatCount, plural } from "@/components/results/format";
import { Histogram } from "@/components/results/Histogram";
import type { Shown } from "@/components/results/previewState";
import { SetAsideList } from "@/components/SetAsideList";

import { useEditor } from "../context";
import classes from "../editor.module.css";
import { HISTORIES } from "./histories";

function extent({ asked, status, counts }: Shown): string {
  if (status.history_cut) return ` from the latest ${plural(counts[0] ?? 0, "event")}`;
  const label = HISTORIES.find(({ value }) => value === asked.query.history && value !== "all")?.label;
  return label ? ` in the ${label.toLowerCase()}` : "";
}

interface Props {
  results: Shown;
  withSoFar: boolean;
  onSoFar: (shown: boolean) => void;
}

export function Footer({ results, withSoFar, onSoFar }: Props) {
  const { source, timeZone, view, show } = useEditor();
  const [listing, setListing] = useState(false);
  const { total, rows, so_far, histogram, status } = results;
  const closes = status.closes_in !== null && nextClose(status, timeZone);
  return (
    <Group className={classes.footer} gap="md" wrap="nowrap">
      <Text fz={13} truncate>
        <b>{plural(total, results.stage ? "result" : "event")}</b>
        {extent(results)}
        {view === "table" && total > rows.length && (
          <Text span inherit c="dimmed">
            {" "}
            · latest {formatCount(rows.length)} shown
          </Text>
        )}
      </Text>
      {histogram && total > 0 && <Histogram histogram={histogram} timeZone={timeZone} />}
      {so_far.length > 0 && (
        <Checkbox
          size="xs"
          flex="none"
          checked={withSoFar}
          onChange={(event) => onSoFar(event.target.checked)}
          label={closes ? `So far · ${closes.replace("The window ", "")}` : "So far"}
          title="Show the windows that are still open"
        />
      )}
      <Group gap={4} ml="auto" wrap="nowrap" flex="none">
        {status.late > 0 && (
          <Tooltip label="They came after their windows had closed, and are not in these results." multiline maw={280}>
            <Text size="xs" c="dimmed" px={6}>
              {formatCount(status.late)} late
            </Text>
          </Tooltip>
        )}
        {status.set_aside > 0 && (
          <Button
            variant="light"
            color="orange"
            size="compact-xs"
            leftSection={<IconAlertTriangle size={14} />}
            onClick={() => setListing(true)}
          >
            {formatCount(status.set_aside)} set aside
          </Button>
        )}
        <Tooltip label="Times are shown in this zone">
          <Button
            variant="subtle"
            color="gray"
            size="compact-xs"
            leftSection={<IconWorld size={14} />}
            onClick={() => show({ stage: 0 })}
          >
            {timeZone.replaceAll("_", " ")}
          </Button>
        </Tooltip>
      </Group>
      <Drawer
        opened={listing}
        onClose={() => setListing(false)}
        position="right"
        size={760}
        title={<b>Set aside from {source?.name}</b>}
        closeButtonProps={{ "aria-label": "Close" }}
      >
        {source && <SetAsideList itemId={source.id} />}
      </Drawer>
    </Group>
  );
}
