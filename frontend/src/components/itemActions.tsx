// What can be done to an item, wherever it is shown: favourite, explore, edit, duplicate, delete.
import { ActionIcon, Anchor, Button, Group, Menu, Modal, Stack, Text, type ButtonProps } from "@mantine/core";
import {
  IconCopy,
  IconDots,
  IconInfoCircle,
  IconPencil,
  IconStar,
  IconStarFilled,
  IconTrash,
} from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useNavigate } from "react-router";
import { api, problemOf } from "@/lib/api/client";
import { explore, givesEvents } from "@/lib/api/explore";
import { refreshCatalog, rememberItem, useNeighbours } from "@/lib/api/items";
import { queryClient } from "@/lib/api/queryClient";
import { useCanEdit } from "@/lib/api/session";
import type { Declared, Item, ItemName, Kind } from "@/lib/api/types";
import { notifyDone, notifyError } from "@/lib/notify";
import { Dialog } from "./Dialog";
import { itemPath, KindIcon } from "./kinds";

export function ItemLinks({ items }: { items: ItemName[] }) {
  return (
    <Stack gap={6}>
      {items.map((item) => (
        <Group key={item.id} gap="xs" wrap="nowrap">
          <KindIcon kind={item.kind} size={22} />
          <Anchor component={Link} to={itemPath(item)} truncate>
            {item.name}
          </Anchor>
        </Group>
      ))}
    </Stack>
  );
}

export function FavouriteStar({ item }: { item: Item }) {
  const toggle = useMutation({
    mutationFn: (wanted: boolean) => (wanted ? api.put : api.delete)(`items/${item.id}/favourite/`),
    onSuccess: () => Promise.all([refreshCatalog(), queryClient.invalidateQueries({ queryKey: ["item", item.id] })]),
    onError: notifyError,
  });
  const favourite = toggle.isPending ? toggle.variables : item.favourite;
  return (
    <ActionIcon
      aria-label={`Favourite ${item.name}`}
      aria-pressed={favourite}
      onClick={() => toggle.mutate(!favourite)}
    >
      {favourite ? (
        <IconStarFilled size={16} color="var(--mantine-color-yellow-6)" />
      ) : (
        <IconStar size={16} stroke={1.5} color="var(--mantine-color-dimmed)" />
      )}
    </ActionIcon>
  );
}

/** The editor adds a stage of the type `first` as it opens. */
export function useExplore(first?: Declared) {
  const navigate = useNavigate();
  return useMutation({
    mutationFn: (source: Item) => explore(source, first && `– ${first.title}`),
    onSuccess: (made) => navigate(itemPath(made), { state: { first: first?.type } }),
    onError: notifyError,
  });
}

export function ExploreButton({ item, ...look }: { item: Item } & ButtonProps) {
  const start = useExplore();
  if (!useCanEdit() || !givesEvents(item)) return null;
  return (
    <Button {...look} aria-label={`Explore ${item.name}`} loading={start.isPending} onClick={() => start.mutate(item)}>
      Explore
    </Button>
  );
}

/** `onItsPage` leaves out what that page already offers, and leaves the page once the item is gone. */
export function ItemMenu({ item, onItsPage = false }: { item: Item; onItsPage?: boolean }) {
  const navigate = useNavigate();
  const [deleting, setDeleting] = useState(false);
  const duplicate = useMutation({
    mutationFn: () => api.post<Item>(`items/${item.id}/duplicate/`).then(rememberItem),
    onError: notifyError,
    onSuccess: (copy) => {
      notifyDone(`Duplicated as “${copy.name}”.`);
      if (onItsPage) navigate(`/items/${copy.id}`);
    },
  });
  if (!useCanEdit()) return null;
  return (
    <>
      <Menu position="bottom-end" width={180}>
        <Menu.Target>
          <ActionIcon aria-label={`Actions for ${item.name}`} {...(onItsPage && { variant: "default", size: 36 })}>
            <IconDots size={18} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          {!onItsPage && (
            <>
              <Menu.Item component={Link} to={`/items/${item.id}`} leftSection={<IconInfoCircle size={16} />}>
                Details
              </Menu.Item>
              <Menu.Item component={Link} to={`/items/${item.id}/edit`} leftSection={<IconPencil size={16} />}>
                Edit
              </Menu.Item>
            </>
          )}
          <Menu.Item leftSection={<IconCopy size={16} />} onClick={() => duplicate.mutate()}>
            Duplicate
          </Menu.Item>
          <Menu.Divider />
          <Menu.Item color="red" leftSection={<IconTrash size={16} />} onClick={() => setDeleting(true)}>
            Delete
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
      {deleting && (
        <DeleteDialog item={item} onClose={() => setDeleting(false)} onDeleted={() => onItsPage && navigate("/")} />
      )}
    </>
  );
}

const LOST: Partial<Record<Kind, string>> = {
  stream: "Its events are deleted with it. ",
  reference: "Its rows are deleted with it. ",
  exploration: "It stops running, and its results are deleted with it. ",
  target: "Its file is deleted with it. ",
};

function DeleteDialog({ item, onClose, onDeleted }: { item: Item; onClose: () => void; onDeleted: () => void }) {
  const users = useNeighbours(item).data?.users ?? [];
  const remove = useMutation({
    mutationFn: () => api.delete(`items/${item.id}/`),
    onSuccess: () => {
      notifyDone(`Deleted “${item.name}”.`);
      onClose();
      onDeleted();
      queryClient.removeQueries({ queryKey: ["item", item.id] });
      void refreshCatalog();
    },
  });
  if (remove.error && problemOf(remove.error).code === "in_use") {
    return (
      <Modal opened title={`“${item.name}” is in use`} onClose={onClose}>
        <Stack>
          <Text role="alert">{remove.error.message}</Text>
          <ItemLinks items={users} />
          <Button variant="default" ml="auto" onClick={onClose} data-autofocus>
            Keep it
          </Button>
        </Stack>
      </Modal>
    );
  }
  return (
    <Dialog
      title={`Delete “${item.name}”?`}
      action="Delete"
      danger
      busy={remove.isPending}
      error={remove.error}
      onSubmit={remove.mutate}
      onClose={onClose}
    >
      <Text>{LOST[item.kind]}This cannot be undone.</Text>
    </Dialog>
  );
}
