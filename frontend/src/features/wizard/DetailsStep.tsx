// The second step: the settings of the source or the sink, drawn from its declaration.
import { Stack, Text } from "@mantine/core";
import { SchemaForm } from "@/components/forms/SchemaForm";
import { connectorKey, connectorOf, type StepProps } from "./draft";
import { FileField } from "./FileField";
import { useConnectors } from "./useConnectors";
import type { Uploader } from "./useUpload";

const OF_STREAMS_ONLY = ["speed", "loop", "sort"];

export function DetailsStep({ draft: { definition }, define, problem, upload }: StepProps & { upload: Uploader }) {
  const { chosen } = useConnectors(definition);
  const key = connectorKey(definition.kind);
  const connector = connectorOf(definition);
  return (
    <Stack gap="sm">
      {connector.type === "file" && (
        <FileField
          path={connector.path as string | undefined}
          upload={upload}
          error={problem?.location === "source.path" ? problem.message : undefined}
        />
      )}
      {connector.type === "rest" && (
        <Text>
          There is nothing to set up. Once the stream is saved, its page shows the address to post events to, with an
          example. Events can be JSON, JSON Lines, CSV or XML.
        </Text>
      )}
      {chosen && (
        <SchemaForm
          schema={chosen.schema}
          value={connector}
          onChange={(value) => define({ [key]: value })}
          problem={problem}
          path={key}
          hide={["path", ...(definition.kind === "reference" ? OF_STREAMS_ONLY : [])]}
        />
      )}
    </Stack>
  );
}
