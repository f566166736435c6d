/** The editor's top line: the name, whether the draft is saved, undo and redo, and publishing. */
import { Badge, Button, Divider, Group, Loader, Modal, Text, TextInput, Title } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import {
  IconAlertTriangle,
  IconArrowBackUp,
  IconArrowForwardUp,
  IconCloudCheck,
  IconEye,
  IconListNumbers,
  IconPencil,
  IconSitemap,
} from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { lazy, Suspense, useState } from "react";

import { Dialog } from "@/components/Dialog";
import { FavouriteStar } from "@/components/itemActions";
import { Loading } from "@/components/states";
import { saveItem } from "@/lib/api/items";

import { useEditor } from "./context";
import { closeDefinition, same } from "./draft/definition";
import { savedOf } from "./draft/useDraft";
import classes from "./editor.module.css";
import { Plan } from "./Plan";
import { PublishButton } from "./publish/PublishButton";
import { IconButton } from "./widgets/parts";

const Topology = lazy(() => import("./Topology"));

/** The name is saved by itself, so that one that is taken never holds up the saving of the draft. */
function RenameDialog({ onClose }: { onClose: () => void }) {
  const { item, draft, definition } = useEditor();
  const [name, setName] = useState(definition.name);
  const rename = useMutation({
    async mutationFn() {
      await draft.mustBeSaved();
      const { revision } = draft.state.base;
      await draft.replaceWith(async () =>
        savedOf(
          await saveItem({
            definition: { ...closeDefinition(draft.definition), name },
            item: { id: item.id, revision },
          }),
        ),
      );
    },
    onSuccess: onClose,
  });
  return (
    <Dialog
      title="Rename the exploration"
      action="Rename"
      busy={rename.isPending}
      error={rename.error}
      onSubmit={rename.mutate}
      onClose={onClose}
    >
      <TextInput
        label="Name"
        data-autofocus
        value={name}
        onFocus={(event) => event.target.select()}
        onChange={(event) => setName(event.target.value)}
      />
    </Dialog>
  );
}

function SaveState() {
  const { draft, readOnly } = useEditor();
  const { failure, theirs } = draft.state;
  if (readOnly) {
    return (
      <Badge color="gray" leftSection={<IconEye size={14} />} style={{ flex: "none" }}>
        View only
      </Badge>
    );
  }
  if (failure || theirs) {
    return (
      <Group gap={6} wrap="nowrap" miw={110} c="var(--mantine-color-error)" role="alert" title={failure ?? undefined}>
        <IconAlertTriangle size={16} style={{ flex: "none" }} />
        <Text truncate>Not saved. {failure}</Text>
      </Group>
    );
  }
  return (
    <Group gap={6} wrap="nowrap" c="dimmed" flex="none">
      {draft.dirty ? <Loader size={12} mx={2} color="gray" /> : <IconCloudCheck size={16} stroke={1.75} />}
      <Text>{draft.dirty ? "Draft, saving…" : "Draft, saved"}</Text>
    </Group>
  );
}

function UndoButtons() {
  const { draft, show } = useEditor();
  const { past, future } = draft.state.history;

  /** Takes a step through the history, and selects the stage that it changed. */
  function travel(step: () => void) {
    const before = draft.definition.stages;
    step();
    const after = draft.definition.stages;
    if (same(before, after)) return;
    const changed = after.findIndex((stage, index) => !same(stage, before[index]));
    show({ stage: changed < 0 ? after.length : changed + Number(after.length >= before.length) });
  }
  const byKey = (step: () => void) => (event: KeyboardEvent) => {
    if ((event.target as Element).closest("[role=dialog]")) return;
    event.preventDefault();
    travel(step);
  };
  const passive = { preventDefault: false };
  useHotkeys(
    [
      ["mod+Z", byKey(draft.undo), passive],
      ["mod+shift+Z", byKey(draft.redo), passive],
      ["mod+Y", byKey(draft.redo), passive],
    ],
    [],
    true,
  );
  return (
    <Group gap={4} wrap="nowrap">
      <IconButton label="Undo" icon={IconArrowBackUp} disabled={!past.length} onClick={() => travel(draft.undo)} />
      <IconButton label="Redo" icon={IconArrowForwardUp} disabled={!future.length} onClick={() => travel(draft.redo)} />
      <Divider orientation="vertical" ml={6} />
    </Group>
  );
}

export function Toolbar() {
  const { item, definition, readOnly } = useEditor();
  const [open, setOpen] = useState<"rename" | "plan" | "topology" | null>(null);
  const close = () => setOpen(null);
  return (
    <Group className={classes.toolbar} gap="sm" wrap="nowrap">
      <Group gap={2} wrap="nowrap" miw={0}>
        <Title order={1} fz="md" mr={4} className={classes.truncate}>
          {definition.name}
        </Title>
        {!readOnly && <IconButton label="Rename the exploration" icon={IconPencil} onClick={() => setOpen("rename")} />}
        <FavouriteStar item={item} />
      </Group>
      <SaveState />
      <Group gap="xs" ml="auto" wrap="nowrap" flex="none">
        {!readOnly && <UndoButtons />}
        <Button
          variant="subtle"
          color="gray"
          px="xs"
          leftSection={<IconListNumbers size={16} stroke={1.75} />}
          onClick={() => setOpen("plan")}
        >
          Plan
        </Button>
        <Button
          variant="subtle"
          color="gray"
          px="xs"
          leftSection={<IconSitemap size={16} stroke={1.75} />}
          onClick={() => setOpen("topology")}
        >
          Topology
        </Button>
        <PublishButton />
      </Group>
      {open === "rename" && <RenameDialog onClose={close} />}
      <Modal opened={open === "plan"} onClose={close} title="How the draft is computed" size={820}>
        <Plan />
      </Modal>
      <Modal opened={open === "topology"} onClose={close} title="Topology" size={900}>
        <Suspense fallback={<Loading />}>
          <Topology id={item.id} />
        </Suspense>
      </Modal>
    </Group>
  );
}
