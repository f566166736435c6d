// A user's own API tokens.
import { Button, Paper, Stack, Table, Text, TextInput } from "@mantine/core";
import { IconKey, IconPlus } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { CopyBox } from "@/components/CopyBox";
import { Dialog } from "@/components/Dialog";
import { Page } from "@/components/Page";
import { EmptyState, Loaded } from "@/components/states";
import { TimeAgo } from "@/components/TimeAgo";
import { api } from "@/lib/api/client";
import { fetchAll } from "@/lib/api/items";
import type { IssuedToken, Token } from "@/lib/api/types";

export default function TokensPage() {
  const tokens = useQuery({ queryKey: ["tokens"], queryFn: () => fetchAll<Token>("tokens/") });
  const [name, setName] = useState<string>();
  const [revoking, setRevoking] = useState<Token>();
  const create = useMutation({
    mutationFn: () => api.post<IssuedToken>("tokens/", { name }),
    onSuccess: () => tokens.refetch().then(() => setName(undefined)),
  });
  const revoke = useMutation({
    mutationFn: (token: Token) => api.delete(`tokens/${token.id}/`),
    onSuccess: () => tokens.refetch().then(() => setRevoking(undefined)),
  });
  const made = tokens.data?.some((token) => token.id === create.data?.id) ? create.data : undefined;

  function begin() {
    create.reset();
    setName("");
  }

  const add = (
    <Button leftSection={<IconPlus size={16} />} onClick={begin}>
      New token
    </Button>
  );
  return (
    <Page title="API tokens" about="A token lets a program do what you may do, such as post events." actions={add}>
      {made && (
        <Paper withBorder p="md" role="status" style={{ borderColor: "var(--mantine-primary-color-filled)" }}>
          <Stack gap="xs">
            <Text fw={500}>Copy the token “{made.name}” now. It is not shown again.</Text>
            <CopyBox what="Token" text={made.token} />
          </Stack>
        </Paper>
      )}
      <Paper withBorder>
        <Loaded query={tokens}>
          {(all) =>
            all.length ? (
              <TokenTable tokens={all} onRevoke={setRevoking} />
            ) : (
              <EmptyState icon={IconKey} title="You have no tokens">
                Make one for each program that sends events or reads results, so that you can revoke them one by one.
              </EmptyState>
            )
          }
        </Loaded>
      </Paper>
      {name !== undefined && (
        <Dialog
          title="New token"
          action="Create token"
          busy={create.isPending}
          error={create.error}
          onSubmit={create.mutate}
          onClose={() => setName(undefined)}
        >
          <TextInput
            label="Name"
            description="What will use it, such as “Till system”."
            data-autofocus
            value={name}
            onChange={(event) => setName(event.target.value)}
          />
        </Dialog>
      )}
      {revoking && (
        <Dialog
          title={`Revoke “${revoking.name}”?`}
          action="Revoke"
          danger
          busy={revoke.isPending}
          error={revoke.error}
          onSubmit={() => revoke.mutate(revoking)}
          onClose={() => setRevoking(undefined)}
        >
          <Text>Programs that use this token are refused from now on.</Text>
        </Dialog>
      )}
    </Page>
  );
}

function TokenTable({ tokens, onRevoke }: { tokens: Token[]; onRevoke: (token: Token) => void }) {
  return (
    <Table verticalSpacing="sm" horizontalSpacing="md">
      <Table.Thead>
        <Table.Tr>
          <Table.Th>Name</Table.Th>
          <Table.Th>Created</Table.Th>
          <Table.Th>Last used</Table.Th>
          <Table.Th aria-label="Actions" />
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {tokens.map((token) => (
          <Table.Tr key={token.id}>
            <Table.Td fw={500}>{token.name}</Table.Td>
            <Table.Td c="dimmed">
              <TimeAgo time={token.created_at} />
            </Table.Td>
            <Table.Td c="dimmed">{token.last_used_at ? <TimeAgo time={token.last_used_at} /> : "Never"}</Table.Td>
            <Table.Td ta="right">
              <Button variant="subtle" color="red" size="xs" onClick={() => onRevoke(token)}>
                Revoke
              </Button>
            </Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}
