// The column, heading and actions that the ordinary pages share.
import { Anchor, Box, Group, Stack, Text, Title } from "@mantine/core";
import { IconChevronLeft } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { usePageTitle } from "@/lib/usePageTitle";

interface Props {
  title: string;
  about?: ReactNode;
  icon?: ReactNode;
  /** Shown straight after the title. */
  beside?: ReactNode;
  actions?: ReactNode;
  width?: number;
  children: ReactNode;
}

export function Page({ title, about, icon, beside, actions, width = 880, children }: Props) {
  usePageTitle(title);
  return (
    <Stack maw={width} mx="auto" px="xl" pt="md" pb="xl">
      <Box>
        <Anchor component={Link} to="/" c="dimmed" size="xs" display="inline-flex" ml={-4} mb={6}>
          <IconChevronLeft size={16} /> Catalog
        </Anchor>
        <Group wrap="nowrap" gap="sm">
          {icon}
          <Box flex={1} miw={0}>
            <Group gap="xs" wrap="nowrap">
              <Title lineClamp={1} style={{ overflowWrap: "anywhere" }}>
                {title}
              </Title>
              {beside}
            </Group>
            {about && <Text c="dimmed">{about}</Text>}
          </Box>
          <Group gap="xs" wrap="nowrap">
            {actions}
          </Group>
        </Group>
      </Box>
      {children}
    </Stack>
  );
}
