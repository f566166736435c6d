// Asks which stream, or which exploration's results, to explore. One click on it opens the editor.
import { Button, Loader, NavLink, TextInput } from "@mantine/core";
import { IconActivity, IconChevronRight, IconPlus, IconSearch } from "@tabler/icons-react";
import { useState } from "react";
import { Link } from "react-router";
import { givesEvents } from "@/lib/api/explore";
import { useItemPages } from "@/lib/api/items";
import type { Declared } from "@/lib/api/types";
import { useExplore } from "./itemActions";
import { KindIcon } from "./kinds";
import { EmptyState, Loaded } from "./states";

export function NewStreamButton() {
  return (
    <Button component={Link} to="/new/stream" variant="default" leftSection={<IconPlus size={16} />}>
      New stream
    </Button>
  );
}

/** `first` is the type of stage that the exploration starts with. */
export function StreamPicker({ first }: { first?: Declared }) {
  const [q, setQ] = useState("");
  const pages = useItemPages({ kind: ["stream", "exploration"], q });
  const explore = useExplore(first);
  return (
    <>
      <TextInput
        label="Which stream do you want to explore?"
        placeholder="Search streams"
        autoFocus
        data-autofocus
        mb="sm"
        leftSection={<IconSearch size={16} />}
        value={q}
        onChange={(event) => setQ(event.target.value)}
      />
      <Loaded query={pages}>
        {(data) => {
          const streams = data.pages.flatMap((page) => page.results).filter(givesEvents);
          if (!streams.length && !pages.hasNextPage) {
            return (
              <EmptyState
                icon={IconActivity}
                title={q ? "No stream matches" : "There is no stream yet"}
                actions={first && <NewStreamButton />}
              >
                An exploration starts from a stream. Make one from a file, a feed or generated events.
              </EmptyState>
            );
          }
          return streams.map((stream) => (
            <NavLink
              key={stream.id}
              component="button"
              label={stream.name}
              description={stream.description || stream.fields?.map((field) => field.name).join(", ")}
              noWrap
              leftSection={<KindIcon kind={stream.kind} />}
              rightSection={
                explore.isPending && explore.variables === stream ? (
                  <Loader size={16} />
                ) : (
                  <IconChevronRight size={16} />
                )
              }
              disabled={explore.isPending}
              onClick={() => explore.mutate(stream)}
            />
          ));
        }}
      </Loaded>
      {pages.hasNextPage && (
        <Button variant="subtle" fullWidth onClick={() => pages.fetchNextPage()}>
          Show more
        </Button>
      )}
    </>
  );
}
