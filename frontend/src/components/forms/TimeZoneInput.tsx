// A searchable list of time zones, with the browser's own first.
import { Select } from "@mantine/core";
import { browserZone } from "@/lib/time";
import type { WidgetProps } from "./widget";

type Props = Pick<WidgetProps<string>, "value" | "onChange" | "label" | "description" | "error">;

export function TimeZoneInput({ value, onChange, label, description, error }: Props) {
  const zones = new Set([browserZone(), "UTC", value ?? "UTC", ...Intl.supportedValuesOf("timeZone")]);
  return (
    <Select
      {...{ label, description, error }}
      searchable
      selectFirstOptionOnChange
      limit={60}
      data={[...zones].map((zone) => ({ value: zone, label: zone.replaceAll("_", " ") }))}
      value={value ?? null}
      onChange={(zone) => onChange(zone ?? undefined)}
      onFocus={(event) => event.target.select()}
      nothingFoundMessage="Type a large city nearby, such as Chicago"
    />
  );
}
