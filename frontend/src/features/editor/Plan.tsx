/** How the draft is computed: the steps that each stage comes down to. */
import { Text, Timeline } from "@mantine/core";
import { IconActivity } from "@tabler/icons-react";

import { plural } from "@/components/results/format";

import { useEditor } from "./context";
import classes from "./editor.module.css";
import { StageIcon } from "./stages/StageIcon";

function Heading({ words, count, noun }: { words: string; count?: number | null; noun: string }) {
  return (
    <Text fw={500} pt={3}>
      {words}{" "}
      <Text span c="dimmed">
        {typeof count === "number" && `· ${plural(count, noun)}`}
      </Text>
    </Text>
  );
}

export function Plan() {
  const { definition, known, preview } = useEditor();
  return (
    <Timeline bulletSize={28} lineWidth={2} classNames={{ itemBullet: classes.bullet }}>
      <Timeline.Item bullet={<IconActivity size={16} stroke={1.75} />}>
        <Heading words={`Read ${definition.source}`} count={preview.latest?.counts[0]} noun="event" />
      </Timeline.Item>
      {definition.stages.map((stage, index) => {
        const { outline, count } = known[index] ?? {};
        const idle =
          stage.enabled === false
            ? "It is switched off."
            : "It has no plan until it and the stages before it are in order.";
        return (
          <Timeline.Item key={stage.id} mt="md" bullet={<StageIcon type={stage.type} />}>
            <Heading words={outline?.sentence ?? stage.type} count={count} noun="result" />
            {outline?.plan.length ? (
              <ul className={`${classes.steps} monospace`} aria-label={`Steps of stage ${index + 1}`}>
                {outline.plan.map((line, place) => (
                  <li key={place}>{line}</li>
                ))}
              </ul>
            ) : (
              <Text c="dimmed">{idle}</Text>
            )}
          </Timeline.Item>
        );
      })}
    </Timeline>
  );
}
