// An example of the call that posts an event to a stream.
import type { Field, FieldType } from "@/lib/api/types";

const WITHOUT_FIELDS: Field[] = [
  { name: "sensor", type: "text" },
  { name: "temperature", type: "number" },
];

/** The JSON of an event that fits `fields`. The time field holds `now`, so that the event is not late. */
export function exampleEvent(fields: Field[] | null, timeField: string | undefined, now: Date): string {
  const time = now.toISOString().replace(/\.\d+/, "");
  const values: Record<FieldType, unknown> = {
    text: "example",
    integer: 1,
    number: 1.5,
    boolean: true,
    timestamp: time,
    duration: 30,
    list: [],
  };
  const own = (fields ?? WITHOUT_FIELDS).filter((field) => field.name !== "event_time");
  const event = Object.fromEntries(own.map(({ name, type }) => [name, values[type]]));
  if (timeField) event[timeField] = typeof event[timeField] === "number" ? Math.floor(now.getTime() / 1000) : time;
  return JSON.stringify(event);
}

/** Field names are users' text, so the event is quoted for the shell. */
export function curlCommand(address: string, event: string): string {
  return [
    `curl ${address}`,
    '-H "Authorization: Bearer $OSA_TOKEN"',
    "-H 'Content-Type: application/json'",
    `-d '${event.replaceAll("'", "'\\''")}'`,
  ].join(" \\\n  ");
}
