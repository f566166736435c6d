// The column of facts about an item: who made it and when, its settings, its fields and its neighbours.
import { Badge, Group, Paper, Stack, Text, Title } from "@mantine/core";
import { Fragment, type ReactNode } from "react";
import { Link } from "react-router";
import { Fields } from "@/components/Fields";
import { ItemLinks } from "@/components/itemActions";
import { KINDS } from "@/components/kinds";
import { ErrorAlert } from "@/components/states";
import { useDeclarations, useNeighbours } from "@/lib/api/items";
import type { Item, Settings } from "@/lib/api/types";
import { formatMoment } from "@/lib/time";
import classes from "./Item.module.css";

function useFacts({ kind, definition, ...item }: Item): [string, unknown][] {
  const { sources = [], sinks = [] } = useDeclarations().data ?? {};
  const connector = (kind === "exploration" ? {} : (definition.sink ?? definition.source ?? {})) as Settings;
  const type = (kind === "target" ? sinks : sources).find((one) => one.type === connector.type)?.title;
  const playing = [connector.speed && `${connector.speed}× speed`, connector.loop && "in a loop"].filter(Boolean);
  const published = item.published_version && `Version ${item.published_version}`;
  const facts: [string, unknown][] = [
    ["Kind", KINDS[kind].title],
    ["Type", type],
    ["File", connector.file_name ?? (connector.path as string | undefined)?.split("/").at(-1)],
    ["Played", playing.join(", ")],
    ["Rate", connector.rate && `${connector.rate} a second`],
    ["Time field", kind === "stream" && (definition.time_field ?? "None")],
    ["Time zone", definition.time_zone],
    ["Published", published && (item.draft_changed ? `${published}; the draft has changed since` : published)],
    ["Owner", item.owner],
    ["Created", formatMoment(item.created_at)],
    ["Changed", formatMoment(item.updated_at)],
  ];
  return facts.filter(([, value]) => value);
}

export function About({ item }: { item: Item }) {
  const { data: neighbours, error } = useNeighbours(item);
  return (
    <Paper withBorder component="aside" aria-label="About" className={classes.about}>
      <Section title="About">
        {item.description && (
          <Text style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>{item.description}</Text>
        )}
        {item.tags.length > 0 && (
          <Group gap={4}>
            {item.tags.map((tag) => (
              <Badge
                key={tag}
                component={Link}
                to={`/catalog?${new URLSearchParams({ tag })}`}
                color="gray"
                px={7}
                style={{ cursor: "pointer" }}
              >
                {tag}
              </Badge>
            ))}
          </Group>
        )}
        <dl className={classes.facts}>
          {useFacts(item).map(([label, value]) => (
            <Fragment key={label}>
              <dt>{label}</dt>
              <dd>{String(value)}</dd>
            </Fragment>
          ))}
        </dl>
      </Section>
      <Section title="Used by">
        <ErrorAlert error={error} />
        {neighbours?.users.length === 0 && <Text c="dimmed">Nothing uses it yet.</Text>}
        {neighbours?.users[0] && <ItemLinks items={neighbours.users} />}
      </Section>
      {neighbours?.used[0] && (
        <Section title="Uses">
          <ItemLinks items={neighbours.used} />
        </Section>
      )}
      {item.fields && item.kind !== "shape" && (
        <Section title="Fields">
          <Fields fields={item.fields} />
        </Section>
      )}
    </Paper>
  );
}

function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <Stack component="section" gap="xs" aria-label={title}>
      <Title order={2} size="h3">
        {title}
      </Title>
      {children}
    </Stack>
  );
}
