// A list of fields, whose types can be corrected.
import { ActionIcon, Button, Group, NativeSelect, Stack, Text, TextInput } from "@mantine/core";
import { IconPlus, IconX } from "@tabler/icons-react";
import { useState } from "react";
import { FIELD_TYPES, FieldTypeIcon } from "@/components/results/FieldTypeIcon";
import type { Field, FieldType } from "@/lib/api/types";

const TYPES = Object.entries(FIELD_TYPES).map(([value, { words }]) => ({ value, label: words }));

const AT_FIRST = 60; // hundreds of controls would slow every key press

function elementWords(elements: NonNullable<Field["elements"]>): string {
  const words = (elements as { keys: string[]; type: FieldType }[]).map(
    ({ keys, type }) => keys.join(".") || FIELD_TYPES[type].words.toLowerCase(),
  );
  return `of ${words.join(", ")}`;
}

interface Props {
  fields: Field[];
  onChange: (fields: Field[]) => void;
  /** Whether fields can be added and renamed. A file's names are its own. */
  named: boolean;
  size: "xs" | "sm";
}

export function FieldList({ fields, onChange, named, size }: Props) {
  const [added, setAdded] = useState<number>();
  const [all, setAll] = useState(false);
  const shown = all ? fields : fields.slice(0, AT_FIRST);

  function add() {
    setAll(true);
    setAdded(fields.length);
    onChange([...fields, { name: "", type: "text" }]);
  }

  return (
    <Stack gap={6} role="group" aria-label="Fields">
      {shown.map((field, index) => {
        const change = (part: Partial<Field>) => onChange(fields.with(index, { ...field, ...part }));
        const called = field.name || `field ${index + 1}`;
        return (
          <Group key={index} gap={6} wrap="nowrap">
            {named ? (
              <TextInput
                aria-label={`Name of field ${index + 1}`}
                placeholder="Field name"
                size={size}
                flex={1}
                autoFocus={index === added}
                value={field.name}
                onChange={(event) => change({ name: event.target.value })}
                onKeyDown={(event) => {
                  if (event.key !== "Enter") return;
                  event.preventDefault();
                  add();
                }}
              />
            ) : (
              <Text flex={1} truncate title={field.name}>
                {field.name}
                {field.type === "list" && field.elements && (
                  <Text span size="xs" c="dimmed" ml={6} title={elementWords(field.elements)}>
                    {elementWords(field.elements)}
                  </Text>
                )}
              </Text>
            )}
            <NativeSelect
              aria-label={`Type of ${called}`}
              size={size}
              w={size === "xs" ? 150 : 190}
              flex="none"
              leftSection={<FieldTypeIcon type={field.type} />}
              leftSectionPointerEvents="none"
              data={TYPES}
              value={field.type}
              onChange={(event) => change({ type: event.target.value as FieldType })}
            />

            <ActionIcon
              size="sm"
              aria-label={`Leave out ${called}`}
              onClick={() => onChange(fields.toSpliced(index, 1))}
            >
              <IconX size={14} />
            </ActionIcon>
          </Group>
        );
      })}
      {shown.length < fields.length && (
        <Button variant="default" size="xs" onClick={() => setAll(true)}>
          Show all {fields.length} fields
        </Button>
      )}
      {named && (
        <Button variant="subtle" size="compact-sm" leftSection={<IconPlus size={14} />} mr="auto" onClick={add}>
          Add field
        </Button>
      )}
    </Stack>
  );
}
