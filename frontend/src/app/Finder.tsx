// Ctrl-K: finds any item or action.
import { Combobox, Group, Modal, Text, TextInput, useCombobox } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconFileImport, IconLayoutGrid, IconLayoutList, IconPlus, IconSearch, IconStar } from "@tabler/icons-react";
import { useEffect, useState } from "react";
import { useNavigate } from "react-router";
import { useExplore } from "@/components/itemActions";
import { CREATABLE, itemPath, KINDS } from "@/components/kinds";
import { givesEvents } from "@/lib/api/explore";
import { useItemPages } from "@/lib/api/items";
import { useCanEdit } from "@/lib/api/session";
import { useReturnFocus } from "@/lib/useReturnFocus";
import { useAccountActions, useSchemeAction, type Action } from "./actions";

const MOST_ITEMS = 6;
type Choice = Action & { note?: string };

function useChoices(text: string): { items: Choice[]; actions: Choice[]; searching: boolean; failed: boolean } {
  const navigate = useNavigate();
  const explore = useExplore();
  const [q] = useDebouncedValue(text, 80);
  const search = useItemPages({ q });
  const found = search.data?.pages[0]?.results.slice(0, MOST_ITEMS) ?? [];
  const go = (label: string, icon: Action["icon"], path: string) => ({ label, icon, run: () => navigate(path) });

  const changes = [
    ...CREATABLE.map((kind) => go(`New ${kind}`, IconPlus, `/new/${kind}`)),
    go("Import a bundle", IconFileImport, "/catalog?import=1"),
    ...(text ? found : []).filter(givesEvents).map((item) => ({
      label: `Explore ${item.name}`,
      icon: KINDS.exploration.icon,
      run: () => explore.mutate(item),
    })),
  ];
  const actions = [
    ...(useCanEdit() ? changes : []),
    go("Catalog", IconLayoutList, "/catalog"),
    go("Gallery of patterns", IconLayoutGrid, "/gallery"),
    go("Favourites", IconStar, "/catalog?favourite=true"),
    useSchemeAction(),
    ...useAccountActions(),
  ];
  const words = text.toLowerCase().split(/\s+/);
  const searching = q !== text || search.isPlaceholderData || search.isPending;
  return {
    // Items found for an earlier text are dropped, so that Enter never opens the wrong one.
    items: found
      .filter((item) => !searching || item.name.toLowerCase().includes(text.toLowerCase()))
      .map((item) => ({ ...go(item.name, KINDS[item.kind].icon, itemPath(item)), note: KINDS[item.kind].title })),
    actions: actions.filter(({ label }) => words.every((word) => label.toLowerCase().includes(word))),
    searching,
    failed: search.isError,
  };
}

export function Finder({ onClose }: { onClose: () => void }) {
  useReturnFocus();
  const [text, setText] = useState("");
  const { items, actions, searching, failed } = useChoices(text.trim());
  const choices = [...items, ...actions];
  const combobox = useCombobox({ opened: true });
  const { selectFirstOption } = combobox;
  const listed = choices.map((choice) => choice.label).join("\n");
  useEffect(() => {
    const frame = requestAnimationFrame(selectFirstOption);
    return () => cancelAnimationFrame(frame);
  }, [listed, selectFirstOption]);

  const option = (choice: Choice) => (
    <Combobox.Option key={choices.indexOf(choice)} value={String(choices.indexOf(choice))}>
      <Group gap="sm" wrap="nowrap">
        <choice.icon size={18} stroke={1.6} />
        <Text flex={1} truncate>
          {choice.label}
        </Text>
        <Text size="xs" opacity={0.7}>
          {choice.note}
        </Text>
      </Group>
    </Combobox.Option>
  );

  function run(index: string) {
    choices[Number(index)]?.run();
    onClose();
  }

  return (
    <Modal opened onClose={onClose} withCloseButton={false} centered={false} padding="xs" size={560} yOffset="12vh">
      <Combobox store={combobox} onOptionSubmit={run} onClose={onClose}>
        <Combobox.EventsTarget>
          <TextInput
            aria-label="Find an item or action"
            placeholder="Find an item or action"
            variant="unstyled"
            size="md"
            data-autofocus
            leftSection={<IconSearch size={18} />}
            value={text}
            onChange={(event) => setText(event.target.value)}
            onKeyDown={(event) => event.key === "Escape" && onClose()}
          />
        </Combobox.EventsTarget>
        <Combobox.Options mah="56vh" style={{ overflowY: "auto" }}>
          {items.length > 0 && <Combobox.Group label={text ? "Items" : "Recent"}>{items.map(option)}</Combobox.Group>}
          {actions.length > 0 && <Combobox.Group label="Actions">{actions.map(option)}</Combobox.Group>}
          {!choices.length && (
            <Combobox.Empty py="lg">
              {failed
                ? "The catalog could not be searched."
                : searching
                  ? "Searching…"
                  : "Nothing has that name or tag."}
            </Combobox.Empty>
          )}
        </Combobox.Options>
      </Combobox>
    </Modal>
  );
}
