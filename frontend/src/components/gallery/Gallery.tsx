/** Every type of stage as a card with its question and picture, by category or by search. It fills its parent. */
import { Box, NavLink, Text, TextInput, Title, UnstyledButton } from "@mantine/core";
import { IconLayoutGrid, IconSearch, IconZoomQuestion } from "@tabler/icons-react";
import { createElement, useId, useState } from "react";

import type { Declared } from "@/lib/api/types";

import { EmptyState } from "../states";
import { byCategory, categoryIcon, questionOf, searched } from "./categories";
import classes from "./gallery.module.css";
import { Sketch } from "./Sketch";

interface Props {
  stages: Declared[];
  /** Without it, the cards can only be read. */
  onPick?: (stage: Declared) => void;
}

function StageTile({ stage, onPick }: { stage: Declared } & Pick<Props, "onPick">) {
  const id = useId();
  return (
    <UnstyledButton
      className={classes.tile}
      aria-label={stage.title}
      aria-describedby={id}
      title={stage.description}
      disabled={!onPick}
      onClick={() => onPick?.(stage)}
    >
      <span className={classes.picture}>
        <Sketch type={stage.type} />
      </span>
      <Text span fw={600} px="sm">
        {stage.title}
      </Text>
      <Text span id={id} fz={13} lh={1.35} c="dimmed" px="sm">
        {questionOf(stage)}
      </Text>
    </UnstyledButton>
  );
}

export function Gallery({ stages, onPick }: Props) {
  const [text, setText] = useState("");
  const [chosen, setChosen] = useState("All");
  const categories = byCategory(stages);
  const found = text.trim() ? searched(stages, text) : null;
  const sections = found
    ? [[`${found.length} found`, found] as const]
    : categories.filter(([category]) => chosen === "All" || category === chosen);

  const link = (name: string, count: number) => (
    <NavLink
      key={name}
      component="button"
      className={classes.category}
      label={name}
      active={!found && chosen === name}
      aria-pressed={!found && chosen === name}
      leftSection={createElement(name === "All" ? IconLayoutGrid : categoryIcon(name), { size: 16, stroke: 1.75 })}
      rightSection={
        <Text span size="xs" c="dimmed">
          {count}
        </Text>
      }
      onClick={() => {
        setChosen(name);
        setText("");
      }}
    />
  );
  return (
    <div className={classes.gallery}>
      <TextInput
        className={classes.search}
        type="search"
        aria-label="Search the gallery"
        placeholder="Search, such as “silent”, “twice” or “join”"
        autoFocus
        data-autofocus
        leftSection={<IconSearch size={16} />}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || !found?.[0]) return;
          event.preventDefault();
          onPick?.(found[0]);
        }}
      />
      <div key={found ? text : chosen} className={classes.sections}>
        {found?.length === 0 ? (
          <div className={classes.section}>
            <EmptyState icon={IconZoomQuestion} title="No stage matches">
              Try another word, or pick a category.
            </EmptyState>
          </div>
        ) : (
          sections.map(([title, members]) => (
            <Box
              component="section"
              key={title}
              className={classes.section}
              style={{ "--count": members.length }}
              aria-label={title}
            >
              <Title order={3} mb={8}>
                {title}
              </Title>
              <div className={classes.tiles}>
                {members.map((stage) => (
                  <StageTile key={stage.type} {...{ stage, onPick }} />
                ))}
              </div>
            </Box>
          ))
        )}
      </div>
      <nav className={classes.categories} aria-label="Categories">
        {link("All", stages.length)}
        {categories.map(([category, members]) => link(category, members.length))}
      </nav>
    </div>
  );
}
