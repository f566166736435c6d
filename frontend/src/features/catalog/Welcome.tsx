// What an empty catalog shows: the ways to get a first stream.
import { Button, FileButton, Group, Paper, SimpleGrid, Stack, Text, ThemeIcon, UnstyledButton } from "@mantine/core";
import { IconBolt, IconCloudUpload, IconInbox, IconWebhook } from "@tabler/icons-react";
import { Link } from "react-router";
import { EmptyState } from "@/components/states";
import { useCanEdit } from "@/lib/api/session";
import classes from "./Catalog.module.css";

const STARTS = [
  {
    type: "rest",
    icon: IconWebhook,
    title: "Receive a live feed",
    about: "Get an address that programs post events to.",
  },
  {
    type: "generator",
    icon: IconBolt,
    title: "Try generated events",
    about: "Start with made-up sensor readings.",
  },
];

export function Welcome({ onFile }: { onFile: (file: File) => void }) {
  if (!useCanEdit()) {
    return (
      <EmptyState icon={IconInbox} title="The catalog is empty">
        Streams and explorations appear here once an analyst has made them.
      </EmptyState>
    );
  }
  const choose = (
    <FileButton onChange={(file) => file && onFile(file)}>
      {(props) => <Button {...props}>Choose a file</Button>}
    </FileButton>
  );
  return (
    <Stack maw={720} w="100%" mx="auto" mt="xl">
      <Paper py="lg" style={{ border: "1.5px dashed var(--mantine-color-default-border)" }}>
        <EmptyState icon={IconCloudUpload} color="indigo" title="Drop a file here to explore it" actions={choose}>
          CSV, JSON or JSON Lines. You see its rows at once, and can then filter, summarize and publish them.
        </EmptyState>
      </Paper>
      <SimpleGrid cols={2}>
        {STARTS.map(({ type, icon: Glyph, title, about }) => (
          <UnstyledButton key={type} component={Link} to={`/new/stream?type=${type}`} className={classes.start}>
            <Group wrap="nowrap" gap="sm">
              <ThemeIcon size={36} variant="light" color="gray">
                <Glyph size={20} stroke={1.6} />
              </ThemeIcon>
              <div>
                <Text fw={500}>{title}</Text>
                <Text size="xs" c="dimmed">
                  {about}
                </Text>
              </div>
            </Group>
          </UnstyledButton>
        ))}
      </SimpleGrid>
    </Stack>
  );
}
