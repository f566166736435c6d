/** A stage in the list: its sentence, its problem, its form and what can be done to it. */
import { useSortable } from "@dnd-kit/sortable";
import { CSS } from "@dnd-kit/utilities";
import { ActionIcon, Button, Group, Menu, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import {
  IconAlertTriangle,
  IconArrowDown,
  IconArrowUp,
  IconCopy,
  IconDotsVertical,
  IconEye,
  IconEyeOff,
  IconGripVertical,
  IconInfoCircle,
  IconTrash,
} from "@tabler/icons-react";

import { type Known, useEditor } from "../context";
import { type DraftStage, withStage } from "../draft/definition";
import classes from "../editor.module.css";
import { AddStageMenu } from "./AddStageMenu";
import { Card } from "./Card";
import { declarationOf } from "./known";
import { fixed, nextStep } from "./problems";
import { StageForm } from "./StageForm";
import { StageIcon } from "./StageIcon";

const PAUSE_MS = 500;

interface Props {
  stage: DraftStage;
  index: number;
  known: Known;
  onMove: (from: number, to: number) => void;
}

function StageMenu({ stage, index, onMove }: Props) {
  const { draft, definition, selected, show, addStage } = useEditor();
  const { enabled, ...settings } = stage;
  const off = enabled === false;
  function remove() {
    draft.edit((now) => ({ ...now, stages: now.stages.filter(({ id }) => id !== stage.id) }));
    if (selected > index) show({ stage: selected - 1 });
  }
  return (
    <Menu position="bottom-end" width={170}>
      <Menu.Target>
        <ActionIcon size={24} className={classes.cardMenu} aria-label={`Actions for stage ${index + 1}`}>
          <IconDotsVertical size={16} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item
          leftSection={off ? <IconEye size={16} /> : <IconEyeOff size={16} />}
          onClick={() => draft.edit((now) => withStage(now, off ? settings : { ...stage, enabled: false }))}
        >
          {off ? "Switch on" : "Switch off"}
        </Menu.Item>
        <Menu.Item leftSection={<IconCopy size={16} />} onClick={() => addStage(index + 1, stage)}>
          Duplicate
        </Menu.Item>
        <Menu.Item
          leftSection={<IconArrowUp size={16} />}
          disabled={index === 0}
          onClick={() => onMove(index, index - 1)}
        >
          Move up
        </Menu.Item>
        <Menu.Item
          leftSection={<IconArrowDown size={16} />}
          disabled={index === definition.stages.length - 1}
          onClick={() => onMove(index, index + 1)}
        >
          Move down
        </Menu.Item>
        <Menu.Divider />
        <Menu.Item color="red" leftSection={<IconTrash size={16} />} onClick={remove}>
          Delete
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}

function StageProblem({ stage, known: { outline, current } }: Props) {
  const { draft, declarations, readOnly } = useEditor();
  const problem = outline?.problem;
  // Half a word is no mistake yet: a new message waits for a pause in the typing.
  const [settled] = useDebouncedValue(problem?.message, PAUSE_MS);
  if (!problem || (problem.code !== "incomplete" && problem.message !== settled)) return null;
  const schema = declarationOf(declarations, stage)?.schema ?? {};
  const unfinished = problem.code === "incomplete";
  const fix = readOnly ? null : fixed(stage, problem);
  const Glyph = unfinished ? IconInfoCircle : IconAlertTriangle;
  return (
    <Group
      className={classes.problem}
      data-unfinished={unfinished || undefined}
      gap={8}
      wrap="nowrap"
      align="flex-start"
      role={unfinished ? "status" : "alert"}
    >
      <Glyph size={16} aria-hidden />
      <div>
        <Text fz={13}>{unfinished ? nextStep(problem, schema) : problem.message}</Text>
        {fix && (
          <Button
            variant="default"
            size="compact-xs"
            mt={6}
            disabled={!current}
            onClick={() => draft.edit((now) => withStage(now, fix))}
          >
            Change it to {problem.suggestion}
          </Button>
        )}
      </div>
    </Group>
  );
}

export function StageCard(props: Props) {
  const { stage, index, known } = props;
  const { declarations, selected, view, readOnly } = useEditor();
  const { attributes, listeners, setNodeRef, setActivatorNodeRef, transform, transition, isDragging } = useSortable({
    id: stage.id,
    disabled: readOnly,
  });
  const title = declarationOf(declarations, stage)?.title ?? stage.type;
  const problem = known.outline?.problem;
  const state = stage.enabled === false ? "off" : problem && problem.code !== "incomplete" ? "faulty" : undefined;
  return (
    <div
      ref={setNodeRef}
      className={classes.sortable}
      style={{ transform: CSS.Translate.toString(transform), transition, zIndex: isDragging ? 2 : undefined }}
    >
      <div className={classes.link}>{!readOnly && <AddStageMenu after={index} between />}</div>
      {!readOnly && (
        <button
          ref={setActivatorNodeRef}
          className={classes.grip}
          aria-label={`Drag stage ${index + 1}`}
          {...attributes}
          {...listeners}
        >
          <IconGripVertical size={14} />
        </button>
      )}
      <Card
        number={index + 1}
        icon={<StageIcon type={stage.type} />}
        sentence={known.outline?.sentence || title}
        count={state === "off" ? "Off" : known.count}
        state={state}
        menu={!readOnly && <StageMenu {...props} />}
      >
        {selected === index + 1 && view !== "published" && <StageForm stage={stage} index={index} known={known} />}
        <StageProblem {...props} />
      </Card>
    </div>
  );
}
