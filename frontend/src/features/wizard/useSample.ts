// The first rows of the draft's data, read with its settings as they are now.
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api } from "@/lib/api/client";
import type { Sample } from "@/lib/api/types";
import { connectorOf, namedFields, type Draft } from "./draft";

export interface Sampled {
  /** Whether there is anything to read. */
  hasData: boolean;
  /** While `reading`, that of the settings before. */
  sample: Sample | undefined;
  reading: boolean;
  error: unknown;
}

function requestFor(draft: Draft): object | null {
  const { name, description, tags, ...definition } = draft.definition;
  const source = connectorOf(draft.definition);
  if (source.type === "generator") return { definition: { ...definition, shape: undefined, time_field: undefined } };
  if (source.path) return { definition, fields: namedFields(draft) };
  return source.type === "rest" && draft.pasted.trim()
    ? { definition, fields: namedFields(draft), sample: draft.pasted }
    : null;
}

export function useSample(draft: Draft, wanted: boolean): Sampled {
  const request = requestFor(draft);
  const latest = JSON.stringify(request);
  const [asked] = useDebouncedValue(latest, 250, { leading: true });
  const hasData = request !== null;
  const query = useQuery({
    queryKey: ["sample", asked],
    queryFn: ({ signal }) => api.post<Sample>("samples/", JSON.parse(asked), { signal }),
    enabled: wanted && hasData && asked === latest,
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 10_000,
  });
  if (!hasData) return { hasData, sample: undefined, reading: false, error: null };
  return { hasData, sample: query.data, reading: asked !== latest || query.isFetching, error: query.error };
}
