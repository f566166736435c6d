// What a stream set aside, with the reasons. An event can be corrected and sent again.
import { Badge, Box, Button, Code, Divider, Group, Stack, Text, Textarea } from "@mantine/core";
import { IconCircleCheck } from "@tabler/icons-react";
import { useInfiniteQuery, useMutation } from "@tanstack/react-query";
import { Fragment, useState } from "react";
import { api } from "@/lib/api/client";
import { useCanEdit } from "@/lib/api/session";
import type { Accepted, SetAside, SetAsidePage } from "@/lib/api/types";
import { notifyDone, notifyError } from "@/lib/notify";
import { plural } from "./results/format";
import { EmptyState, Loaded } from "./states";
import { TimeAgo } from "./TimeAgo";

type Resent = { id: number; text?: string };

export function SetAsideList({ itemId, readOnly }: { itemId: number; readOnly?: boolean }) {
  const canEdit = useCanEdit() && !readOnly;
  const path = `items/${itemId}/set-aside/`;
  const list = useInfiniteQuery({
    queryKey: ["set-aside", itemId],
    queryFn: ({ pageParam }) => api.get<SetAsidePage>(path, { before: pageParam }),
    initialPageParam: null as number | null,
    getNextPageParam: (page) => page.next,
    refetchInterval: 5000,
  });
  const resend = useMutation({
    mutationFn: (events: Resent[]) => api.post<Accepted>(`${path}resend/`, { events }),
    onError: notifyError,
    onSuccess: ({ accepted, set_aside }) => {
      if (accepted) notifyDone(`${plural(accepted, "event")} accepted.`);
      if (set_aside) notifyError(`${plural(set_aside, "event")} set aside again. The list gives the reason.`);
      return list.refetch();
    },
  });

  return (
    <Loaded query={list}>
      {({ pages }) => {
        const entries = pages.flatMap((page) => page.results);
        const events = entries.filter((entry) => entry.kind === "event");
        if (!entries.length) {
          return (
            <EmptyState icon={IconCircleCheck} color="teal" title="Nothing was set aside">
              An event that cannot be read, or a value that does not fit its field, is kept here with the reason.
            </EmptyState>
          );
        }
        return (
          <Stack gap="sm">
            <Group justify="space-between">
              <Text c="dimmed">{pages[0]?.count.toLocaleString("en-US")} set aside, newest first</Text>
              {canEdit && events.length > 1 && (
                <Button
                  variant="default"
                  size="xs"
                  disabled={resend.isPending}
                  onClick={() => resend.mutate(events.map(({ id }) => ({ id })))}
                >
                  Send these {events.length} events again
                </Button>
              )}
            </Group>
            {entries.map((entry) => (
              <Fragment key={entry.id}>
                <Divider color="var(--osa-line)" />
                <Entry
                  entry={entry}
                  busy={resend.isPending}
                  onResend={canEdit && entry.kind === "event" ? (event) => resend.mutate([event]) : undefined}
                />
              </Fragment>
            ))}
            {list.hasNextPage && (
              <Button variant="subtle" loading={list.isFetchingNextPage} onClick={() => list.fetchNextPage()}>
                Show more
              </Button>
            )}
          </Stack>
        );
      }}
    </Loaded>
  );
}

function Entry({ entry, busy, onResend }: { entry: SetAside; busy: boolean; onResend?: (event: Resent) => void }) {
  const [text, setText] = useState<string>();
  return (
    <Stack gap={6} component="article">
      <Group wrap="nowrap" align="flex-start" gap="xs">
        <Box flex={1} miw={0}>
          <Text style={{ overflowWrap: "anywhere" }}>{entry.reason}</Text>
          <Group gap="xs" mt={4}>
            <Badge color={entry.kind === "event" ? "orange" : "gray"}>
              {entry.kind === "event" ? "Event left out" : "Value left empty"}
            </Badge>
            <Text c="dimmed" size="xs">
              {entry.place} · <TimeAgo time={entry.at} />
            </Text>
          </Group>
        </Box>
        {onResend && text === undefined && (
          <Button variant="subtle" size="xs" onClick={() => setText(entry.text)}>
            Correct
          </Button>
        )}
        {onResend && (
          <Button variant="default" size="xs" disabled={busy} onClick={() => onResend({ id: entry.id, text })}>
            Send again
          </Button>
        )}
      </Group>
      {text === undefined ? (
        <Code block mah={120} style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>
          {entry.text}
        </Code>
      ) : (
        <Textarea
          aria-label="Corrected event"
          classNames={{ input: "monospace" }}
          autoFocus
          autosize
          maxRows={10}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      )}
    </Stack>
  );
}
