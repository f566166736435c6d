/** How the draft differs from another version. */
import { Badge, Group, Stack, Text } from "@mantine/core";

import { type Preview, usePreview } from "@/components/results/usePreview";

import { useEditor } from "../context";
import type { Definition, DraftStage } from "../draft/definition";
import { knownOf } from "../stages/known";
import { changesBetween } from "./changes";

const COLOURS = { Added: "teal", Changed: undefined, Removed: "red", Moved: "gray" };

export function ChangeList({ from }: { from: Definition }) {
  const { definition, preview } = useEditor();
  // Only the other version's sentences are wanted, so its preview reads next to nothing.
  const other = usePreview({
    source: definition.source,
    stages: from.stages,
    time_zone: null,
    stage: 0,
    history: "1ms",
  });
  const sentence = (answers: Preview) => (stage: DraftStage) => knownOf([stage], answers)[0]?.outline?.sentence ?? "…";
  const changes = changesBetween(from, definition, sentence(other), sentence(preview));
  return (
    <Stack gap={8} role="list" aria-label="Changes">
      {changes.map(({ kind, text, was }, index) => (
        <Group key={index} gap="xs" wrap="nowrap" align="flex-start" role="listitem">
          <Badge color={COLOURS[kind]} w={78} px={0} flex="none">
            {kind}
          </Badge>
          <div style={{ overflowWrap: "anywhere" }}>
            <Text>{text}</Text>
            {was && (
              <Text size="xs" c="dimmed">
                Was: {was}
              </Text>
            )}
          </div>
        </Group>
      ))}
      {changes.length === 0 && <Text c="dimmed">Nothing that affects the results.</Text>}
    </Stack>
  );
}
