// The filters beside the catalog: favourites, "Show me" and the tag list.
import { Anchor, Group, Stack, Text, UnstyledButton } from "@mantine/core";
import { IconCheck, IconStar, IconTag, type Icon } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { KINDS } from "@/components/kinds";
import { useTags } from "@/lib/api/items";
import type { Kind } from "@/lib/api/types";
import classes from "./Catalog.module.css";
import { toggled, type FilterProps } from "./filter";

export function Sidebar({ filter, change }: FilterProps) {
  const tags = useTags();
  const counts = new Map([
    ...filter.tag.map((tag) => [tag, 0] as const),
    ...(tags.data ?? []).map(({ tag, count }) => [tag, count] as const),
  ]);
  return (
    <Stack component="aside" aria-label="Filters" className={classes.sidebar} gap="lg">
      <Toggle
        icon={IconStar}
        label="Favourites"
        on={filter.favourite ?? false}
        onClick={() => change({ favourite: !filter.favourite || undefined })}
      />
      <Section title="Show me" reset="View all" active={filter.kind.length > 0} onReset={() => change({ kind: [] })}>
        {(Object.keys(KINDS) as Kind[]).map((kind) => (
          <Toggle
            key={kind}
            icon={KINDS[kind].icon}
            label={KINDS[kind].plural}
            on={filter.kind.includes(kind)}
            onClick={() => change({ kind: toggled(filter.kind, kind) })}
          />
        ))}
      </Section>
      <Section title="Tags" reset="Clear all" active={filter.tag.length > 0} onReset={() => change({ tag: [] })}>
        {[...counts]
          .sort(([one], [other]) => one.localeCompare(other))
          .map(([tag, count]) => (
            <Toggle
              key={tag}
              icon={IconTag}
              label={tag}
              count={count}
              on={filter.tag.includes(tag)}
              onClick={() => change({ tag: toggled(filter.tag, tag) })}
            />
          ))}
        {!counts.size && !tags.isPending && (
          <Text size="xs" c="dimmed" px={10}>
            {tags.isError ? "The tags could not be loaded." : "Tags that you give to items appear here."}
          </Text>
        )}
      </Section>
    </Stack>
  );
}

interface SectionProps {
  title: string;
  reset: string;
  active: boolean;
  onReset: () => void;
  children: ReactNode;
}

function Section({ title, reset, active, onReset, children }: SectionProps) {
  return (
    <Stack gap={2} role="group" aria-label={title}>
      <Group justify="space-between" px={10} mb={4}>
        <Text size="xs" fw={600} c="dimmed">
          {title}
        </Text>
        <Anchor component="button" size="xs" c={active ? undefined : "dimmed"} onClick={onReset}>
          {reset}
        </Anchor>
      </Group>
      {children}
    </Stack>
  );
}

interface ToggleProps {
  icon: Icon;
  label: string;
  count?: number;
  on: boolean;
  onClick: () => void;
}

function Toggle({ icon: Glyph, label, count, on, onClick }: ToggleProps) {
  return (
    <UnstyledButton className={classes.toggle} aria-pressed={on} aria-label={label} onClick={onClick}>
      <Glyph size={16} stroke={1.6} />
      <Text span flex={1} truncate>
        {label}
      </Text>
      {on ? (
        <IconCheck size={14} />
      ) : (
        <Text span size="xs" c="dimmed">
          {count}
        </Text>
      )}
    </UnstyledButton>
  );
}
