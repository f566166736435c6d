/** The version of an exploration that is running. */
import { skipToken, useQuery } from "@tanstack/react-query";

import { api } from "@/lib/api/client";
import type { Item } from "@/lib/api/types";

import { openDefinition } from "../draft/definition";

interface Published {
  version: number;
  definition: unknown;
  published_at: string;
  published_by: string | null;
}

const opened = (published: Published) => ({ ...published, definition: openDefinition(published.definition) });

export function usePublished({ id, published_version }: Item) {
  return useQuery({
    queryKey: ["catalog", "published", id, published_version],
    queryFn: published_version === null ? skipToken : () => api.get<Published>(`explorations/${id}/published/`),
    select: opened,
  }).data;
}
