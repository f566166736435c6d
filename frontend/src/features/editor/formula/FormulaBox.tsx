/** A box for a formula, with completion, help for the function at the cursor, and its mistake underlined. */
import { acceptCompletion, autocompletion, type CompletionContext, startCompletion } from "@codemirror/autocomplete";
import { standardKeymap } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { Annotation, EditorState } from "@codemirror/state";
import { EditorView, keymap, placeholder, tooltips } from "@codemirror/view";
import { Text } from "@mantine/core";
import { useEffect, useEffectEvent, useRef, useState } from "react";

import type { Problem } from "@/components/results/types";

import { useStageScope } from "../stages/context";
import classes from "./formula.module.css";
import { colours, complete, openFunction } from "./language";
import { spanIn } from "./text";

const FROM_OUTSIDE = Annotation.define<boolean>();

interface Props {
  value: string;
  onChange: (value: string) => void;
  label: string;
  example: string;
  problem?: Problem;
  /** The formula is one of summaries. */
  summary?: boolean;
}

export function FormulaBox({ value, onChange, label, example, problem, summary = false }: Props) {
  const { input, visible, functions, readOnly } = useStageScope();
  const holder = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const [inside, setInside] = useState<string>();
  const changed = useEffectEvent(onChange);
  const completions = useEffectEvent((context: CompletionContext) =>
    complete(
      context,
      summary ? input : visible,
      functions.filter((each) => summary || !each.summary),
    ),
  );

  useEffect(() => {
    const editor = new EditorView({
      parent: holder.current ?? undefined,
      extensions: [
        colours,
        placeholder(example),
        autocompletion({
          override: [(context) => completions(context)],
          icons: false,
          tooltipClass: () => classes.menu ?? "",
        }),
        tooltips({ parent: document.body }),
        keymap.of([{ key: "Tab", run: acceptCompletion }, ...standardKeymap]),
        EditorState.readOnly.of(readOnly),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": label }),
        EditorView.updateListener.of(({ state, docChanged, focusChanged, transactions, view: { hasFocus } }) => {
          if (docChanged && !transactions.some((each) => each.annotation(FROM_OUTSIDE))) changed(state.doc.toString());
          if (focusChanged && hasFocus && !state.doc.length) queueMicrotask(() => startCompletion(editor));
          setInside(hasFocus ? openFunction(state.sliceDoc(0, state.selection.main.head)) : undefined);
        }),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, [label, example, readOnly]);

  const [from, to] = problem?.span ? spanIn(value, problem.span) : [];
  const message = problem?.message;
  useEffect(() => {
    const editor = view.current;
    if (!editor) return;
    if (editor.state.doc.toString() !== value) {
      editor.dispatch({
        changes: { from: 0, to: editor.state.doc.length, insert: value },
        annotations: FROM_OUTSIDE.of(true),
      });
    }
    const end = editor.state.doc.length;
    const marks = from === undefined || to === undefined ? [] : [{ from: Math.min(from, end), to: Math.min(to, end) }];
    editor.dispatch(
      setDiagnostics(
        editor.state,
        marks.map((mark) => ({ ...mark, severity: "error", message: message ?? "" })),
      ),
    );
  }, [value, from, to, message, label, example, readOnly]);

  const help = functions.find((each) => each.name === inside);
  return (
    <div className={classes.wrapper}>
      <div ref={holder} className={classes.box} data-error={problem ? true : undefined} />
      {help && (
        <Text size="xs" c="dimmed" mt={4}>
          <b>{help.signature}</b> {help.help}
        </Text>
      )}
    </div>
  );
}
