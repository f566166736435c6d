// The last step of a stream or a reference: its shape, beside real rows read with it.
import { Box, Center, SimpleGrid, Stack, Textarea, TextInput } from "@mantine/core";
import { Fields } from "@/components/Fields";
import { useItems } from "@/lib/api/items";
import type { Field } from "@/lib/api/types";
import { connectorOf, type StepProps } from "./draft";
import { FileField } from "./FileField";
import { SampleRows } from "./SampleRows";
import { ShapePicker } from "./ShapePicker";
import { TimeSettings } from "./TimeSettings";
import type { Sampled } from "./useSample";
import type { Uploader } from "./useUpload";
import classes from "./Wizard.module.css";

interface Props extends StepProps {
  sampled: Sampled;
  upload: Uploader;
  /** The fields that the saved item has taken from its data. */
  known: Field[];
  /** The first step was skipped, so the name is asked for here. */
  asksName: boolean;
}

export function DataStep({ sampled, upload, known, asksName, ...step }: Props) {
  const { draft, update, define } = step;
  const { type, path } = connectorOf(draft.definition);
  const shape = useItems("shape").data?.find(({ name }) => name === draft.definition.shape);
  const detected = sampled.sample?.fields ?? known;

  if (type === "file" && (upload.file || !path)) {
    return (
      <Center flex={1}>
        <Box w={520}>
          <FileField upload={upload} />
        </Box>
      </Center>
    );
  }
  return (
    <div className={classes.data}>
      <Stack gap="sm" className={classes.settings}>
        {asksName && (
          <TextInput
            label="Name"
            value={draft.definition.name}
            onChange={(event) => define({ name: event.target.value })}
          />
        )}
        <SimpleGrid
          cols={draft.definition.kind === "stream" && type !== "generator" ? 2 : 1}
          spacing="xs"
          verticalSpacing="sm"
        >
          <TimeSettings {...step} sample={sampled.sample} fields={draft.fields ?? shape?.fields ?? detected} />
        </SimpleGrid>
        {type === "generator" ? (
          <Fields fields={detected} />
        ) : (
          <ShapePicker {...step} automatic="Detected from the data" detected={detected} size="xs" />
        )}
      </Stack>
      <Stack gap={0} miw={0} mih={0} aria-busy={sampled.reading}>
        {type === "rest" && (
          <Textarea
            label="Example events"
            placeholder={'{"sensor": "Boiler", "temperature": 71.5, "time": "2026-01-01T09:30:00Z"}'}
            className={classes.pasted}
            classNames={{ input: "monospace" }}
            rows={4}
            value={draft.pasted}
            onChange={(event) => update({ pasted: event.target.value })}
          />
        )}
        <SampleRows {...step} sampled={sampled} />
      </Stack>
    </div>
  );
}
