// How to post events to a REST stream, and a box to try one.
import { Anchor, Button, Group, Input, Stack, Text, Textarea } from "@mantine/core";
import { IconSend } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "react-router";
import { CopyBox } from "@/components/CopyBox";
import { plural } from "@/components/results/format";
import { ErrorAlert } from "@/components/states";
import { api, apiUrl } from "@/lib/api/client";
import { queryClient } from "@/lib/api/queryClient";
import { useCanEdit } from "@/lib/api/session";
import type { Accepted, Item } from "@/lib/api/types";
import { curlCommand, exampleEvent } from "./example";

export function SendEvents({ stream }: { stream: Item }) {
  const path = `streams/${stream.id}/events/`;
  const address = location.origin + apiUrl(path);
  const [example] = useState(() =>
    exampleEvent(stream.fields, stream.definition.time_field as string | undefined, new Date()),
  );
  const token = (
    <>
      In place of $OSA_TOKEN, put an analyst's or admin's{" "}
      <Anchor component={Link} to="/tokens" size="xs">
        API token
      </Anchor>
      .
    </>
  );
  return (
    <Stack>
      <Input.Wrapper label="Address" labelElement="div" description="POST events here as JSON, JSON Lines, CSV or XML.">
        <CopyBox what="Address" text={address} />
      </Input.Wrapper>
      <Input.Wrapper label="Example" labelElement="div" description={token}>
        <CopyBox what="Example" text={curlCommand(address, example)} />
      </Input.Wrapper>
      {useCanEdit() && <TestEvent stream={stream} path={path} example={example} />}
    </Stack>
  );
}

function TestEvent({ stream, path, example }: { stream: Item; path: string; example: string }) {
  const [text, setText] = useState(example);
  const send = useMutation({
    mutationFn: () => api.post<Accepted>(path, new Blob([text], { type: "text/plain" })),
    onSuccess: () =>
      Promise.all(["item", "status"].map((key) => queryClient.invalidateQueries({ queryKey: [key, stream.id] }))),
  });
  const { accepted = 0, set_aside = 0 } = send.data ?? {};
  return (
    <Stack gap="xs">
      <Textarea
        label="Test event"
        description={`It is stored like any other${stream.fields ? "." : ", and its fields become the stream's."}`}
        classNames={{ input: "monospace" }}
        rows={2}
        resize="vertical"
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <Group>
        <Button
          variant="default"
          leftSection={<IconSend size={16} />}
          loading={send.isPending}
          onClick={() => send.mutate()}
        >
          Send test event
        </Button>
        <Text role="status">
          {send.isSuccess && (
            <>
              {plural(accepted, "event")} accepted{set_aside > 0 && `, ${set_aside} set aside`}.{" "}
              <Anchor component={Link} to={`?tab=${set_aside ? "aside" : "data"}`} replace>
                {set_aside ? "See why" : "See the events"}
              </Anchor>
            </>
          )}
        </Text>
      </Group>
      <ErrorAlert error={send.error} />
    </Stack>
  );
}
