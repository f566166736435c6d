// The catalog's list, one row an item.
import { Anchor, Badge, Box, Group, Table, Text } from "@mantine/core";
import { useIntersection } from "@mantine/hooks";
import { Link } from "react-router";
import { StateBadge } from "@/components/Health";
import { ExploreButton, FavouriteStar, ItemMenu } from "@/components/itemActions";
import { HAS_HEALTH, itemPath, KindIcon, KINDS } from "@/components/kinds";
import { TimeAgo } from "@/components/TimeAgo";
import { useStatus } from "@/lib/api/items";
import { useCanEdit } from "@/lib/api/session";
import type { Item } from "@/lib/api/types";

const MOST_TAGS = 2;

export function ItemTable({ items, onTag }: { items: Item[]; onTag: (tag: string) => void }) {
  const canEdit = useCanEdit();
  return (
    <Table layout="fixed" verticalSpacing={10} highlightOnHover highlightOnHoverColor="var(--osa-canvas)" miw={860}>
      <Table.Thead>
        <Table.Tr>
          <Table.Th w={40} aria-label="Favourite" />
          <Table.Th>Name</Table.Th>
          <Table.Th w="19%">Tags</Table.Th>
          <Table.Th w={150}>Status</Table.Th>
          <Table.Th w={146}>Changed</Table.Th>
          {canEdit && <Table.Th w={124} aria-label="Actions" />}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {items.map((item) => (
          <Table.Tr key={item.id}>
            <Table.Td pr={0}>
              <FavouriteStar item={item} />
            </Table.Td>
            <Table.Td>
              <Group gap="sm" wrap="nowrap">
                <KindIcon kind={item.kind} />
                <Box miw={0}>
                  <Anchor component={Link} to={itemPath(item)} c="inherit" fw={500} display="block" truncate>
                    {item.name}
                  </Anchor>
                  <Text size="xs" c="dimmed" truncate title={item.description}>
                    {[KINDS[item.kind].title, item.description].filter(Boolean).join(" · ")}
                  </Text>
                </Box>
              </Group>
            </Table.Td>
            <Table.Td>
              <Group gap={4}>
                {item.tags.slice(0, MOST_TAGS).map((tag) => (
                  <Badge
                    key={tag}
                    component="button"
                    color="gray"
                    px={7}
                    onClick={() => onTag(tag)}
                    style={{ cursor: "pointer" }}
                  >
                    {tag}
                  </Badge>
                ))}
                {item.tags.length > MOST_TAGS && (
                  <Text size="xs" c="dimmed" title={item.tags.slice(MOST_TAGS).join(", ")}>
                    +{item.tags.length - MOST_TAGS}
                  </Text>
                )}
              </Group>
            </Table.Td>
            <Table.Td>{HAS_HEALTH.includes(item.kind) && <Status item={item} />}</Table.Td>
            <Table.Td>
              <Text truncate>
                <TimeAgo time={item.updated_at} />
              </Text>
              <Text size="xs" c="dimmed" truncate>
                {item.owner && `Owner: ${item.owner}`}
              </Text>
            </Table.Td>
            {canEdit && (
              <Table.Td>
                <Group gap={4} justify="flex-end" wrap="nowrap">
                  <ExploreButton item={item} variant="default" size="compact-xs" h={26} px={10} />
                  <ItemMenu item={item} />
                </Group>
              </Table.Td>
            )}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}

/** Only the rows in view ask for their health. */
function Status({ item }: { item: Item }) {
  const { ref, entry } = useIntersection();
  const status = useStatus(item.id, { everyMs: 5000, enabled: entry?.isIntersecting ?? false }).data;
  return (
    <Box ref={ref} mih={22}>
      {status && <StateBadge state={status.state} error={status.error} />}
      {status?.last_event_at && ["live", "running"].includes(status.state) && (
        <Text size="xs" c="dimmed" truncate>
          Last: <TimeAgo time={status.last_event_at} />
        </Text>
      )}
    </Box>
  );
}
