/** Above a pattern's results: the events that went into it, with the matches marked. */
import { Group, Select, Text } from "@mantine/core";
import { useDebouncedState, useLocalStorage } from "@mantine/hooks";
import { IconChevronDown, IconChevronUp } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { lazy, Suspense, useId, useState } from "react";

import type { Marked } from "@/components/charts/MarkedChart";
import { yChoices } from "@/components/charts/settings";
import { formatCount } from "@/components/results/format";
import type { Shown } from "@/components/results/previewState";
import { isMeasure } from "@/components/results/roles";
import { type Field, findField, type Stage, type StageOutline } from "@/components/results/types";
import { Loading } from "@/components/states";

import { fieldsIn } from "../conditions/print";
import { useEditor } from "../context";
import classes from "../editor.module.css";
import { IconButton } from "../widgets/parts";

const loadChart = () => import("@/components/charts/MarkedChart");
const MarkedChart = lazy(loadChart);
/** A live chart rests this long for every so many events, since the server reads them all for it. */
const REDRAW_MS = 1000;
const REDRAW_EVENTS = 250_000;
const LANES = "\n"; // no field has this name

const matches = (count: number) => `${formatCount(count)} ${count === 1 ? "match" : "matches"}`;

/** The number that the stage looks at, if it looks at one. */
function watched(stage: Stage, outline: StageOutline | undefined, numbers: Field[]): Field | undefined {
  const named = (names: unknown[]) => names.flatMap((name) => findField(numbers, String(name ?? "")) ?? []);
  const compared = Object.values(outline?.conditions ?? {}).flatMap(fieldsIn);
  return named([stage.field, stage.fields].flat())[0] ?? named(compared).find(isMeasure);
}

function describe({ series, group_count, in_sight }: Marked, zoomed: boolean): string {
  const marked = series.reduce((sum, { marks }) => sum + marks.length, 0);
  return [
    `${marked < in_sight ? `${formatCount(marked)} of ` : ""}${matches(in_sight)} marked`,
    zoomed && " in this stretch",
    series.length < group_count && `, in ${series.length} of ${formatCount(group_count)} groups`,
  ]
    .filter(Boolean)
    .join("");
}

export function MatchesChart({ results, stage }: { results: Shown; stage: Stage }) {
  const { preview, known, definition, timeZone } = useEditor();
  const [folded, setFolded] = useLocalStorage({
    key: "osa matches folded",
    defaultValue: false,
    getInitialValueInEffect: false,
  });
  const [picked, setPicked] = useState<string | null>(null);
  const [chosen, setChosen] = useState<{ of: string; group: string } | null>(null);
  const [zoom, setZoom] = useDebouncedState<{ of: string; between: [number, number] | null } | null>(null, 150);

  const { input = [], outline } = known[definition.stages.findIndex(({ id }) => id === stage.id)] ?? {};
  const numbers = yChoices(input);
  const field = picked === LANES ? undefined : (findField(numbers, picked) ?? watched(stage, outline, numbers));
  const by = Array.isArray(stage.by) ? stage.by.map(String) : [];
  const group = chosen?.of === String(by) ? chosen.group : null;
  const subject = JSON.stringify([field?.name, by, group, results.asked.query.history]);
  const marking = { y: field?.name ?? null, by, group, between: zoom?.of === subject ? zoom.between : null };

  const { data } = useQuery({
    queryKey: ["marks", useId(), results.epoch, results.status.state, marking],
    async queryFn() {
      void loadChart().catch(() => null); // while the server works
      const answer = await preview.inquire<{ marked: Marked | null }>({ type: "marks", stage: results.stage, marking });
      return answer?.marked ? { marked: answer.marked, field, subject, zoomed: marking.between !== null } : null;
    },
    enabled: !folded && !preview.busy && !preview.old,
    refetchInterval:
      results.status.state === "live" &&
      REDRAW_MS * Math.ceil((results.counts[results.stage - 1] || 1) / REDRAW_EVENTS),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

  const shown = folded ? undefined : data;
  const summary = shown ? describe(shown.marked, shown.zoomed) : "Matches on a chart";
  const groups = shown?.field && by.length > 0 ? shown.marked.groups : [];
  return (
    <section className={classes.matches} data-folded={folded || undefined} aria-label="Matches on a chart">
      <Group gap="xs" wrap="nowrap" h={42} pl="md" pr={10} flex="none">
        <span className={classes.mark} />
        <Text fz={13} fw={500} mr="auto" truncate>
          {summary}
          {shown && !shown.zoomed && (
            <Text span inherit fw={400} c="dimmed">
              {" "}
              · scroll to zoom
            </Text>
          )}
        </Text>
        {groups.length > 0 && (
          <Select
            size="xs"
            w={190}
            searchable
            aria-label="Group on the chart"
            comboboxProps={{ width: 260, position: "bottom-start" }}
            data={groups.map((each) => ({ value: each.group, label: `${by.join(", ")} ${each.group}` }))}
            renderOption={({ option }) => (
              <Group justify="space-between" wrap="nowrap" w="100%">
                <Text size="xs" truncate>
                  {option.value}
                </Text>
                <Text size="xs" c="dimmed" flex="none">
                  {matches(groups.find((each) => each.group === option.value)?.matches ?? 0)}
                </Text>
              </Group>
            )}
            value={shown?.marked.series[0]?.name ?? null}
            onFocus={(event) => event.target.select()}
            onChange={(next) => next !== null && setChosen({ of: String(by), group: next })}
          />
        )}
        {!folded && (
          <Select
            size="xs"
            w={160}
            aria-label="Value on the chart"
            data={[{ value: LANES, label: "Events over time" }, ...numbers.map(({ name }) => name)]}
            value={field?.name ?? LANES}
            onChange={setPicked}
          />
        )}
        <IconButton
          label={folded ? "Show the chart" : "Hide the chart"}
          icon={folded ? IconChevronDown : IconChevronUp}
          onClick={() => setFolded(!folded)}
        />
      </Group>
      {!folded && data === undefined && !preview.old && <Loading />}
      {shown && (
        <Suspense fallback={<Loading />}>
          <MarkedChart
            {...{ ...shown, timeZone }}
            label={`${shown.field?.name ?? "Events"} over time: ${summary}`}
            onZoom={(between) => setZoom({ of: shown.subject, between })}
          />
        </Suspense>
      )}
    </section>
  );
}
