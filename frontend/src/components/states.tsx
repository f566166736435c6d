// The empty, loading and error states that every screen shares.
import { Alert, Button, Center, Group, Loader, Stack, Text, ThemeIcon } from "@mantine/core";
import { IconAlertCircle, IconAlertTriangle, type Icon } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { problemOf } from "@/lib/api/client";

interface EmptyProps {
  icon: Icon;
  title: string;
  color?: string;
  /** What to do next. */
  children?: ReactNode;
  actions?: ReactNode;
}

export function EmptyState({ icon: Glyph, title, color = "gray", children, actions }: EmptyProps) {
  return (
    <Stack align="center" justify="center" gap={6} py={48} px="md" ta="center">
      <ThemeIcon size={48} radius="xl" variant="light" color={color} mb={6}>
        <Glyph size={24} stroke={1.5} />
      </ThemeIcon>
      <Text fw={600} size="md">
        {title}
      </Text>
      <Text c="dimmed" maw={440}>
        {children}
      </Text>
      {actions && <Group mt="sm">{actions}</Group>}
    </Stack>
  );
}

export function Loading({ label = "Loading" }: { label?: string }) {
  return (
    <Center py={64} className="appears-late" role="status">
      <Loader size="sm" mr="sm" />
      <Text c="dimmed">{label}…</Text>
    </Center>
  );
}

export function ErrorState({ error, retry }: { error: unknown; retry?: () => unknown }) {
  const again = retry && (
    <Button variant="default" onClick={() => retry()}>
      Try again
    </Button>
  );
  return (
    <div role="alert">
      <EmptyState icon={IconAlertTriangle} color="red" title="This could not be shown" actions={again}>
        {problemOf(error).message}
      </EmptyState>
    </div>
  );
}

/** Why an action failed, if it did. */
export function ErrorAlert({ error, children }: { error: unknown; children?: ReactNode }) {
  if (!error) return null;
  return (
    <Alert color="red" icon={<IconAlertCircle size={18} />} p="sm">
      {problemOf(error).message}
      {children}
    </Alert>
  );
}

interface LoadedProps<T> {
  query: { data: T | undefined; error: unknown; refetch: () => unknown };
  children: (data: T) => ReactNode;
}

/** Draws a query's answer once there is one, and until then its loading or error state. */
export function Loaded<T>({ query, children }: LoadedProps<T>) {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <ErrorState error={query.error} retry={query.refetch} /> : <Loading />;
}
