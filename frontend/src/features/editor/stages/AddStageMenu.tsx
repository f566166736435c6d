/** Offers the types of stage, and adds one at a place in the list. */
import { ActionIcon, Button, Menu, Text, ThemeIcon } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";

import type { Declared } from "@/lib/api/types";

import { useEditor } from "../context";
import classes from "../editor.module.css";
import { newStage } from "./defaults";
import { fieldsAfter } from "./known";
import { StageIcon } from "./StageIcon";

export function AddStageMenu({ after, between = false }: { after: number; between?: boolean }) {
  const { definition, declarations, catalog, preview, addStage } = useEditor();
  function add(declared: Declared) {
    const input = fieldsAfter(after, definition.stages, preview.outline);
    const references = catalog.filter((item) => item.kind === "reference");
    addStage(after, newStage(declared, { input, references, status: preview.latest?.status }));
  }
  return (
    <Menu position={between ? "bottom-start" : "right-start"} width={380}>
      <Menu.Target>
        {between ? (
          <ActionIcon
            className={classes.insert}
            size={18}
            radius="xl"
            variant="filled"
            color=""
            aria-label={`Insert a stage before stage ${after + 1}`}
          >
            <IconPlus size={12} stroke={2.5} />
          </ActionIcon>
        ) : (
          <Button variant="light" fullWidth leftSection={<IconPlus size={16} />}>
            Add a stage
          </Button>
        )}
      </Menu.Target>
      <Menu.Dropdown mah="70dvh" style={{ overflowY: "auto" }}>
        {declarations.stages.map((declared) => (
          <Menu.Item
            key={declared.type}
            onClick={() => add(declared)}
            leftSection={
              <ThemeIcon size={28} variant="light" color="gray">
                <StageIcon type={declared.type} />
              </ThemeIcon>
            }
          >
            <Text fw={500}>{declared.title}</Text>
            <Text size="xs" c="dimmed">
              {declared.description}
            </Text>
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
