// Where an item's fields come from: the data, an existing shape, or the user's own corrections.
import { Select, Stack } from "@mantine/core";
import { useItems } from "@/lib/api/items";
import type { Field } from "@/lib/api/types";
import { isWithin } from "@/lib/jsonSchema";
import { connectorOf, corrected, type StepProps } from "./draft";
import { FieldList } from "./FieldList";

// A shape's name has no control characters, so neither of these can be one.
const AUTOMATIC = "\nautomatic";
const OWN = "\nown";

interface Props extends StepProps {
  /** The words for having no shape. */
  automatic: string;
  detected?: Field[];
  size: "xs" | "sm";
}

export function ShapePicker({ draft, update, problem, automatic, detected = [], size }: Props) {
  const shapes = useItems("shape").data ?? [];
  const { definition, fields } = draft;
  const shape = definition.shape as string | undefined;
  const existing = { group: "Existing shapes", items: shapes.map(({ name }) => name) };

  function choose(value: string | null) {
    if (value === OWN) return;
    update({
      definition: { ...definition, shape: value === AUTOMATIC ? undefined : value, widen: undefined },
      fields: null,
    });
  }

  return (
    <Stack gap="sm">
      <Select
        label="Shape"
        searchable={shapes.length > 8}
        data={[
          { value: AUTOMATIC, label: automatic },
          ...(fields ? [{ value: OWN, label: "As set below" }] : []),
          existing,
        ]}
        value={fields ? OWN : (shape ?? AUTOMATIC)}
        onChange={choose}
        error={isWithin(problem?.location, "shape") && problem?.message}
      />
      <FieldList
        fields={fields ?? shapes.find(({ name }) => name === shape)?.fields ?? detected}
        onChange={(changed) => update(corrected(draft, changed, detected))}
        named={connectorOf(definition).type !== "file"}
        size={size}
      />
    </Stack>
  );
}
