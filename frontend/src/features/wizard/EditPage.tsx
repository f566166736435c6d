// The page that edits an item's settings.
import { useState } from "react";
import { useParams } from "react-router";
import { ErrorState, Loading } from "@/components/states";
import { useItem } from "@/lib/api/items";
import type { Item } from "@/lib/api/types";
import { draftOf } from "./draft";
import { Wizard } from "./Wizard";

export default function EditPage() {
  const query = useItem(Number(useParams().id));
  // The revision that was opened is the one saved against, so that someone else's edit since is a conflict.
  const [opened, setOpened] = useState<Item>();
  if (!opened && query.isSuccess && query.isFetchedAfterMount) setOpened(query.data);
  if (opened) return <Wizard start={draftOf(opened)} item={opened} />;
  return query.error ? <ErrorState error={query.error} retry={query.refetch} /> : <Loading />;
}
