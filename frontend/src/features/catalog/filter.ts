// The catalog's filters, which live in the address.
import { useSearchParams } from "react-router";
import { KINDS } from "@/components/kinds";
import type { ItemFilter } from "@/lib/api/items";
import type { Kind } from "@/lib/api/types";

export type Filter = Required<Omit<ItemFilter, "favourite">> & Pick<ItemFilter, "favourite">;
export const NO_FILTER: Filter = { kind: [], tag: [], q: "", favourite: undefined };

export function readFilter(params: URLSearchParams): Filter {
  return {
    kind: params.getAll("kind").filter((kind): kind is Kind => Object.hasOwn(KINDS, kind)),
    tag: params.getAll("tag"),
    q: params.get("q") ?? "",
    favourite: params.get("favourite") === "true" || undefined,
  };
}

export function writeFilter({ kind, tag, q, favourite }: Filter): Record<string, string[]> {
  return { kind, tag, q: q ? [q] : [], favourite: favourite ? ["true"] : [] };
}

export function isFiltered(filter: Filter): boolean {
  return Object.values(writeFilter(filter)).some((values) => values.length);
}

export function toggled<T>(list: T[], value: T): T[] {
  return list.includes(value) ? list.filter((other) => other !== value) : [...list, value];
}

export interface FilterProps {
  filter: Filter;
  change: (part: Partial<Filter>) => void;
}

export function useFilter(): FilterProps {
  const [params, setParams] = useSearchParams();
  return {
    filter: readFilter(params),
    // The address is read afresh: the router's copy lags behind quick changes. Typing leaves no trail in the history.
    change: (part) =>
      setParams(writeFilter({ ...readFilter(new URLSearchParams(location.search)), ...part }), {
        replace: Object.keys(part).join() === "q",
      }),
  };
}
