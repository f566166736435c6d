/** The right side of the editor: the selected stage's results, or the published version's. */
import { Anchor, Group, Select, Tabs, Text } from "@mantine/core";
import {
  IconAlertTriangle,
  IconChartLine,
  IconHistory,
  IconInfoCircle,
  IconRocket,
  IconTable,
} from "@tabler/icons-react";
import { type ReactNode, useState } from "react";

import { isPattern } from "@/components/gallery/categories";
import { LiveBadge } from "@/components/results/LiveBadge";
import { Notice } from "@/components/results/Notice";
import { Loading } from "@/components/states";

import { useEditor, type View } from "../context";
import classes from "../editor.module.css";
import { PublishedView } from "../publish/PublishedView";
import { declarationOf } from "../stages/known";
import { ActiveTable } from "./ActiveTable";
import { ChartView } from "./ChartView";
import { DownloadButton } from "./DownloadButton";
import { EmptyResults } from "./EmptyResults";
import { Footer } from "./Footer";
import { HISTORIES } from "./histories";
import { MatchesChart } from "./MatchesChart";

function Banner({ warning, children }: { warning?: boolean; children: ReactNode }) {
  const Glyph = warning ? IconHistory : IconInfoCircle;
  return (
    <Group className={classes.banner} data-warning={warning || undefined} gap={8} wrap="nowrap" role="status">
      <Glyph size={16} aria-hidden />
      <Text fz={13}>{children}</Text>
    </Group>
  );
}

function TryAgain() {
  return (
    <Anchor component="button" inherit onClick={useEditor().preview.retry}>
      Try again
    </Anchor>
  );
}

/** Says so whenever the results on screen are not simply those of the selected stage. */
function Caveat() {
  const { preview, selected, show } = useEditor();
  const { results, latest, old, offline, error } = preview;
  if (!results || !latest) return null;
  if (offline) return <Banner warning>Old results. The connection to the server is lost; trying again…</Banner>;
  if (error)
    return (
      <Banner warning>
        Old results. {error.message} <TryAgain />
      </Banner>
    );
  const { upstream_error, held_by, partial } = latest.status;
  if (upstream_error) return <Banner warning>{upstream_error}</Banner>;
  const faulty = latest.stage + 1;
  if (faulty > latest.asked.query.stage) {
    if (held_by && results.total > 0)
      return (
        <Banner>
          Waiting for events of <b>{held_by}</b>. The results cannot get ahead of it.
        </Banner>
      );
    return partial && <Banner>These summaries cover only the latest events. Download and Publish use them all.</Banner>;
  }
  const culprit =
    faulty === selected ? (
      "this stage"
    ) : (
      <Anchor component="button" inherit onClick={() => show({ stage: faulty })}>
        stage {faulty}
      </Anchor>
    );
  if (old)
    return (
      <Banner warning>Old results, from before the last edit. They will catch up once {culprit} is in order.</Banner>
    );
  return <Banner>These are the events that go into {culprit}, which is not ready yet.</Banner>;
}

function DraftResults() {
  const { preview, view, declarations } = useEditor();
  const { results, error, old, busy } = preview;
  const [withSoFar, setWithSoFar] = useState(true);
  if (!results) {
    return error ? (
      <Notice icon={IconAlertTriangle} title="The results cannot be shown" detail={error.message}>
        <TryAgain />
      </Notice>
    ) : (
      <Loading label="Reading the events" />
    );
  }
  const soFar = withSoFar ? results.so_far : undefined;
  const stage = results.asked.query.stages[results.stage - 1];
  const marked = view === "table" && stage?.enabled !== false && isPattern(declarationOf(declarations, stage));
  return (
    <>
      {stage && marked && Boolean(results.counts[results.stage - 1]) && (
        <MatchesChart key={stage.id} {...{ results, stage }} />
      )}
      <div className={classes.body} data-old={old || undefined} aria-busy={busy}>
        {!results.total && !soFar?.length ? (
          <EmptyResults results={results} />
        ) : view === "chart" ? (
          <ChartView results={results} withSoFar={withSoFar} />
        ) : (
          <ActiveTable results={results} soFar={soFar} />
        )}
      </div>
      <Caveat />
      <Footer results={results} withSoFar={withSoFar} onSoFar={setWithSoFar} />
    </>
  );
}

export function ResultsPane() {
  const { item, view, history, show, preview } = useEditor();
  const published = view === "published";
  return (
    <Tabs
      className={classes.results}
      classNames={{ list: classes.tabs, tab: classes.tab }}
      value={view}
      onChange={(next) => show({ view: next as View })}
    >
      <Group
        className={classes.resultsHead}
        gap="md"
        wrap="nowrap"
        data-busy={(preview.busy && !published) || undefined}
      >
        <Tabs.List aria-label="View">
          <Tabs.Tab value="table" leftSection={<IconTable size={16} stroke={1.75} />}>
            Table
          </Tabs.Tab>
          <Tabs.Tab value="chart" leftSection={<IconChartLine size={16} stroke={1.75} />}>
            Chart
          </Tabs.Tab>
          {item.published_version !== null && (
            <Tabs.Tab value="published" leftSection={<IconRocket size={16} stroke={1.75} />}>
              Published
            </Tabs.Tab>
          )}
        </Tabs.List>
        {!published && (
          <>
            <LiveBadge preview={preview} />
            <Select
              size="xs"
              w={150}
              aria-label="History"
              leftSection={<IconHistory size={15} />}
              maxDropdownHeight={300}
              data={HISTORIES}
              value={history}
              onChange={(next) => next && show({ history: next })}
            />
          </>
        )}
        <DownloadButton />
      </Group>
      <Tabs.Panel value={view} className={classes.panel}>
        {published ? <PublishedView /> : <DraftResults />}
      </Tabs.Panel>
    </Tabs>
  );
}
