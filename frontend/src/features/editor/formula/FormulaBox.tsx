/** A box for a formula, with completion, a browser of functions, help at the cursor and a sample of its result. */
import type { EditorView, ViewUpdate } from "@codemirror/view";
import { ActionIcon, Text, Tooltip } from "@mantine/core";
import { IconMathFunction } from "@tabler/icons-react";
import { useRef, useState } from "react";

import type { Problem } from "@/components/results/types";

import { useStageScope } from "../stages/context";
import { CodeBox } from "../widgets/CodeBox";
import type { NamedFormula } from "../widgets/summaries";
import classes from "./formula.module.css";
import { FunctionBrowser } from "./FunctionBrowser";
import { functionNamed } from "./functions";
import { HelpText } from "./HelpText";
import { colours, complete, openFunction } from "./language";
import { Sample } from "./Sample";

interface Props {
  value: string;
  onChange: (value: string) => void;
  label: string;
  example: string;
  problem?: Problem;
  /** The formula is one of summaries. */
  summary?: boolean;
  /** The fields that its stage sets before it. */
  before?: NamedFormula[];
}

export function FormulaBox({ value, onChange, label, example, problem, summary = false, before = [] }: Props) {
  const { input, visible, functions, readOnly } = useStageScope();
  const editor = useRef<() => EditorView | null>(null);
  const [inside, setInside] = useState<string>();
  // What appears below the box stays when the focus leaves, or a button under it would move away from the click.
  const [visited, setVisited] = useState(false);
  const [browsing, setBrowsing] = useState(false);
  const usable = functions.filter((each) => summary || !each.summary);

  function follow({ state, view }: ViewUpdate) {
    if (!view.hasFocus) return;
    setVisited(true);
    setInside(openFunction(state.sliceDoc(0, state.selection.main.head)));
  }

  /** Wraps the selection in a call, and leaves the cursor inside it. */
  function close(name?: string) {
    setBrowsing(false);
    const view = editor.current?.();
    if (!view) return;
    const { from, to } = view.state.selection.main;
    if (name) {
      const gap = /[\p{L}\d_]/u.test(view.state.sliceDoc(Math.max(from - 1, 0), from)) ? " " : "";
      const opened = `${gap}${name}(${view.state.sliceDoc(from, to)}`;
      view.dispatch({ changes: { from, to, insert: `${opened})` }, selection: { anchor: from + opened.length } });
    }
    requestAnimationFrame(() => view.focus());
  }

  function browse() {
    const view = editor.current?.();
    if (view && !visited) view.dispatch({ selection: { anchor: view.state.doc.length } });
    setBrowsing(true);
  }

  const help = functionNamed(functions, inside);
  return (
    <div className={classes.wrapper}>
      <CodeBox
        {...{ value, onChange, label, example, problem }}
        ref={editor}
        language={colours}
        complete={(context) => complete(context, summary ? input : visible, usable)}
        onUpdate={follow}
      />
      {!readOnly && (
        <Tooltip label="Browse functions">
          <ActionIcon className={classes.browse} size="sm" aria-label="Browse functions" onClick={browse}>
            <IconMathFunction size={16} />
          </ActionIcon>
        </Tooltip>
      )}
      {help && (
        <Text size="xs" c="dimmed" mt={4}>
          <b>{help.signature}</b> <HelpText text={help.help} />
        </Text>
      )}
      {visited && value.trim() && <Sample formula={value} {...{ summary, before }} />}
      {browsing && (
        <FunctionBrowser functions={usable} start={help?.name ?? (summary ? "count" : "")} onClose={close} />
      )}
    </div>
  );
}
