/** A box for code, with completion and its mistake underlined. */
import { acceptCompletion, autocompletion, type CompletionSource, startCompletion } from "@codemirror/autocomplete";
import { standardKeymap } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { Annotation, EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, placeholder, tooltips, type ViewUpdate } from "@codemirror/view";
import { type Ref, useEffect, useEffectEvent, useImperativeHandle, useRef } from "react";

import type { Problem } from "@/components/results/types";

import classes from "../formula/formula.module.css";
import { spanIn } from "../formula/text";
import { useStageScope } from "../stages/context";

const FROM_OUTSIDE = Annotation.define<boolean>();
/** The stage's card says what the mistake is. */
const NO_HOVER = EditorView.theme({ ".cm-tooltip-hover": { display: "none" } });

interface Props {
  value: string;
  onChange: (value: string) => void;
  label: string;
  example: string;
  problem?: Problem;
  /** The language's colours and whatever else it adds. A new one starts the box afresh. */
  language: Extension;
  complete: CompletionSource;
  /** Told of each change to the text, the cursor or the focus. */
  onUpdate?: (update: ViewUpdate) => void;
  /** Gives the editor, for those who write into it. */
  ref?: Ref<() => EditorView | null>;
}

export function CodeBox({ value, onChange, label, example, problem, language, complete, onUpdate, ref }: Props) {
  const { readOnly } = useStageScope();
  const holder = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const completions = useEffectEvent(complete);
  const updated = useEffectEvent((update: ViewUpdate) => {
    const { state, docChanged, focusChanged, transactions, view: editor } = update;
    if (docChanged && !transactions.some((each) => each.annotation(FROM_OUTSIDE))) onChange(state.doc.toString());
    if (focusChanged && editor.hasFocus && !state.doc.length) queueMicrotask(() => startCompletion(editor));
    onUpdate?.(update);
  });
  useImperativeHandle(ref, () => () => view.current, []);

  useEffect(() => {
    const editor = new EditorView({
      parent: holder.current ?? undefined,
      extensions: [
        language,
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
        NO_HOVER,
        EditorView.contentAttributes.of({ "aria-label": label }),
        EditorView.updateListener.of((update) => updated(update)),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, [language, label, example, readOnly]);

  const [from, to] = problem?.span ? spanIn(value, problem.span) : [];
  const message = problem?.message ?? "";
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
        marks.map((mark) => ({ ...mark, severity: "error", message })),
      ),
    );
  }, [value, from, to, message, language, label, example, readOnly]);

  return <div ref={holder} className={classes.box} data-error={problem ? true : undefined} />;
}
