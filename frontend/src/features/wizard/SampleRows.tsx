// The sample's rows and what in them does not fit, or else why there are none.
import { Alert, Button, List, Popover, Text } from "@mantine/core";
import { IconAlertTriangle, IconTable } from "@tabler/icons-react";
import { formatCount } from "@/components/results/format";
import { SomeRows } from "@/components/SomeRows";
import { EmptyState, Loading } from "@/components/states";
import type { Sample } from "@/lib/api/types";
import type { StepProps } from "./draft";
import { ReadingProblem } from "./ReadingProblem";
import type { Sampled } from "./useSample";

const MOST_PROBLEMS = 20;

export function SampleRows({ sampled: { hasData, sample, error }, ...step }: StepProps & { sampled: Sampled }) {
  if (error) return <ReadingProblem {...step} error={error} />;
  if (!hasData) {
    return (
      <EmptyState icon={IconTable} title="No example yet">
        Paste one above to check its fields, or go on without: the first events that arrive then set the shape.
      </EmptyState>
    );
  }
  if (!sample) return <Loading label="Reading the data" />;
  return (
    <>
      {sample.problems.length > 0 && <Misfits {...sample} />}
      <SomeRows {...sample} time_zone={String(step.draft.definition.time_zone)} />
    </>
  );
}

function Misfits({ problems, problem_count }: Sample) {
  return (
    <Alert color="orange" radius={0} py={6} px="sm" flex="none" icon={<IconAlertTriangle size={16} />}>
      <Text>
        {formatCount(problem_count)} {problem_count === 1 ? "row or value does" : "rows or values do"} not fit, and will
        be set aside.{" "}
        <Popover width={480} shadow="md" position="bottom">
          <Popover.Target>
            <Button variant="transparent" color="orange" size="compact-sm" h="auto" p={0} td="underline">
              See why
            </Button>
          </Popover.Target>
          <Popover.Dropdown mah={300} style={{ overflowY: "auto" }}>
            <List size="sm" spacing={4}>
              {problems.slice(0, MOST_PROBLEMS).map(({ place, reason }, index) => (
                <List.Item key={index}>
                  <Text span fw={500}>
                    {place}:
                  </Text>{" "}
                  {reason}
                </List.Item>
              ))}
            </List>
          </Popover.Dropdown>
        </Popover>
      </Text>
    </Alert>
  );
}
