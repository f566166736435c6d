// When a stream's events happened: the time field, its unit and its zone.
import { Select, TextInput } from "@mantine/core";
import { TimeZoneInput } from "@/components/forms/TimeZoneInput";
import type { Field, Sample } from "@/lib/api/types";
import { connectorOf, timeFieldOf, type StepProps } from "./draft";

const NO_FIELD = "\nnone";
const UNITS = [
  { value: "s", label: "Seconds" },
  { value: "ms", label: "Milliseconds" },
  { value: "us", label: "Microseconds" },
];

export function TimeSettings(props: StepProps & { fields: Field[]; sample?: Sample }) {
  const { draft, update, define, problem, fields, sample } = props;
  const { definition } = draft;
  const { type } = connectorOf(definition);
  const timed = definition.kind === "stream" && type !== "generator";
  const timeField = timeFieldOf(draft, sample);
  const errorAt = (path: string) => (problem?.location === path ? problem.message : undefined);
  const names = fields.filter((field) => field.name && !["boolean", "list", "duration"].includes(field.type));
  const numeric = fields.some(({ name, type }) => name === timeField && ["integer", "number"].includes(type));
  const none = type === "file" ? "Row order" : "Time of arrival";

  function choose(name: string | undefined) {
    update({ definition: { ...definition, time_field: name }, timeChosen: true });
  }

  return (
    <>
      {timed && (names.length || type === "file") ? (
        <Select
          label="Time field"
          comboboxProps={{ keepMounted: false }}
          data={[
            ...new Set([...names.map(({ name }) => name), ...(timeField ? [timeField] : [])]),
            { value: NO_FIELD, label: none },
          ]}
          value={timeField ?? NO_FIELD}
          onChange={(name) => choose(name && name !== NO_FIELD ? name : undefined)}
          description={!timeField && type === "file" && "Rows count as a second apart."}
          error={errorAt("time_field")}
        />
      ) : (
        timed && (
          <TextInput
            label="Time field"
            placeholder={none}
            value={timeField ?? ""}
            onChange={(event) => choose(event.target.value || undefined)}
            error={errorAt("time_field")}
          />
        )
      )}
      {timed && (numeric || definition.time_unit) && (
        <Select
          label="Counted since 1970 in"
          data={UNITS}
          value={(definition.time_unit as string | undefined) ?? sample?.time_unit ?? null}
          onChange={(unit) => define({ time_unit: unit })}
          error={errorAt("time_unit")}
        />
      )}
      <TimeZoneInput
        label="Time zone"
        value={definition.time_zone as string | undefined}
        onChange={(zone) => define({ time_zone: zone })}
        error={errorAt("time_zone")}
      />
      {timed && timeField && type !== "file" && (
        <TextInput
          label="Wait for late events"
          placeholder="Automatic, or e.g. 30s"
          value={definition.tolerance === "auto" ? "" : String(definition.tolerance ?? "")}
          onChange={(event) => define({ tolerance: event.target.value || undefined })}
          error={errorAt("tolerance")}
        />
      )}
    </>
  );
}
