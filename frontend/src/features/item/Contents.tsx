// The main part of an item's page: what it holds, in the tabs that its kind has.
import { Badge, Box, Paper, Tabs } from "@mantine/core";
import { IconFileSpreadsheet, IconInbox } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { lazy, Suspense, useState, type ReactNode } from "react";
import { useSearchParams } from "react-router";
import { Fields } from "@/components/Fields";
import { formatShortCount } from "@/components/results/format";
import { SetAsideList } from "@/components/SetAsideList";
import { EmptyState, Loaded, Loading } from "@/components/states";
import { api } from "@/lib/api/client";
import type { Item, Rows, Settings, Status } from "@/lib/api/types";
import classes from "./Item.module.css";
import { SendEvents } from "./SendEvents";

const LivePreview = lazy(() =>
  import("@/components/results/LivePreview").then((module) => ({ default: module.LivePreview })),
);
const SomeRows = lazy(() => import("@/components/SomeRows").then((module) => ({ default: module.SomeRows })));

const MOST_ROWS = 1000;
type Tab = { label: string; count?: number; content: ReactNode };

function tabsOf(item: Item, status?: Status): Record<string, Tab> {
  const padded = (content: ReactNode) => <Box p="md">{content}</Box>;
  const aside = {
    label: "Set aside",
    count: status?.set_aside,
    content: padded(<SetAsideList itemId={item.id} readOnly={item.kind !== "stream"} />),
  };
  switch (item.kind) {
    case "stream": {
      const takesPosts = (item.definition.source as Settings).type === "rest";
      return {
        data: { label: "Events", content: <LivePreview key={item.revision} source={item.name} /> },
        ...(takesPosts && { send: { label: "Send events", content: padded(<SendEvents stream={item} />) } }),
        aside,
      };
    }
    case "reference":
      return { data: { label: "Rows", content: <StoredRows item={item} /> }, aside };
    case "exploration":
      return { data: { label: "Published results", content: <Results item={item} status={status} /> } };
    case "target":
      return { data: { label: "Results", content: <Results item={item} status={status} /> } };
    default:
      return { data: { label: "Fields", content: padded(<Fields fields={item.fields ?? []} />) } };
  }
}

export function Contents({ item, status }: { item: Item; status?: Status }) {
  const [params, setParams] = useSearchParams();
  const tabs = tabsOf(item, status);
  // A REST stream that has had no event opens on how to send one.
  const [first, setFirst] = useState(tabs.send ? undefined : "data");
  if (!first && status) setFirst(status.events ? "data" : "send");
  const shown = Object.keys(tabs).find((key) => key === params.get("tab")) ?? first;
  return (
    <Paper withBorder className={classes.contents}>
      <Tabs
        className={classes.contents}
        keepMounted={false}
        value={shown ?? null}
        onChange={(tab) => tab && setParams({ tab }, { replace: true })}
      >
        <Tabs.List px="xs" style={{ "--tab-border-color": "var(--osa-line)" }}>
          {Object.entries(tabs).map(([key, { label, count }]) => (
            <Tabs.Tab
              key={key}
              value={key}
              h={42}
              fw={500}
              rightSection={
                count ? (
                  <Badge color="orange" px={6}>
                    {formatShortCount(count)}
                  </Badge>
                ) : undefined
              }
            >
              {label}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {Object.entries(tabs).map(([key, { content }]) => (
          <Tabs.Panel key={key} value={key} className={classes.panel}>
            <Suspense fallback={<Loading />}>{content}</Suspense>
          </Tabs.Panel>
        ))}
      </Tabs>
    </Paper>
  );
}

/** The rows are read again whenever `count` changes. */
function StoredRows({ item, count }: { item: Item; count?: number }) {
  const query = useQuery({
    queryKey: ["rows", item.id, item.revision, count],
    queryFn: () => api.get<Rows>(`items/${item.id}/rows/`, { limit: MOST_ROWS }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return <Loaded query={query}>{(rows) => <SomeRows {...rows} latest={count !== undefined} />}</Loaded>;
}

function Results({ item, status }: { item: Item; status?: Status }) {
  if (!status) return <Loading />;
  if (status.events) return <StoredRows item={item} count={status.events} />;
  if (item.kind === "target") {
    return (
      <EmptyState icon={IconFileSpreadsheet} title={`${(item.definition.sink as Settings).file_name} is empty so far`}>
        Choose this target under “Send to” in an exploration and publish it. Its results are then written here.
      </EmptyState>
    );
  }
  return (
    <EmptyState icon={IconInbox} title="No published results yet">
      {item.published_version
        ? "They appear here as events arrive and windows close."
        : "This exploration is a draft. Once it is published it keeps running, and its results are kept."}
    </EmptyState>
  );
}
