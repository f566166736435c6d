// Fields and their types, to read.
import { Group, Stack, Text } from "@mantine/core";
import type { Field } from "@/lib/api/types";
import { FIELD_TYPES, FieldTypeIcon } from "./results/FieldTypeIcon";

export function Fields({ fields }: { fields: Field[] }) {
  return (
    <Stack gap={6} role="list">
      {fields.map(({ name, type }) => (
        <Group key={name} gap="xs" wrap="nowrap" role="listitem">
          <FieldTypeIcon type={type} />
          <Text flex={1} truncate title={name}>
            {name}
          </Text>
          <Text size="xs" c="dimmed">
            {FIELD_TYPES[type].words}
          </Text>
        </Group>
      ))}
    </Stack>
  );
}
