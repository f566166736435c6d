/** Picks one field, or several, each shown with its type. */
import { type ComboboxItem, Group, MultiSelect, Select, type SelectProps } from "@mantine/core";

import { FieldTypeIcon } from "@/components/results/FieldTypeIcon";
import { type Field, findField } from "@/components/results/types";

/** The fields' names, and any chosen name that is no longer among them, so that it stays in sight. */
function choices(fields: Field[], chosen: string[]) {
  const spelled = chosen.map((name) => findField(fields, name)?.name ?? name);
  return {
    spelled,
    data: [...new Set([...fields.map((field) => field.name), ...spelled])],
    renderOption: ({ option }: { option: ComboboxItem }) => (
      <Group gap={8} wrap="nowrap">
        <FieldTypeIcon type={findField(fields, option.value)?.type ?? "text"} />
        {option.label}
      </Group>
    ),
  };
}

interface Props extends Omit<SelectProps, "onChange" | "value"> {
  fields: Field[];
  value: string | undefined;
  onChange: (name: string) => void;
}

export function FieldPicker({ fields, value, onChange, ...rest }: Props) {
  const { spelled, ...options } = choices(fields, value ? [value] : []);
  return (
    <Select
      placeholder="Pick a field"
      searchable
      selectFirstOptionOnChange
      nothingFoundMessage="No such field here"
      comboboxProps={{ width: "max-content", position: "bottom-start" }}
      styles={{ dropdown: { minWidth: 180, maxWidth: 420 } }}
      value={spelled[0] ?? null}
      onChange={(name) => name && onChange(name)}
      onFocus={(event) => event.target.select()}
      {...options}
      {...rest}
    />
  );
}

interface ManyProps {
  fields: Field[];
  value: string[];
  onChange: (names: string[]) => void;
  label: string;
  description?: string;
  error: boolean;
  needed?: boolean;
}

export function FieldsPicker({ fields, value, needed, ...rest }: ManyProps) {
  const { spelled, ...options } = choices(fields, value);
  return (
    <MultiSelect
      placeholder={value.length ? undefined : needed ? "Pick fields" : "Pick fields, or none"}
      searchable
      selectFirstOptionOnChange
      hidePickedOptions
      value={spelled}
      {...options}
      {...rest}
    />
  );
}
