// Signing in, and making the first admin from the link that the server prints.
import { Button, Center, Code, Paper, PasswordInput, Stack, Text, TextInput, Title } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useSearchParams } from "react-router";
import logo from "@/components/logo.svg";
import { ErrorAlert } from "@/components/states";
import { api } from "@/lib/api/client";
import { queryClient } from "@/lib/api/queryClient";
import { sessionQuery } from "@/lib/api/session";
import type { Session } from "@/lib/api/types";
import { usePageTitle } from "@/lib/usePageTitle";

export default function SignInPage({ needsSetup }: { needsSetup: boolean }) {
  const token = useSearchParams()[0].get("token");
  const title = needsSetup ? "Welcome" : "Sign in";
  usePageTitle(title);
  return (
    <Center component="main" mih="92dvh" p="md">
      <Stack w={380} gap="lg">
        <Stack align="center" gap={4} ta="center">
          <img src={logo} alt="" width={44} height={44} />
          <Title mt="sm">{title}</Title>
          <Text c="dimmed">{needsSetup ? "Create the first admin of" : "to"} Open Stream Analytics</Text>
        </Stack>
        <Paper withBorder p="xl" shadow="xs">
          {needsSetup && !token ? (
            <Text>
              No one has an account yet. Open the one-time link that <Code>osa serve</Code> printed when it started.
            </Text>
          ) : (
            <Credentials token={needsSetup ? token : null} />
          )}
        </Paper>
      </Stack>
    </Center>
  );
}

function Credentials({ token }: { token: string | null }) {
  const [name, setName] = useState("");
  const [password, setPassword] = useState("");
  const enter = useMutation({
    mutationFn: () =>
      token
        ? api.post<Session>("setup/", { token, name, password })
        : api.post<Session>("session/", { name, password }),
    onSuccess: (session) => {
      queryClient.removeQueries({ predicate: (query) => query.queryKey[0] !== sessionQuery.queryKey[0] });
      queryClient.setQueryData(sessionQuery.queryKey, session);
    },
  });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        enter.mutate();
      }}
    >
      <Stack>
        <TextInput
          label="User name"
          autoComplete="username"
          autoFocus
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
        <PasswordInput
          label="Password"
          description={token && "At least 8 characters."}
          autoComplete={token ? "new-password" : "current-password"}
          value={password}
          onChange={(event) => setPassword(event.target.value)}
        />
        <ErrorAlert error={enter.error} />
        <Button type="submit" mt={4} loading={enter.isPending}>
          {token ? "Create admin" : "Sign in"}
        </Button>
      </Stack>
    </form>
  );
}
