/** Two people changed the same part of a draft. One version goes on, and the other is kept as a copy. */
import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";

import { ErrorAlert } from "@/components/states";
import { saveItem } from "@/lib/api/items";
import { unusedName } from "@/lib/names";
import { notifyDone } from "@/lib/notify";

import { useEditor } from "../context";
import { ChangeList } from "../publish/ChangeList";
import type { Saved } from "./Draft";

export function ConflictDialog({ theirs }: { theirs: Saved }) {
  const { draft, definition: mine, catalog } = useEditor();
  const settle = useMutation({
    async mutationFn(keepMine: boolean) {
      const [kept, other] = keepMine ? [mine, theirs.definition] : [theirs.definition, mine];
      const name = unusedName(`${kept.name.slice(0, 170)} (${keepMine ? "their" : "my"} version)`, catalog);
      const known = new Set(catalog.map((item) => item.name));
      // What the other person renamed meanwhile is known only by its new name.
      const uses = { source: theirs.definition.source, targets: other.targets.filter((target) => known.has(target)) };
      await saveItem({ definition: { ...other, ...uses, name } });
      draft.rebase(theirs, { ...kept, source: theirs.definition.source });
      notifyDone(`The other version is kept as “${name}”.`);
    },
  });
  const choice = (keepMine: boolean) => ({
    onClick: () => settle.mutate(keepMine),
    loading: settle.isPending && settle.variables === keepMine,
    disabled: settle.isPending,
  });
  return (
    <Modal opened title="Someone else changed this draft" onClose={() => {}} withCloseButton={false}>
      <Stack>
        <Text>It was saved elsewhere while you were editing. Compared with that version, yours has these changes:</Text>
        <ChangeList from={theirs.definition} />
        <Text c="dimmed">Nothing is lost: the version that you do not pick is saved in the catalog as a copy.</Text>
        <ErrorAlert error={settle.error} />
        <Group justify="flex-end" gap="xs">
          <Button variant="default" {...choice(false)}>
            Go on with theirs
          </Button>
          <Button {...choice(true)}>Go on with mine</Button>
        </Group>
      </Stack>
    </Modal>
  );
}
