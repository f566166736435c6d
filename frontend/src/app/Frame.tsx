// The slim bar above every page, and the area under it.
import { ActionIcon, Avatar, Box, Group, Kbd, Menu, Text, Tooltip, UnstyledButton } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import { IconChevronDown, IconSearch } from "@tabler/icons-react";
import { Suspense, useState } from "react";
import { Link, Outlet, useLocation } from "react-router";
import logo from "@/components/logo.svg";
import { Loading } from "@/components/states";
import type { User } from "@/lib/api/types";
import { useAccountActions, useSchemeAction } from "./actions";
import { CrashGuard } from "./CrashGuard";
import { Finder } from "./Finder";
import classes from "./Frame.module.css";

export function Frame({ user }: { user: User }) {
  const [finding, setFinding] = useState(false);
  const { pathname } = useLocation();
  const scheme = useSchemeAction();
  const actions = useAccountActions();
  useHotkeys([["mod+K", () => setFinding(true)]], [], true);

  return (
    <>
      <header className={classes.bar}>
        <Group gap="lg" wrap="nowrap" component="nav" aria-label="Main">
          <Link to="/" className={classes.brand}>
            <img src={logo} alt="" width={24} height={24} />
            Open Stream Analytics
          </Link>
          <Group gap={4} wrap="nowrap">
            <Link to="/catalog" className={classes.link} aria-current={/^\/(catalog)?$/.test(pathname) && "page"}>
              Catalog
            </Link>
            <Link to="/gallery" className={classes.link} aria-current={pathname === "/gallery" && "page"}>
              Gallery
            </Link>
          </Group>
        </Group>
        <UnstyledButton className={classes.find} onClick={() => setFinding(true)}>
          <IconSearch size={15} />
          <Box flex={1}>Find an item or action</Box>
          <Kbd size="xs">Ctrl K</Kbd>
        </UnstyledButton>
        <Group gap="xs" justify="flex-end" wrap="nowrap">
          <Tooltip label={scheme.label}>
            <ActionIcon aria-label={scheme.label} onClick={scheme.run}>
              <scheme.icon size={18} stroke={1.6} />
            </ActionIcon>
          </Tooltip>
          <Menu position="bottom-end" width={210}>
            <Menu.Target>
              <UnstyledButton className={classes.account} aria-label={`Account: ${user.name}`}>
                <Avatar name={user.name} size={26} color="indigo" />
                <Text maw={140} truncate>
                  {user.name}
                </Text>
                <IconChevronDown size={14} />
              </UnstyledButton>
            </Menu.Target>
            <Menu.Dropdown>
              <Menu.Label>Signed in as {user.role}</Menu.Label>
              {actions.map((action) => (
                <Menu.Item key={action.label} leftSection={<action.icon size={16} />} onClick={action.run}>
                  {action.label}
                </Menu.Item>
              ))}
            </Menu.Dropdown>
          </Menu>
        </Group>
      </header>
      <main className={classes.main} key={pathname}>
        <CrashGuard>
          <Suspense fallback={<Loading />}>
            <Outlet />
          </Suspense>
        </CrashGuard>
      </main>
      {finding && <Finder onClose={() => setFinding(false)} />}
    </>
  );
}
