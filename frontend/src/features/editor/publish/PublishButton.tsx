/** The state of the published version, and the deliberate step that makes the draft into it. */
import { Alert, Button, Group, Modal, Text, UnstyledButton } from "@mantine/core";
import { IconAlertTriangle, IconRocket } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { Dialog } from "@/components/Dialog";
import { StateBadge } from "@/components/Health";
import { api } from "@/lib/api/client";
import { rememberItem, useStatus } from "@/lib/api/items";
import type { Item, Settings } from "@/lib/api/types";
import { notifyDone } from "@/lib/notify";

import { useEditor } from "../context";
import { Section } from "../widgets/parts";
import { ChangeList } from "./ChangeList";
import { usePublished } from "./usePublished";

const list = new Intl.ListFormat("en");

function PublishDialog({ onClose }: { onClose: () => void }) {
  const { item, draft, definition, source, known, show } = useEditor();
  const running = usePublished(item);
  const publish = useMutation({
    async mutationFn() {
      await draft.mustBeSaved();
      return rememberItem(await api.post<Item>(`explorations/${item.id}/publish/`));
    },
    onSuccess({ published_version }) {
      notifyDone(`Version ${published_version} is published.`);
      onClose();
    },
  });

  const faulty = known.findIndex(
    ({ outline }, index) => outline?.problem && definition.stages[index]?.enabled !== false,
  );
  if (faulty >= 0) {
    const goThere = () => {
      show({ stage: faulty + 1, view: "table" });
      onClose();
    };
    return (
      <Modal opened title="This draft is not ready to publish" onClose={onClose}>
        <Alert color="red" p="sm" icon={<IconAlertTriangle size={18} />}>
          Stage {faulty + 1}: {known[faulty]?.outline?.problem?.message}
        </Alert>
        <Group justify="flex-end" mt="md">
          <Button onClick={goThere} data-autofocus>
            Go to stage {faulty + 1}
          </Button>
        </Group>
      </Modal>
    );
  }

  const { targets } = definition;
  const isFile = (source?.definition.source as Settings | undefined)?.type === "file";
  const reads = isFile
    ? `It will read “${definition.source}” from its start.`
    : `It will run on each new event of “${definition.source}”, with this page open or closed.`;
  return (
    <Dialog
      title={`Publish “${definition.name}”?`}
      action="Publish"
      busy={publish.isPending}
      error={publish.error}
      onSubmit={publish.mutate}
      onClose={onClose}
    >
      <Text>
        {running ? `This draft will take over from version ${running.version}.` : reads}{" "}
        {targets.length
          ? `Its results will go to ${list.format(targets.map((name) => `“${name}”`))}.`
          : "It sends to no target, so its results will only be kept here."}
      </Text>
      {running ? (
        <Section label="What has changed">
          <ChangeList from={running.definition} />
        </Section>
      ) : (
        <Text c="dimmed">You can go on editing the draft. That changes nothing until you publish again.</Text>
      )}
    </Dialog>
  );
}

function RunningVersion() {
  const { item, show } = useEditor();
  const status = useStatus(item.id).data;
  return (
    <UnstyledButton onClick={() => show({ view: "published" })} px={6}>
      <Group gap={8} wrap="nowrap">
        <Text c="dimmed">Version {item.published_version}</Text>
        {status && <StateBadge state={status.state} error={status.error} />}
      </Group>
    </UnstyledButton>
  );
}

export function PublishButton() {
  const { item, readOnly } = useEditor();
  const [open, setOpen] = useState(false);
  const published = item.published_version !== null;
  return (
    <>
      {published && <RunningVersion key={item.published_version} />}
      {!readOnly && (
        <Button
          leftSection={<IconRocket size={16} stroke={1.75} />}
          disabled={published && !item.draft_changed}
          onClick={() => setOpen(true)}
        >
          {!published ? "Publish" : item.draft_changed ? "Publish changes" : "Published"}
        </Button>
      )}
      {open && <PublishDialog onClose={() => setOpen(false)} />}
    </>
  );
}
