// The actions that the account menu and the finder both offer.
import { useComputedColorScheme, useMantineColorScheme } from "@mantine/core";
import { IconBook, IconKey, IconLogout, IconMoon, IconSun, IconUsers, type Icon } from "@tabler/icons-react";
import { useNavigate } from "react-router";
import { api } from "@/lib/api/client";
import { useUser } from "@/lib/api/session";
import { notifyError } from "@/lib/notify";

export interface Action {
  label: string;
  icon: Icon;
  run: () => unknown;
}

export function useSchemeAction(): Action {
  const { setColorScheme } = useMantineColorScheme();
  const other = useComputedColorScheme() === "dark" ? "light" : "dark";
  return {
    label: `Switch to ${other} mode`,
    icon: other === "dark" ? IconMoon : IconSun,
    run: () => setColorScheme(other),
  };
}

/** The page is loaded afresh, so that nothing of this user's stays in memory. */
function signOut() {
  return api.delete("session/").then(() => location.assign("/sign-in"), notifyError);
}

export function useAccountActions(): Action[] {
  const navigate = useNavigate();
  const users = { label: "Users", icon: IconUsers, run: () => navigate("/users") };
  return [
    ...(useUser()?.role === "admin" ? [users] : []),
    { label: "API tokens", icon: IconKey, run: () => navigate("/tokens") },
    { label: "API reference", icon: IconBook, run: () => window.open("/api/docs/") },
    { label: "Sign out", icon: IconLogout, run: signOut },
  ];
}
