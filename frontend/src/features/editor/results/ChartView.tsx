/** The results as a chart. Each stage's chart is saved with the draft; a viewer's choices last for the visit. */
import { Box, Stack } from "@mantine/core";
import { useThrottledValue } from "@mantine/hooks";
import { lazy, Suspense, useMemo, useState } from "react";

import { ChartControls } from "@/components/charts/ChartControls";
import { chartFor, type ChartSettings } from "@/components/charts/settings";
import type { Shown } from "@/components/results/previewState";
import { Loading } from "@/components/states";

import { useEditor } from "../context";
import { SOURCE_ID } from "../draft/definition";

const Chart = lazy(() => import("@/components/charts/Chart"));
const REDRAW_MS = 1000;

export function ChartView({ results: newest, withSoFar }: { results: Shown; withSoFar: boolean }) {
  const { draft, definition, readOnly, timeZone } = useEditor();
  const [tried, setTried] = useState<Record<string, ChartSettings>>({});
  // The answer to an edit is drawn at once, and the rows that follow once a second.
  const slowed = useThrottledValue(newest, REDRAW_MS);
  const results = slowed.epoch === newest.epoch ? slowed : newest;
  const { fields, rows, total } = results;
  const id = results.asked.query.stages[results.stage - 1]?.id ?? SOURCE_ID;
  const saved = tried[id] ?? definition.view?.charts?.[id];
  const settings = useMemo(() => chartFor(fields, saved), [fields, saved]);

  function change(chart: ChartSettings) {
    if (readOnly) setTried({ ...tried, [id]: chart });
    else draft.edit((now) => ({ ...now, view: { ...now.view, charts: { ...now.view?.charts, [id]: chart } } }));
  }
  return (
    <Stack h="100%" gap={0}>
      <ChartControls fields={fields} settings={settings} onChange={change} />
      <Box flex={1} mih={0}>
        <Suspense fallback={<Loading />}>
          <Chart {...{ fields, rows, total, settings, timeZone }} soFar={withSoFar ? results.so_far : undefined} />
        </Suspense>
      </Box>
    </Stack>
  );
}
