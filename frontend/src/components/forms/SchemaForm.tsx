// The one form: it draws any declaration's settings from its JSON Schema.
import { ActionIcon, Button, Group, Input, Paper, Select, Stack, Tooltip } from "@mantine/core";
import { IconPlus, IconX } from "@tabler/icons-react";
import { createContext, use, useMemo } from "react";
import type { Problem, Settings } from "@/lib/api/types";
import { blank, isWithin, resolve, variants, type JsonSchema } from "@/lib/jsonSchema";
import { DurationInput } from "./DurationInput";
import { MoreOptions } from "./MoreOptions";
import { PlainControl } from "./PlainControl";
import classes from "./SchemaForm.module.css";
import { TimeZoneInput } from "./TimeZoneInput";
import type { WidgetProps, Widgets } from "./widget";

const BUILT_IN: Widgets = { duration: DurationInput, time_zone: TimeZoneInput };
const OwnWidgets = createContext<Widgets>({});

interface Props {
  schema: JsonSchema;
  value: Settings;
  onChange: (value: Settings) => void;
  /** Shown at the control that its `location` names. One that names none is the caller's to show. */
  problem?: Problem | null;
  widgets?: Widgets;
  /** Where `value` is in what the problem's location counts from. */
  path?: string;
  /** Settings that are not drawn. */
  hide?: string[];
}

export function SchemaForm({ schema, value, onChange, problem, widgets = {}, path = "", hide }: Props) {
  const resolved = useMemo(() => resolve(schema), [schema]);
  return (
    <OwnWidgets value={widgets}>
      <Stack gap="sm">
        <Properties {...{ value, onChange, path, hide }} schema={resolved} problem={problem ?? undefined} />
      </Stack>
    </OwnWidgets>
  );
}

/** The control for one setting. A widget may use it for its parts. */
export function Control(props: WidgetProps) {
  const name = props.schema["x-widget"] ?? "";
  const Widget = use(OwnWidgets)[name] ?? BUILT_IN[name];
  if (Widget) return <Widget {...props} />;
  if (variants(props.schema).size) return <Union {...(props as WidgetProps<Settings>)} />;
  if (props.schema.properties) return <Nested {...(props as WidgetProps<Settings>)} />;
  const { items } = props.schema;
  if (items && (items.properties || items.oneOf || items["x-widget"]))
    return <Rows {...(props as WidgetProps<unknown[]>)} />;
  return <PlainControl {...props} />;
}

type PropertiesProps = Pick<Props, "schema" | "value" | "onChange" | "hide"> & { path: string; problem?: Problem };

function Properties({ schema, value, onChange, path, problem, hide = [] }: PropertiesProps) {
  const shown = Object.entries(schema.properties ?? {}).filter(
    ([name, part]) => part.const === undefined && !hide.includes(name),
  );
  const pathOf = (name: string) => (path ? `${path}.${name}` : name);
  const advanced = shown.filter(([, part]) => part["x-advanced"]);

  function control([name, part]: [string, JsonSchema]) {
    const { [name]: own, ...others } = value;
    return (
      <Control
        key={name}
        schema={part}
        value={own ?? undefined}
        onChange={(next) => onChange(next === undefined ? others : { ...value, [name]: next })}
        label={part.title ?? name}
        description={part.description}
        required={schema.required?.includes(name) ?? false}
        siblings={value}
        {...at(pathOf(name), problem)}
      />
    );
  }

  return (
    <>
      {shown.filter((entry) => !advanced.includes(entry)).map(control)}
      {advanced.length > 0 && (
        <MoreOptions needed={advanced.some(([name]) => isWithin(problem?.location, pathOf(name)))}>
          {advanced.map(control)}
        </MoreOptions>
      )}
    </>
  );
}

function at(path: string, problem?: Problem) {
  return isWithin(problem?.location, path) ? { path, problem, error: problem?.message } : { path };
}

/** The error of a group of controls, unless it belongs to one of them. */
function ownError({ problem, path }: Pick<WidgetProps, "problem" | "path">) {
  return problem?.location === path ? problem.message : undefined;
}

function Nested(props: WidgetProps<Settings>) {
  return (
    <Stack gap="xs">
      <Properties {...props} value={props.value ?? {}} />
      {ownError(props) && <Input.Error>{ownError(props)}</Input.Error>}
    </Stack>
  );
}

function Union(props: WidgetProps<Settings>) {
  const { schema, value = {}, onChange, label, path, problem } = props;
  const members = variants(schema);
  const type = String(value.type);
  const member = members.get(type);

  function choose(next: string | null) {
    const chosen = members.get(next ?? "");
    if (!chosen) return;
    const kept = Object.entries(value).filter(
      ([name]) => name !== "type" && chosen.properties?.[name]?.type === member?.properties?.[name]?.type,
    );
    onChange({ ...(blank(chosen) as Settings), ...Object.fromEntries(kept) });
  }

  // The server names the member in a location: `window.tumbling.size`.
  const inner = problem && { ...problem, location: problem.location?.replace(`${path}.${type}`, path) ?? null };
  return (
    <Stack gap="xs">
      <Select
        label={label}
        data={[...members].map(([key, one]) => ({ value: key, label: schema["x-labels"]?.[key] ?? one.title ?? key }))}
        value={member ? type : null}
        onChange={choose}
        description={member?.description}
        error={ownError({ problem: inner, path })}
      />
      {member && <Properties schema={member} value={value} onChange={onChange} path={path} problem={inner} />}
    </Stack>
  );
}

function Rows(props: WidgetProps<unknown[]>) {
  const { schema, value, onChange, label, description, path, problem, siblings } = props;
  const rows = value ?? (schema.default as unknown[] | undefined) ?? [];
  const row = schema.items ?? {};
  const noun = row.title?.toLowerCase() ?? label.toLowerCase().replace(/s$/, "");
  return (
    <Input.Wrapper label={label} description={description} error={ownError(props)} labelElement="div">
      <Stack gap="xs" my={4} className={classes.rows} role="group" aria-label={label}>
        {rows.map((value, index) => (
          <Paper key={index} withBorder p="xs" bg="transparent" role="group" aria-label={`${label} ${index + 1}`}>
            <Group gap={4} align="flex-start" wrap="nowrap">
              <Stack flex={1} miw={0} className={classes.row}>
                <Control
                  schema={row}
                  value={value}
                  onChange={(next) => onChange(rows.with(index, next))}
                  label={row.title ?? (row.oneOf ? "Kind" : label)}
                  required
                  siblings={siblings}
                  {...at(`${path}[${index}]`, problem)}
                />
              </Stack>
              <Tooltip label="Remove">
                <ActionIcon
                  size="sm"
                  aria-label={`Remove ${noun} ${index + 1}`}
                  onClick={() => onChange(rows.toSpliced(index, 1))}
                >
                  <IconX size={14} />
                </ActionIcon>
              </Tooltip>
            </Group>
          </Paper>
        ))}
        <Button
          variant="subtle"
          size="compact-sm"
          leftSection={<IconPlus size={14} />}
          style={{ alignSelf: "flex-start" }}
          disabled={rows.length >= (schema.maxItems ?? Infinity)}
          onClick={() => onChange([...rows, blank(row)])}
        >
          Add {noun}
        </Button>
      </Stack>
    </Input.Wrapper>
  );
}
