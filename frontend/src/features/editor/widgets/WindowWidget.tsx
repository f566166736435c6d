/** When a summary is given and what it covers, in plain words. */
import { NumberInput, Select, Stack, Text } from "@mantine/core";

import { DurationInput } from "@/components/forms/DurationInput";
import type { WidgetProps } from "@/components/forms/widget";
import { variants } from "@/lib/jsonSchema";

interface Window {
  type: string;
  [length: string]: string | number | undefined;
}

interface Kind {
  label: string;
  example: string;
  /** The words before each of its settings, and what the setting starts as. */
  settings: Record<string, [words: string, start: string | number]>;
}

const KINDS: Record<string, Kind> = {
  tumbling: { label: "At the end of each period", example: "Every hour", settings: { size: ["Every", "1m"] } },
  hopping: {
    label: "Regularly, looking further back",
    example: "Every minute, over the last 5 minutes",
    settings: { every: ["Every", "1m"], size: ["Over the last", "5m"] },
  },
  session: {
    label: "After each burst of activity",
    example: "Once nothing has come for 10 minutes",
    settings: { gap: ["Once nothing has come for", "10m"] },
  },
  sliding: {
    label: "With each event, over recent time",
    example: "A moving average of the last 5 minutes",
    settings: { size: ["Over the last", "5m"] },
  },
  rows: {
    label: "With each event, over recent events",
    example: "A moving average of the last 10 events",
    settings: { size: ["Over the last", 10] },
  },
  running: { label: "With each event, over all so far", example: "A running total", settings: {} },
};

export function WindowWidget({ schema, value = { type: "" }, onChange, label, problem }: WidgetProps<Window>) {
  const offered = [...variants(schema).keys()];
  const settingsOf = (type: string) => Object.entries(KINDS[type]?.settings ?? {});

  function choose(type: string) {
    const keeps = [type, value.type].every((each) => each === "tumbling" || each === "sliding");
    const starts = Object.fromEntries(settingsOf(type).map(([name, [, start]]) => [name, start]));
    onChange({ ...(keeps ? value : starts), type });
  }

  return (
    <Stack gap={8}>
      <Select
        label={label}
        maxDropdownHeight={400}
        data={offered.map((type) => ({ value: type, label: KINDS[type]?.label ?? type }))}
        renderOption={({ option, checked }) => (
          <div>
            <Text fw={checked ? 600 : undefined}>{option.label}</Text>
            <Text size="xs" c="dimmed">
              {KINDS[option.value]?.example}
            </Text>
          </div>
        )}
        value={value.type || null}
        error={Boolean(problem)}
        onChange={(type) => type && choose(type)}
      />
      {settingsOf(value.type).map(([name, [words, start]]) => {
        const change = (next: string | number | undefined) => onChange({ ...value, [name]: next });
        return typeof start === "number" ? (
          <NumberInput
            key={name}
            label={words}
            w={160}
            suffix=" events"
            min={1}
            allowDecimal={false}
            allowNegative={false}
            value={value[name] ?? ""}
            onChange={(count) => change(count === "" ? undefined : Number(count))}
          />
        ) : (
          <DurationInput key={name} label={words} value={value[name]?.toString()} onChange={change} />
        );
      })}
    </Stack>
  );
}
