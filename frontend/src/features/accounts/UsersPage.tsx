// The admin's list of users, with their roles and passwords.
import {
  Avatar,
  Badge,
  Button,
  Group,
  Paper,
  PasswordInput,
  Radio,
  Stack,
  Table,
  Text,
  TextInput,
} from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Dialog } from "@/components/Dialog";
import { Page } from "@/components/Page";
import { Loaded } from "@/components/states";
import { api } from "@/lib/api/client";
import { fetchAll } from "@/lib/api/items";
import { queryClient } from "@/lib/api/queryClient";
import { useUser } from "@/lib/api/session";
import type { Role, User } from "@/lib/api/types";

const ROLES: Record<Role, { title: string; about: string }> = {
  viewer: { title: "Viewer", about: "Sees items and results, and changes nothing" },
  analyst: { title: "Analyst", about: "Creates, edits and publishes items" },
  admin: { title: "Admin", about: "Does all that an analyst does, and manages users" },
};

export default function UsersPage() {
  const me = useUser();
  const users = useQuery({ queryKey: ["users"], queryFn: () => fetchAll<User>("users/") });
  const [editing, setEditing] = useState<User | "new">();
  const [removing, setRemoving] = useState<User>();
  const add = (
    <Button leftSection={<IconPlus size={16} />} onClick={() => setEditing("new")}>
      Add user
    </Button>
  );
  return (
    <Page title="Users" about="Who can sign in, and what each may do." actions={add}>
      <Paper withBorder>
        <Loaded query={users}>
          {(all) => (
            <Table verticalSpacing="sm" horizontalSpacing="md">
              <Table.Thead>
                <Table.Tr>
                  <Table.Th>Name</Table.Th>
                  <Table.Th>Role</Table.Th>
                  <Table.Th w={170} aria-label="Actions" />
                </Table.Tr>
              </Table.Thead>
              <Table.Tbody>
                {all.map((user) => (
                  <Table.Tr key={user.id}>
                    <Table.Td>
                      <Group gap="sm" wrap="nowrap">
                        <Avatar name={user.name} size={32} color="indigo" aria-hidden />
                        <Text fw={500}>{user.name}</Text>
                        {user.id === me?.id && <Badge color="gray">You</Badge>}
                      </Group>
                    </Table.Td>
                    <Table.Td>
                      <Text>{ROLES[user.role].title}</Text>
                      <Text size="xs" c="dimmed">
                        {ROLES[user.role].about}
                      </Text>
                    </Table.Td>
                    <Table.Td>
                      <Group gap="xs" justify="flex-end" wrap="nowrap">
                        {user.id !== me?.id && (
                          <Button variant="subtle" color="red" size="xs" onClick={() => setRemoving(user)}>
                            Remove
                          </Button>
                        )}
                        <Button variant="default" size="xs" onClick={() => setEditing(user)}>
                          Edit
                        </Button>
                      </Group>
                    </Table.Td>
                  </Table.Tr>
                ))}
              </Table.Tbody>
            </Table>
          )}
        </Loaded>
      </Paper>
      {editing && <UserDialog user={editing === "new" ? undefined : editing} onClose={() => setEditing(undefined)} />}
      {removing && <RemoveDialog user={removing} onClose={() => setRemoving(undefined)} />}
    </Page>
  );
}

/** Everything is read again, since the change may be to the admin's own role. */
function useUserChange(change: () => Promise<unknown>, onClose: () => void) {
  const { mutate, isPending, error } = useMutation({
    mutationFn: change,
    onSuccess: () => queryClient.invalidateQueries().then(onClose),
  });
  return { onSubmit: mutate, busy: isPending, error, onClose };
}

function UserDialog({ user, onClose }: { user?: User; onClose: () => void }) {
  const [name, setName] = useState(user?.name ?? "");
  const [role, setRole] = useState(user?.role ?? "analyst");
  const [password, setPassword] = useState("");
  const change = useUserChange(
    () =>
      user
        ? api.patch(`users/${user.id}/`, { name, role, password: password || undefined })
        : api.post("users/", { name, role, password }),
    onClose,
  );
  return (
    <Dialog title={user ? `Edit ${user.name}` : "Add a user"} action={user ? "Save" : "Add user"} {...change}>
      <TextInput
        label="User name"
        autoComplete="off"
        data-autofocus
        value={name}
        onChange={(event) => setName(event.target.value)}
      />
      <PasswordInput
        label={user ? "New password" : "Password"}
        description={user ? "Leave it empty to keep the current one." : "At least 8 characters."}
        autoComplete="new-password"
        value={password}
        onChange={(event) => setPassword(event.target.value)}
      />
      <Radio.Group label="Role" value={role} onChange={(chosen) => setRole(chosen as Role)}>
        <Stack gap="xs" mt={6}>
          {Object.entries(ROLES).map(([value, { title, about }]) => (
            <Radio key={value} value={value} label={title} description={about} />
          ))}
        </Stack>
      </Radio.Group>
    </Dialog>
  );
}

function RemoveDialog({ user, onClose }: { user: User; onClose: () => void }) {
  const change = useUserChange(() => api.delete(`users/${user.id}/`), onClose);
  return (
    <Dialog title={`Remove ${user.name}?`} action="Remove" danger {...change}>
      <Text>They can no longer sign in, and their API tokens stop working. The items that they made stay.</Text>
    </Dialog>
  );
}
