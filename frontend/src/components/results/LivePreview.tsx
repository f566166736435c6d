/** A stream's latest events, as they arrive. */
import { Box, Divider, Group, Stack, Text } from "@mantine/core";
import { IconAlertTriangle, IconInbox } from "@tabler/icons-react";

import { Loading } from "../states";
import { explainEmpty } from "./explainEmpty";
import { plural } from "./format";
import { Histogram } from "./Histogram";
import { LiveBadge } from "./LiveBadge";
import { Notice } from "./Notice";
import { ResultsTable } from "./ResultsTable";
import { type Preview, usePreview } from "./usePreview";

function Events({
  preview: { results, error },
  source,
  timeZone,
}: {
  preview: Preview;
  source: string;
  timeZone: string;
}) {
  if (error) return <Notice icon={IconAlertTriangle} title="The events cannot be shown" detail={error.message} />;
  if (!results) return <Loading label="Reading the events" />;
  if (!results.total) return <Notice icon={IconInbox} {...explainEmpty(results, source, [], timeZone)} />;
  const feed = { total: results.total, epoch: results.epoch, moving: results.status.state === "live" };
  return <ResultsTable fields={results.fields} rows={results.rows} timeZone={timeZone} feed={feed} />;
}

/** Fills its parent, which must have a height. */
export function LivePreview({ source }: { source: string }) {
  const preview = usePreview({ source, stages: [], time_zone: null, stage: 0, history: "all" });
  const { results, outline } = preview;
  const timeZone = outline?.time_zone ?? "UTC";
  return (
    <Stack h="100%" gap={0}>
      <Box flex={1} mih={0}>
        <Events preview={preview} source={source} timeZone={timeZone} />
      </Box>
      <Divider />
      <Group px="sm" h={40} wrap="nowrap">
        <LiveBadge preview={preview} />
        {results && (
          <Text size="sm" c="dimmed">
            {results.status.history_cut && "The latest "}
            {plural(results.total, "event")}
          </Text>
        )}
        {results?.histogram && <Histogram histogram={results.histogram} timeZone={timeZone} />}
        <Text size="sm" c="dimmed" ml="auto">
          {outline && `Times in ${timeZone}`}
        </Text>
      </Group>
    </Stack>
  );
}
