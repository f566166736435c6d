/** The results as a chart. Each stage's chart is saved with the draft; a viewer's choices last for the visit. */
import { Box, Stack } from "@mantine/core";
import { IconChartLine } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { lazy, Suspense, useId, useState } from "react";

import { ChartControls } from "@/components/charts/ChartControls";
import { chartFor, type ChartSettings, type Drawing, withFewMarked } from "@/components/charts/settings";
import { formatCount } from "@/components/results/format";
import { Notice } from "@/components/results/Notice";
import type { Shown } from "@/components/results/previewState";
import { Loading } from "@/components/states";

import { useEditor } from "../context";
import { SOURCE_ID } from "../draft/definition";

const Chart = lazy(() => import("@/components/charts/Chart"));
const REDRAW_MS = 1000;

interface Props {
  results: Shown;
  withSoFar: boolean;
}

function Picture({ results, withSoFar, settings }: Props & { settings: ChartSettings }) {
  const { preview, timeZone } = useEditor();
  const { stage, epoch, fields, total, so_far, status } = results;
  const { data } = useQuery({
    queryKey: ["drawing", useId(), epoch, status.state, settings, withSoFar],
    async queryFn() {
      const answer = await preview.inquire<{ drawing: Drawing | null }>({
        type: "chart",
        stage,
        chart: settings,
        so_far: withSoFar,
      });
      const drawing = answer?.drawing;
      if (!drawing) return null;
      const notes = [
        ...(drawing.rows < total ? [`the latest ${formatCount(drawing.rows)} results`] : []),
        ...(withSoFar && so_far.length ? ["open windows as they are so far"] : []),
      ];
      return { drawing, fields, settings, notes };
    },
    enabled: !preview.busy && !preview.old,
    refetchInterval: status.state === "live" && REDRAW_MS,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  if (data) return <Chart {...data} timeZone={timeZone} />;
  if (data === undefined && !preview.old) return <Loading />;
  const detail = preview.old
    ? "It will be drawn once the results have caught up."
    : "This chart needs a number. Pick one above, or count the results in a bar chart.";
  return <Notice icon={IconChartLine} title="Nothing to draw yet" detail={detail} />;
}

export function ChartView({ results, withSoFar }: Props) {
  const { draft, definition, readOnly } = useEditor();
  const [tried, setTried] = useState<Record<string, ChartSettings>>({});
  // The suggestion goes by the first rows, and does not change as more arrive.
  const marked = () => ({
    epoch: results.epoch,
    fields: withFewMarked(results.fields, [...results.rows, ...results.so_far]),
  });
  const [{ epoch, fields }, setMarked] = useState(marked);
  if (epoch !== results.epoch) setMarked(marked());

  const id = results.asked.query.stages[results.stage - 1]?.id ?? SOURCE_ID;
  const settings = chartFor(fields, tried[id] ?? definition.view?.charts?.[id]);
  function change(chart: ChartSettings) {
    if (readOnly) setTried({ ...tried, [id]: chart });
    else draft.edit((now) => ({ ...now, view: { ...now.view, charts: { ...now.view?.charts, [id]: chart } } }));
  }
  return (
    <Stack h="100%" gap={0}>
      <ChartControls fields={fields} settings={settings} onChange={change} />
      <Box flex={1} mih={0}>
        <Suspense fallback={<Loading />}>
          <Picture {...{ results, withSoFar, settings }} />
        </Suspense>
      </Box>
    </Stack>
  );
}
