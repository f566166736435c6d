// Who is signed in, and what they may do.
import { queryOptions, useQuery } from "@tanstack/react-query";
import { api } from "./client";
import type { Session } from "./types";

export const sessionQuery = queryOptions({
  queryKey: ["session"],
  queryFn: () => api.get<Session>("session/"),
  staleTime: 60_000,
});

export function useUser() {
  return useQuery(sessionQuery).data?.user ?? null;
}

export function useCanEdit(): boolean {
  const role = useUser()?.role;
  return role === "admin" || role === "analyst";
}
