/** One line of the list of stages: a sentence and its count. The selected one shows its form. */
import { Text, ThemeIcon, UnstyledButton } from "@mantine/core";
import { type ReactNode, useEffect, useRef } from "react";

import { formatShortCount, plural } from "@/components/results/format";

import { useEditor } from "../context";
import classes from "../editor.module.css";

interface Props {
  /** 0 is the source. */
  number: number;
  icon: ReactNode;
  sentence: ReactNode;
  /** A count of results, or a word in its place. */
  count: number | string | null;
  state?: "off" | "faulty";
  menu?: ReactNode;
  children: ReactNode;
}

export function Card({ number, icon, sentence, count, state, menu, children }: Props) {
  const { selected, view, show } = useEditor();
  const open = selected === number && view !== "published";
  const card = useRef<HTMLElement>(null);
  useEffect(() => {
    if (open) card.current?.scrollIntoView({ block: "nearest" });
  }, [open]);
  return (
    <section
      ref={card}
      className={classes.card}
      data-open={open || undefined}
      data-state={state}
      aria-label={number ? `Stage ${number}` : "Source"}
    >
      <div className={classes.cardHead}>
        <UnstyledButton
          className={classes.sentence}
          aria-expanded={open}
          onClick={() => show({ stage: number, view: view === "published" ? "table" : view })}
        >
          <ThemeIcon size={26} variant="light" color={state === "faulty" ? "red" : open ? undefined : "gray"}>
            {icon}
          </ThemeIcon>
          <Text component="span" className={classes.words} lineClamp={open ? 6 : 3}>
            {sentence}
          </Text>
          <Text
            component="span"
            className={classes.count}
            title={typeof count === "number" ? plural(count, "result") : undefined}
          >
            {typeof count === "number" ? formatShortCount(count) : count}
          </Text>
        </UnstyledButton>
        {menu}
      </div>
      {children}
    </section>
  );
}
