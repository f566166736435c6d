// The catalog: every item, with search and filters. A file dropped on it becomes a stream, or is imported if it is a bundle.
import { Box, Button, CloseButton, Group, Menu, Paper, Stack, Text, TextInput, Title } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconChevronDown, IconCloudUpload, IconFileImport, IconPlus, IconSearch } from "@tabler/icons-react";
import { useState } from "react";
import { Link, useNavigate, useSearchParams } from "react-router";
import { CREATABLE, KindIcon, KINDS } from "@/components/kinds";
import { EmptyState, Loaded } from "@/components/states";
import { useItemPages } from "@/lib/api/items";
import { useCanEdit } from "@/lib/api/session";
import { useFileDrop } from "@/lib/useFileDrop";
import { usePageTitle } from "@/lib/usePageTitle";
import classes from "./Catalog.module.css";
import { isFiltered, NO_FILTER, toggled, useFilter, type FilterProps } from "./filter";
import { ImportDialog } from "./ImportDialog";
import { isBundle } from "./isBundle";
import { ItemTable } from "./ItemTable";
import { Sidebar } from "./Sidebar";
import { Welcome } from "./Welcome";

export function CatalogPage() {
  usePageTitle("Catalog");
  const navigate = useNavigate();
  const canEdit = useCanEdit();
  const [params, setParams] = useSearchParams();
  const { filter, change } = useFilter();
  const [q] = useDebouncedValue(filter.q, 120);
  const pages = useItemPages({ ...filter, q });
  const [bundle, setBundle] = useState<File | null>(null);
  const importing = canEdit && (params.has("import") || bundle !== null);
  const openFile = async (file: File) =>
    (await isBundle(file)) ? setBundle(file) : navigate("/new/stream", { state: { file } });
  const dropping = useFileDrop(canEdit && !importing ? openFile : undefined);

  const showAll = (
    <Button variant="default" onClick={() => change(NO_FILTER)}>
      Show everything
    </Button>
  );
  const nothing =
    isFiltered(filter) || q || pages.isPlaceholderData ? (
      <EmptyState icon={IconSearch} title="No item matches" actions={showAll}>
        Try fewer words, or take off a filter.
      </EmptyState>
    ) : (
      <Welcome onFile={openFile} />
    );

  return (
    <div className={classes.page}>
      <Sidebar filter={filter} change={change} />
      <div className={classes.content}>
        <Stack maw={1400} mx="auto">
          <Group gap="xs">
            <Title flex={1}>Catalog</Title>
            <Search filter={filter} change={change} />
            {canEdit && (
              <>
                <Button
                  variant="default"
                  leftSection={<IconFileImport size={16} />}
                  onClick={() => setParams({ import: "1" })}
                >
                  Import
                </Button>
                <NewMenu />
              </>
            )}
          </Group>
          <Loaded query={pages}>
            {(data) => {
              const items = data.pages.flatMap((page) => page.results);
              if (!items.length) return nothing;
              return (
                <Paper withBorder style={{ overflowX: "auto" }}>
                  <ItemTable items={items} onTag={(tag) => change({ tag: toggled(filter.tag, tag) })} />
                </Paper>
              );
            }}
          </Loaded>
          {pages.hasNextPage && (
            <Button
              variant="default"
              mx="auto"
              loading={pages.isFetchingNextPage}
              onClick={() => pages.fetchNextPage()}
            >
              Show more
            </Button>
          )}
        </Stack>
      </div>
      {dropping && (
        <div className={classes.dropping}>
          <EmptyState icon={IconCloudUpload} color="indigo" title="Drop the file to see its data">
            It becomes a stream that you can explore. A bundle is imported.
          </EmptyState>
        </div>
      )}
      {importing && (
        <ImportDialog
          dropped={bundle}
          onClose={() => {
            setBundle(null);
            setParams({}, { replace: true });
          }}
        />
      )}
    </div>
  );
}

function Search({ filter, change }: FilterProps) {
  // The address changes a moment after a key is pressed, so the box shows its own text while it has the focus.
  const [typed, setTyped] = useState<string>();
  return (
    <TextInput
      role="searchbox"
      aria-label="Search the catalog"
      placeholder="Search names, descriptions, tags"
      w={300}
      leftSection={<IconSearch size={16} />}
      rightSection={filter.q && <CloseButton size="sm" aria-label="Clear search" onClick={() => change({ q: "" })} />}
      value={typed ?? filter.q}
      onChange={(event) => {
        setTyped(event.target.value);
        change({ q: event.target.value });
      }}
      onBlur={() => setTyped(undefined)}
    />
  );
}

function NewMenu() {
  return (
    <Menu position="bottom-end" width={310}>
      <Menu.Target>
        <Button leftSection={<IconPlus size={16} />} rightSection={<IconChevronDown size={14} />}>
          New
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {CREATABLE.map((kind) => (
          <Menu.Item key={kind} component={Link} to={`/new/${kind}`} leftSection={<KindIcon kind={kind} />}>
            <Box>
              <Text fw={500}>{KINDS[kind].title}</Text>
              <Text size="xs" c="dimmed">
                {KINDS[kind].about}
              </Text>
            </Box>
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
