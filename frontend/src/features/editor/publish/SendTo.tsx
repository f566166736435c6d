/** The targets that the published results go to. */
import { ActionIcon, Anchor, Button, Group, Menu, Stack, Text, ThemeIcon, Tooltip } from "@mantine/core";
import { IconDownload, IconPlus, IconSend, IconTargetArrow } from "@tabler/icons-react";
import { useState } from "react";
import { Link } from "react-router";

import { itemPath } from "@/components/kinds";
import { NewTargetDialog } from "@/components/NewTargetDialog";
import { plural } from "@/components/results/format";
import { apiUrl } from "@/lib/api/client";
import { useStatus } from "@/lib/api/items";
import type { Item } from "@/lib/api/types";

import { useEditor } from "../context";
import classes from "../editor.module.css";
import { RemoveButton } from "../widgets/parts";
import { usePublished } from "./usePublished";

function Target({ target, fed, onRemove }: { target: Item; fed: boolean; onRemove?: () => void }) {
  const status = useStatus(target.id).data;
  const rows = status?.events ?? 0;
  return (
    <Group gap={2} wrap="nowrap" pl={36} role="listitem">
      <div style={{ flex: 1, minWidth: 0 }}>
        <Anchor component={Link} to={itemPath(target)} display="block" truncate>
          {target.name}
        </Anchor>
        <Text size="xs" c={status?.error ? "var(--mantine-color-error)" : "dimmed"}>
          {status?.error ?? (fed ? `${plural(rows, "row")} written` : "Gets results once you publish")}
        </Text>
      </div>
      {rows > 0 && (
        <Tooltip label="Download the file">
          <ActionIcon
            component="a"
            size={26}
            href={apiUrl(`targets/${target.id}/download/`)}
            download
            aria-label={`Download ${target.name}`}
          >
            <IconDownload size={16} stroke={1.75} />
          </ActionIcon>
        </Tooltip>
      )}
      {onRemove && <RemoveButton label={`Stop sending to ${target.name}`} onClick={onRemove} />}
    </Group>
  );
}

export function SendTo() {
  const { item, draft, definition, catalog, readOnly } = useEditor();
  const [creating, setCreating] = useState(false);
  const fed = usePublished(item)?.definition.targets ?? [];
  const targets = catalog.filter(({ kind }) => kind === "target");
  const others = targets.filter(({ name }) => !definition.targets.includes(name));
  const chosen = definition.targets.flatMap((name) => targets.filter((target) => target.name === name));
  const add = ({ name }: Item) => draft.edit((now) => ({ ...now, targets: [...now.targets, name] }));
  const remove = ({ name }: Item) =>
    draft.edit((now) => ({ ...now, targets: now.targets.filter((each) => each !== name) }));
  return (
    <section className={classes.card} aria-label="Send to">
      <Stack gap={6} p={8} pl={10}>
        <Group gap={10} wrap="nowrap">
          <ThemeIcon size={26} variant="light" color="gray">
            <IconSend size={16} stroke={1.75} aria-hidden />
          </ThemeIcon>
          <Text flex={1}>Send to{readOnly && chosen.length === 0 && " no target"}</Text>
          {!readOnly && (
            <Menu position="bottom-end" width={260}>
              <Menu.Target>
                <Button variant="subtle" size="compact-xs" leftSection={<IconPlus size={14} />}>
                  Add a target
                </Button>
              </Menu.Target>
              <Menu.Dropdown mah={360} style={{ overflowY: "auto" }}>
                <Menu.Item leftSection={<IconPlus size={16} />} onClick={() => setCreating(true)}>
                  New CSV target…
                </Menu.Item>
                {others.length > 0 && <Menu.Divider />}
                {others.map((target) => (
                  <Menu.Item key={target.id} leftSection={<IconTargetArrow size={16} />} onClick={() => add(target)}>
                    {target.name}
                  </Menu.Item>
                ))}
              </Menu.Dropdown>
            </Menu>
          )}
        </Group>
        {chosen.length > 0 && (
          <Stack gap={6} role="list">
            {chosen.map((target) => (
              <Target
                key={target.id}
                target={target}
                fed={fed.includes(target.name)}
                onRemove={readOnly ? undefined : () => remove(target)}
              />
            ))}
          </Stack>
        )}
      </Stack>
      <NewTargetDialog
        opened={creating}
        onClose={() => setCreating(false)}
        suggestedName={`${definition.name} results`}
        onCreated={add}
      />
    </section>
  );
}
