// A new exploration needs only its stream: one click on it opens the editor.
import { Button, Loader, NavLink, Paper, TextInput } from "@mantine/core";
import { IconActivity, IconChevronRight, IconPlus, IconSearch } from "@tabler/icons-react";
import { useState } from "react";
import { Link } from "react-router";
import { useExplore } from "@/components/itemActions";
import { KindIcon } from "@/components/kinds";
import { Page } from "@/components/Page";
import { EmptyState, Loaded } from "@/components/states";
import { useItemPages } from "@/lib/api/items";

export function PickStream() {
  const [q, setQ] = useState("");
  const pages = useItemPages({ kind: ["stream"], q });
  const explore = useExplore();
  const add = (
    <Button component={Link} to="/new/stream" variant="default" leftSection={<IconPlus size={16} />}>
      New stream
    </Button>
  );
  return (
    <Page title="New exploration" icon={<KindIcon kind="exploration" />} actions={add} width={800}>
      <Paper withBorder p="lg">
        <TextInput
          label="Which stream do you want to explore?"
          placeholder="Search streams"
          autoFocus
          mb="sm"
          leftSection={<IconSearch size={16} />}
          value={q}
          onChange={(event) => setQ(event.target.value)}
        />
        <Loaded query={pages}>
          {(data) => {
            const streams = data.pages.flatMap((page) => page.results);
            if (!streams.length) {
              return (
                <EmptyState icon={IconActivity} title={q ? "No stream matches" : "There is no stream yet"}>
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
                leftSection={<KindIcon kind="stream" />}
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
      </Paper>
    </Page>
  );
}
