/** The page of an exploration: it loads what the editor needs. */
import { useQuery } from "@tanstack/react-query";
import { Navigate, useParams } from "react-router";

import { itemPath } from "@/components/kinds";
import { ErrorState, Loading } from "@/components/states";
import { api } from "@/lib/api/client";
import { useDeclarations, useItems } from "@/lib/api/items";
import type { Item } from "@/lib/api/types";

import { Editor } from "./Editor";

const OTHERS_EDITS_MS = 5000;

export default function EditorPage() {
  const id = Number(useParams().id);
  const item = useQuery({
    queryKey: ["item", id],
    queryFn: () => api.get<Item>(`items/${id}/`),
    refetchInterval: OTHERS_EDITS_MS,
  });
  const catalog = useItems("stream", "exploration", "reference", "target");
  const declarations = useDeclarations();

  if (!item.data || !catalog.data || !declarations.data) {
    const failed = [item, catalog, declarations].find((query) => query.error);
    return failed ? <ErrorState error={failed.error} retry={failed.refetch} /> : <Loading />;
  }
  if (item.data.kind !== "exploration") return <Navigate to={itemPath(item.data)} replace />;
  const sourceName = item.data.definition.source;
  if (catalog.isFetching && !catalog.isFetchedAfterMount && !catalog.data.some(({ name }) => name === sourceName)) {
    return <Loading />;
  }
  return <Editor key={id} item={item.data} catalog={catalog.data} declarations={declarations.data} />;
}
