/** The exploration from top to bottom: its source, its stages and its targets. */
import {
  closestCenter,
  DndContext,
  type DragEndEvent,
  KeyboardSensor,
  PointerSensor,
  useSensor,
  useSensors,
} from "@dnd-kit/core";
import {
  arrayMove,
  SortableContext,
  sortableKeyboardCoordinates,
  verticalListSortingStrategy,
} from "@dnd-kit/sortable";
import { Text } from "@mantine/core";

import { useEditor } from "../context";
import classes from "../editor.module.css";
import { SendTo } from "../publish/SendTo";
import { AddStageMenu } from "./AddStageMenu";
import { SourceCard } from "./SourceCard";
import { StageCard } from "./StageCard";

const POINTER = { activationConstraint: { distance: 4 } };
const KEYBOARD = { coordinateGetter: sortableKeyboardCoordinates };

export function StageList() {
  const { draft, definition, known, selected, show, readOnly } = useEditor();
  const { stages } = definition;
  const sensors = useSensors(useSensor(PointerSensor, POINTER), useSensor(KeyboardSensor, KEYBOARD));

  function move(from: number, to: number) {
    draft.edit((now) => ({ ...now, stages: arrayMove(now.stages, from, to) }));
    show({ stage: draft.definition.stages.findIndex(({ id }) => id === stages[selected - 1]?.id) + 1 });
  }
  function drop({ active, over }: DragEndEvent) {
    const [from = 0, to = 0] = [active, over ?? active].map((end) => stages.findIndex(({ id }) => id === end.id));
    move(from, to);
  }

  return (
    <nav className={classes.stages} aria-label="Stages">
      <SourceCard />
      <DndContext
        sensors={sensors}
        collisionDetection={closestCenter}
        modifiers={[({ transform }) => ({ ...transform, x: 0 })]}
        onDragEnd={drop}
      >
        <SortableContext items={stages} strategy={verticalListSortingStrategy}>
          {stages.map(
            (stage, index) =>
              known[index] && (
                <StageCard key={stage.id} stage={stage} index={index} known={known[index]} onMove={move} />
              ),
          )}
        </SortableContext>
      </DndContext>
      {!readOnly && (
        <>
          <div className={classes.link} />
          <AddStageMenu after={stages.length} />
          {stages.length === 0 && (
            <Text size="xs" c="dimmed" ta="center" pt={8}>
              Or click a heading or a value in the table.
            </Text>
          )}
        </>
      )}
      <div className={classes.link} data-hidden={(!readOnly && stages.length === 0) || undefined} />
      <SendTo />
    </nav>
  );
}
