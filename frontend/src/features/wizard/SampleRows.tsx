// The sample's rows, or why they cannot be read together with the setting that puts it right.
import { Alert, Box, Button, List, Popover, Text } from "@mantine/core";
import { IconAlertTriangle, IconFileAlert, IconTable } from "@tabler/icons-react";
import { SchemaForm } from "@/components/forms/SchemaForm";
import { formatCount } from "@/components/results/format";
import { SomeRows } from "@/components/SomeRows";
import { EmptyState, Loading } from "@/components/states";
import { problemOf } from "@/lib/api/client";
import type { Sample } from "@/lib/api/types";
import { connectorOf, type StepProps } from "./draft";
import { useConnectors } from "./useConnectors";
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
      <SomeRows {...sample} timeZone={String(step.draft.definition.time_zone)} />
    </>
  );
}

function ReadingProblem({ draft: { definition }, define, error }: StepProps & { error: unknown }) {
  const { message, location } = problemOf(error);
  const schema = useConnectors(definition).chosen?.schema;
  const name = /^source\.(\w+)$/.exec(location ?? "")?.[1] ?? "";
  const setting = name === "path" ? undefined : schema?.properties?.[name];
  const fix = setting && (
    <Box w={320} ta="left">
      <SchemaForm
        schema={{ ...schema, properties: { [name]: { ...setting, "x-advanced": false } } }}
        value={connectorOf(definition)}
        onChange={(source) => define({ source })}
      />
    </Box>
  );
  return (
    <div role="alert">
      <EmptyState
        icon={IconFileAlert}
        color="orange"
        title={fix ? "One more setting is needed" : "The data cannot be read"}
        actions={fix}
      >
        {message}
      </EmptyState>
    </div>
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
