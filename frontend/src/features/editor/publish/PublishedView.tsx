/** The version that is running: its health, how the draft differs from it, and its results. */
import { Alert, Button, Group, Stack, Text } from "@mantine/core";
import { IconAlertTriangle, IconInbox } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";

import { Dialog } from "@/components/Dialog";
import { StateBadge } from "@/components/Health";
import { formatCount } from "@/components/results/format";
import { Notice } from "@/components/results/Notice";
import { ResultsTable } from "@/components/results/ResultsTable";
import type { Field, Row } from "@/components/results/types";
import { Loaded } from "@/components/states";
import { TimeAgo } from "@/components/TimeAgo";
import { api } from "@/lib/api/client";
import { rememberItem, useStatus } from "@/lib/api/items";
import type { Item } from "@/lib/api/types";

import { useEditor } from "../context";
import { savedOf } from "../draft/useDraft";
import classes from "../editor.module.css";
import { ChangeList } from "./ChangeList";
import { usePublished } from "./usePublished";

const LATEST = 500;

function Figure({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div role="group" aria-label={label}>
      <Text size="xs" c="dimmed">
        {label}
      </Text>
      <Text fw={500} component="div">
        {children}
      </Text>
    </div>
  );
}

function Health({ sourceId }: { sourceId: number }) {
  const { item } = useEditor();
  const own = useStatus(item.id).data;
  const source = useStatus(sourceId).data;
  if (!own || !source) return null;
  const moment = (time: string | null) => (time ? <TimeAgo time={time} /> : "None yet");
  const error = own.error ?? source.error;
  return (
    <>
      <Group gap={32} align="flex-start" style={{ rowGap: 8 }}>
        <Figure label="State">
          <StateBadge state={own.state} />
        </Figure>
        <Figure label="Last event in">{moment(source.last_event_at)}</Figure>
        <Figure label="Last result out">{moment(own.last_event_at)}</Figure>
        <Figure label="Results">{formatCount(own.events)}</Figure>
        <Figure label="Events waiting">{formatCount(own.backlog)}</Figure>
        {own.held_by && <Figure label="Waiting for events of">{own.held_by}</Figure>}
        <Figure label="Set aside">{formatCount(source.set_aside)}</Figure>
        <Figure label="Late">{formatCount(own.late)}</Figure>
      </Group>
      {error && (
        <Alert color="red" p="sm" icon={<IconAlertTriangle size={18} />}>
          {error}
        </Alert>
      )}
    </>
  );
}

function PublishedResults() {
  const { item, timeZone } = useEditor();
  const running = useStatus(item.id).data?.state === "running";
  const version = item.published_version ?? 0;
  const query = useQuery({
    queryKey: ["published rows", item.id, version],
    queryFn: () =>
      api.get<{ fields: Field[]; rows: Row[]; total: number }>(`items/${item.id}/rows/`, { limit: LATEST }),
    refetchInterval: 1500,
  });
  return (
    <Loaded query={query}>
      {({ fields, rows, total }) =>
        rows.length ? (
          <ResultsTable {...{ fields, rows, timeZone }} feed={{ total, epoch: version, moving: running }} />
        ) : (
          <Notice
            icon={IconInbox}
            title="No results yet"
            detail="Those of the published version will show here as they come."
          />
        )
      }
    </Loaded>
  );
}

function Confirmation({ action, onClose }: { action: "discard" | "unpublish"; onClose: () => void }) {
  const { item, draft, show } = useEditor();
  const call = async () => rememberItem(await api.post<Item>(`explorations/${item.id}/${action}/`));
  const act = useMutation({
    async mutationFn() {
      if (action === "discard") return draft.replaceWith(async () => savedOf(await call()));
      await call();
      show({ view: "table" });
    },
    onSuccess: onClose,
  });
  const [title, button, text] =
    action === "discard"
      ? [
          "Discard the changes?",
          "Discard",
          `The draft goes back to version ${item.published_version}. Undo brings the changes back.`,
        ]
      : [
          "Unpublish it?",
          "Unpublish",
          "It stops running, and sends nothing more to its targets. The draft stays as it is.",
        ];
  return (
    <Dialog
      title={title}
      action={button}
      danger
      busy={act.isPending}
      error={act.error}
      onSubmit={act.mutate}
      onClose={onClose}
    >
      <Text>{text}</Text>
    </Dialog>
  );
}

export function PublishedView() {
  const { item, catalog, source, readOnly, timeZone } = useEditor();
  const published = usePublished(item);
  const [asking, setAsking] = useState<"discard" | "unpublish" | null>(null);
  const reads = catalog.find(({ name, kind }) => name === published?.definition.source && kind !== "target") ?? source;
  return (
    <>
      <Stack className={classes.published} gap="sm">
        <Group gap="xs" wrap="nowrap">
          <Text fw={600}>Version {item.published_version}</Text>
          {published && (
            <Text c="dimmed" truncate>
              published <TimeAgo time={published.published_at} />
              {published.published_by && ` by ${published.published_by}`}
            </Text>
          )}
          {!readOnly && (
            <Button variant="default" size="compact-sm" fz="xs" ml="auto" onClick={() => setAsking("unpublish")}>
              Unpublish
            </Button>
          )}
        </Group>
        {reads && <Health sourceId={reads.id} />}
      </Stack>
      {published && item.draft_changed && (
        <Stack className={classes.published} gap="xs">
          <Group justify="space-between">
            <Text fw={600}>Changed in the draft since</Text>
            {!readOnly && (
              <Button variant="default" size="compact-sm" fz="xs" onClick={() => setAsking("discard")}>
                Discard the changes
              </Button>
            )}
          </Group>
          <ChangeList from={published.definition} />
        </Stack>
      )}
      <div className={classes.body}>
        <PublishedResults />
      </div>
      <Group className={classes.footer} justify="space-between" fz={13} c="dimmed">
        <span>The latest {LATEST} results at most. Download gives them all.</span>
        <span>Times in {timeZone.replaceAll("_", " ")}</span>
      </Group>
      {asking && <Confirmation action={asking} onClose={() => setAsking(null)} />}
    </>
  );
}
