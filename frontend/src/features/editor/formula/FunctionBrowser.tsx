/** A dialog of all the functions, by category or by search, with each one's help and example. */
import { Button, Code, Modal, Stack, Text, TextInput, UnstyledButton } from "@mantine/core";
import { IconSearch } from "@tabler/icons-react";
import { type KeyboardEvent, useId, useState } from "react";

import type { FunctionHelp } from "@/lib/api/types";

import classes from "./browser.module.css";
import { functionNamed, searchFunctions } from "./functions";
import { HelpText } from "./HelpText";

interface Props {
  functions: FunctionHelp[];
  /** The name of the function to show first. */
  start: string;
  /** Told the name to insert, if one was chosen. */
  onClose: (name?: string) => void;
}

const bringIntoView = (element: HTMLElement | null) => void element?.scrollIntoView({ block: "nearest" });

export function FunctionBrowser({ functions, start, onClose }: Props) {
  const id = useId();
  const [query, setQuery] = useState("");
  const [picked, setPicked] = useState(start);
  const [category, setCategory] = useState((functionNamed(functions, start) ?? functions[0])?.category);
  const searching = query.trim() !== "";
  const listed = searching ? searchFunctions(functions, query) : functions.filter((each) => each.category === category);
  const current = listed.find((each) => each.name === picked) ?? listed[0];

  function steer(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (step === undefined || !current) return;
    event.preventDefault();
    if (step) setPicked((listed[listed.indexOf(current) + step] ?? current).name);
    else onClose(current.name);
  }

  function show(words: string, within = category) {
    setQuery(words);
    setCategory(within);
    setPicked("");
  }

  const active = current && `${id}-${current.name}`;
  return (
    <Modal opened title="Functions" size={920} returnFocus={false} onClose={() => onClose()}>
      <TextInput
        data-autofocus
        role="searchbox"
        aria-label="Search functions"
        aria-controls={id}
        aria-activedescendant={active}
        placeholder={`Search ${functions.length} functions by name, or by what they do`}
        leftSection={<IconSearch size={16} />}
        value={query}
        onChange={(event) => show(event.target.value)}
        onKeyDown={steer}
      />
      <div className={classes.columns}>
        <nav aria-label="Categories">
          {[...new Set(functions.map((each) => each.category))].map((name) => (
            <UnstyledButton
              key={name}
              className={classes.entry}
              aria-current={!searching && name === category}
              onClick={() => show("", name)}
            >
              {name}
            </UnstyledButton>
          ))}
        </nav>
        <div
          id={id}
          role="listbox"
          aria-label="Functions"
          aria-activedescendant={active}
          tabIndex={0}
          onKeyDown={steer}
        >
          {listed.map((each) => (
            <div
              key={each.name}
              id={`${id}-${each.name}`}
              ref={each === current ? bringIntoView : undefined}
              role="option"
              aria-label={each.name}
              aria-selected={each === current}
              className={classes.entry}
              onClick={() => setPicked(each.name)}
              onDoubleClick={() => onClose(each.name)}
            >
              <span className={classes.name}>{each.name}</span>
              <Text size="xs" c="dimmed" truncate>
                {each.help.replaceAll("`", "")}
              </Text>
            </div>
          ))}
        </div>
        {current ? (
          <Details help={current} onInsert={() => onClose(current.name)} />
        ) : (
          <Text c="dimmed" role="status">
            No function matches “{query.trim()}”. Try another word, or pick a category.
          </Text>
        )}
      </div>
    </Modal>
  );
}

function Details({ help, onInsert }: { help: FunctionHelp; onInsert: () => void }) {
  return (
    <Stack gap="sm" component="section" aria-label="About the function">
      <div className={classes.signature}>
        <b>{help.name}</b>
        {help.signature.slice(help.name.length)}
      </div>
      <Text>
        <HelpText text={help.help} />
      </Text>
      <div>
        <Text size="xs" c="dimmed" mb={4}>
          {help.summary ? "Example, where x is 4, 1, empty, 4 and y is 2, 1, 7, 2" : "Example"}
        </Text>
        <Code block className={classes.example}>
          {help.example}
          <span className={classes.result}>→ {help.result}</span>
        </Code>
      </div>
      {help.aliases.length > 0 && (
        <Text size="xs" c="dimmed">
          Also written <HelpText text={help.aliases.map((alias) => `\`${alias}\``).join(" ")} />
        </Text>
      )}
      <Button mt="auto" ml="auto" flex="none" onClick={onInsert}>
        Insert {help.name}
      </Button>
    </Stack>
  );
}
