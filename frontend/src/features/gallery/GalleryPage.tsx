/** The gallery as a page: a question and a stream start an exploration. */
import { Box, Group, Modal, Stack, Text, Title } from "@mantine/core";
import { useState } from "react";

import { questionOf } from "@/components/gallery/categories";
import { Gallery } from "@/components/gallery/Gallery";
import { Sketch } from "@/components/gallery/Sketch";
import { Loaded } from "@/components/states";
import { StreamPicker } from "@/components/StreamPicker";
import { useDeclarations } from "@/lib/api/items";
import { useCanEdit } from "@/lib/api/session";
import type { Declared } from "@/lib/api/types";
import { usePageTitle } from "@/lib/usePageTitle";
import { useReturnFocus } from "@/lib/useReturnFocus";

function StartDialog({ stage, onClose }: { stage: Declared; onClose: () => void }) {
  useReturnFocus();
  return (
    <Modal opened onClose={onClose} title={stage.title} size={600} centered={false} yOffset="12vh">
      <Group wrap="nowrap" mb="md" p="sm" bdrs="md" bg="var(--osa-canvas)">
        <Box w={160} h={64} flex="none">
          <Sketch type={stage.type} />
        </Box>
        <div>
          <Text fw={500}>{questionOf(stage)}</Text>
          <Text c="dimmed" fz={13}>
            {stage.description}
          </Text>
        </div>
      </Group>
      <StreamPicker first={stage} />
    </Modal>
  );
}

export default function GalleryPage() {
  const [picked, setPicked] = useState<Declared | null>(null);
  const canEdit = useCanEdit();
  usePageTitle("Gallery");
  return (
    <Stack h="100%" maw={1180} mx="auto" px="xl" pt="lg">
      <div>
        <Title>Gallery</Title>
        <Text c="dimmed">
          {canEdit
            ? "Pick the question that is most like yours, and then the stream to ask it of."
            : "The questions that an exploration can answer. Your role does not allow starting one."}
        </Text>
      </div>
      <Box flex={1} mih={0}>
        <Loaded query={useDeclarations()}>
          {({ stages }) => <Gallery stages={stages} onPick={canEdit ? setPicked : undefined} />}
        </Loaded>
      </Box>
      {picked && <StartDialog stage={picked} onClose={() => setPicked(null)} />}
    </Stack>
  );
}
