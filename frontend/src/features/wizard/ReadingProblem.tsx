// Why the data cannot be read, together with the setting that puts it right.
import { Button, Stack } from "@mantine/core";
import { IconFileAlert } from "@tabler/icons-react";
import { useState } from "react";
import { SchemaForm } from "@/components/forms/SchemaForm";
import { EmptyState } from "@/components/states";
import { problemOf } from "@/lib/api/client";
import type { Settings } from "@/lib/api/types";
import { connectorOf, type StepProps } from "./draft";
import { useConnectors } from "./useConnectors";

export function ReadingProblem({ draft: { definition }, define, error }: StepProps & { error: unknown }) {
  const { message, location } = problemOf(error);
  const schema = useConnectors(definition).chosen?.schema;
  const source = connectorOf(definition);
  const name = /^source\.(\w+)$/.exec(location ?? "")?.[1] ?? "";
  const setting = name === "path" ? undefined : schema?.properties?.[name];
  // A choice is tried at once. What is typed waits for the button, or the control would go in mid-word.
  const isChoice = Boolean(setting?.["x-labels"]);
  const [typed, setTyped] = useState<Settings>();

  function apply(changed = typed ?? source) {
    setTyped(undefined);
    define({ source: changed });
  }

  const fix = setting && (
    <Stack w={320} ta="left" gap="sm">
      <SchemaForm
        schema={{ ...schema, properties: { [name]: { ...setting, "x-advanced": false } } }}
        value={typed ?? source}
        onChange={isChoice ? apply : setTyped}
      />
      {!isChoice && <Button onClick={() => apply()}>Read it again</Button>}
    </Stack>
  );
  const advice = !fix && source.type === "file" && " To use another file, drop it here.";
  return (
    <div role="alert">
      <EmptyState
        icon={IconFileAlert}
        color="orange"
        title={fix ? "One more setting is needed" : "The data cannot be read"}
        actions={fix}
      >
        {message}
        {advice}
      </EmptyState>
    </div>
  );
}
