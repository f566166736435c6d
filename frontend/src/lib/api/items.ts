// Reading and changing the catalog's items.
import { keepPreviousData, useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { unusedName } from "../names";
import { api, type Query } from "./client";
import { queryClient } from "./queryClient";
import type { Declarations, Definition, Field, Item, ItemName, Kind, Page, Status, Tag, Topology } from "./types";

export type ItemFilter = { kind?: Kind[]; tag?: string[]; q?: string; favourite?: true };

/** The query that asks for the page after this one. */
function nextPage(page: { next: string | null }): Query | undefined {
  return page.next ? Object.fromEntries(new URL(page.next, location.href).searchParams) : undefined;
}

/** Every page of a list. */
export async function fetchAll<T>(path: string, query: Query = {}): Promise<T[]> {
  const all: T[] = [];
  for (let next: Query | undefined = {}; next;) {
    const page: Page<T> = await api.get(path, { ...next, ...query });
    all.push(...page.results);
    next = nextPage(page);
  }
  return all;
}

/** `name`, numbered if an item already has it. */
export async function freeName(name: string): Promise<string> {
  return unusedName(name, await fetchAll<Item>("items/", { q: name }));
}

export function useItemPages(filter: ItemFilter) {
  return useInfiniteQuery({
    queryKey: ["catalog", "pages", filter],
    queryFn: ({ pageParam, signal }) => api.get<Page<Item>>("items/", { ...pageParam, ...filter }, { signal }),
    initialPageParam: {} as Query,
    getNextPageParam: nextPage,
    placeholderData: keepPreviousData,
  });
}

/** All the items of these kinds, for a picker. */
export function useItems(...kind: Kind[]) {
  return useQuery({
    queryKey: ["catalog", "all", kind],
    queryFn: () => fetchAll<Item>("items/", { kind, limit: 1000 }),
  });
}

export function useItem(id: number, everyMs?: number) {
  return useQuery({ queryKey: ["item", id], queryFn: () => api.get<Item>(`items/${id}/`), refetchInterval: everyMs });
}

export function useTags() {
  return useQuery({
    queryKey: ["catalog", "tags"],
    queryFn: () => fetchAll<Tag>("tags/"),
  });
}

export function useTopology(id: number, family: "immediate" | "extended" = "immediate") {
  return useQuery({
    queryKey: ["catalog", "topology", id, family],
    queryFn: () => api.get<Topology>(`items/${id}/topology/`, { family }),
  });
}

/** The items that use this one, and those that it uses. */
export function useNeighbours({ id, kind }: Item) {
  const { data, error } = useTopology(id);
  // Edges follow the data, which flows into a target from the exploration that uses it.
  const isUser = (node: ItemName) =>
    data?.edges.some((edge) => edge.source === id && edge.target === node.id)
      ? node.kind !== "target" || kind === "shape"
      : kind === "target" && node.kind !== "shape";
  const others = data?.nodes.filter((node) => node.id !== id);
  return { error, data: others && { users: others.filter(isUser), used: others.filter((node) => !isUser(node)) } };
}

/** The health of a stream, exploration or target, which updates itself. */
export function useStatus(id: number, { everyMs = 2000, enabled = true } = {}) {
  return useQuery({
    queryKey: ["status", id],
    queryFn: () => api.get<Status>(`items/${id}/status/`),
    refetchInterval: everyMs,
    enabled,
  });
}

export function useDeclarations() {
  return useQuery({
    queryKey: ["declarations"],
    queryFn: () => api.get<Declarations>("declarations/"),
    staleTime: Infinity,
  });
}

export function refreshCatalog(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: ["catalog"] });
}

/** Shows an item that the server has just changed, on every page that holds it. */
export function rememberItem(item: Item): Item {
  queryClient.setQueryData(["item", item.id], item);
  void refreshCatalog();
  return item;
}

export interface ItemChange {
  definition: Definition;
  fields?: Field[];
  /** Example events, which give a REST stream with no shape its first fields. */
  sample?: string;
  /** The item to change, as it was read. Without it, a new one is made. */
  item?: Pick<Item, "id" | "revision">;
}

export async function saveItem({ item, ...change }: ItemChange): Promise<Item> {
  const saved = item
    ? api.put<Item>(`items/${item.id}/`, { ...change, revision: item.revision })
    : api.post<Item>("items/", change);
  return rememberItem(await saved);
}

export function useSaveItem() {
  return useMutation({ mutationFn: saveItem });
}
