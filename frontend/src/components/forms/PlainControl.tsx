// The controls for values that need no widget: a choice, a switch, a number, text, or a list of texts.
import { Autocomplete, MultiSelect, NumberInput, Select, Switch, TagsInput, TextInput } from "@mantine/core";
import type { WidgetProps } from "./widget";

function options(choices: unknown[], labels?: Record<string, string>) {
  return choices.map(String).map((value) => ({ value, label: labels?.[value] ?? value }));
}

export function PlainControl({ schema, value, onChange, label, description, error, required }: WidgetProps) {
  const shared = { label, description, error };
  const current = value ?? schema.default ?? undefined;
  const placeholder = String(schema["x-placeholder"] ?? schema.default ?? "");

  const choices = schema.enum ?? (schema.type === "boolean" && schema["x-labels"] ? [true, false] : undefined);
  if (choices) {
    return (
      <Select
        {...shared}
        data={options(choices, schema["x-labels"])}
        placeholder={required ? "Choose" : placeholder || "Automatic"}
        value={current === undefined ? null : String(current)}
        onChange={(chosen) => onChange(choices.find((choice) => String(choice) === chosen))}
        clearable={!required && schema.default == null}
      />
    );
  }
  if (schema.type === "boolean") {
    return <Switch {...shared} checked={current === true} onChange={(event) => onChange(event.target.checked)} />;
  }
  if (schema.type === "integer" || schema.type === "number") {
    return (
      <NumberInput
        {...shared}
        value={(value as number | undefined) ?? ""}
        onChange={(typed) => onChange(typed === "" ? undefined : typed)}
        allowDecimal={schema.type === "number"}
        hideControls
        placeholder={placeholder}
      />
    );
  }
  if (schema.items) {
    const list = { ...shared, value: (current as string[] | undefined) ?? [], onChange };
    if (schema.items.enum)
      return (
        <MultiSelect {...list} data={options(schema.items.enum, schema["x-labels"] ?? schema.items["x-labels"])} />
      );
    const numeric = schema.items.type !== "string";
    return (
      <TagsInput
        {...shared}
        value={list.value.map(String)}
        onChange={(texts) => onChange(texts.map((text) => (numeric && isFinite(Number(text)) ? Number(text) : text)))}
        allowDuplicates={numeric}
        placeholder={list.value.length ? undefined : "Type one, then press Enter"}
      />
    );
  }
  if (schema.examples && schema.examples.length > 1) {
    return (
      <Autocomplete
        {...shared}
        data={schema.examples.map(String)}
        value={String(value ?? "")}
        onChange={(text) => onChange(text || undefined)}
        placeholder={placeholder}
      />
    );
  }
  return (
    <TextInput
      {...shared}
      value={String(value ?? "")}
      onChange={(event) => onChange(event.target.value || undefined)}
      placeholder={placeholder}
    />
  );
}
