// The first step: the type, the name, the description and the tags.
import { Group, Radio, SimpleGrid, Stack, TagsInput, Text, Textarea, TextInput } from "@mantine/core";
import { IconBolt, IconFileSpreadsheet, IconPlug, IconWebhook, type Icon } from "@tabler/icons-react";
import { useTags } from "@/lib/api/items";
import { isWithin } from "@/lib/jsonSchema";
import { connectorKey, connectorOf, type StepProps } from "./draft";
import { useConnectors } from "./useConnectors";
import classes from "./Wizard.module.css";

const ICONS: Record<string, Icon> = {
  file: IconFileSpreadsheet,
  csv: IconFileSpreadsheet,
  rest: IconWebhook,
  generator: IconBolt,
};

/** An item's type is fixed once it exists, since its stored events depend on it. */
export function NameStep({ draft: { definition }, define, problem, isNew }: StepProps & { isNew: boolean }) {
  const { choices, chosen } = useConnectors(definition);
  const offered = isNew ? choices : choices.filter((choice) => choice === chosen);
  const tags = useTags().data ?? [];
  const errorAt = (path: string) => isWithin(problem?.location, path) && problem?.message;
  return (
    <Stack>
      {offered.length > 0 && (
        <Radio.Group
          label="Type"
          value={String(connectorOf(definition).type)}
          onChange={(type) => type !== chosen?.type && define({ [connectorKey(definition.kind)]: { type } })}
        >
          <SimpleGrid cols={offered.length} spacing="sm" mt={4}>
            {offered.map(({ type, title, description }) => {
              const Glyph = ICONS[type] ?? IconPlug;
              return (
                <Radio.Card key={type} value={type} className={classes.type} aria-label={title}>
                  <Group gap="xs" wrap="nowrap" mb={6}>
                    <Glyph size={20} stroke={1.6} />
                    <Text fw={500} flex={1}>
                      {title}
                    </Text>
                    <Radio.Indicator size="xs" />
                  </Group>
                  <Text size="xs" c="dimmed">
                    {description}
                  </Text>
                </Radio.Card>
              );
            })}
          </SimpleGrid>
        </Radio.Group>
      )}
      <TextInput
        label="Name"
        autoFocus
        value={definition.name}
        onChange={(event) => define({ name: event.target.value })}
        error={errorAt("name")}
      />
      <Textarea
        label="Description"
        placeholder="What it is for (optional)"
        rows={2}
        resize="vertical"
        value={definition.description ?? ""}
        onChange={(event) => define({ description: event.target.value })}
        error={errorAt("description")}
      />
      <TagsInput
        label="Tags"
        placeholder="Type a tag, then press Enter (optional)"
        data={tags.map(({ tag }) => tag)}
        openOnFocus={false}
        limit={8}
        value={definition.tags ?? []}
        onChange={(list) => define({ tags: list })}
        error={errorAt("tags")}
      />
    </Stack>
  );
}
