/** The editor: stages on the left, and the selected one's live results on the right. */
import { useState } from "react";
import { useSearchParams } from "react-router";

import { usePreview } from "@/components/results/usePreview";
import { useCanEdit } from "@/lib/api/session";
import type { Declarations, Item, Settings } from "@/lib/api/types";
import { usePageTitle } from "@/lib/usePageTitle";

import { type Editor as Shared, EditorContext, type View } from "./context";
import { ConflictDialog } from "./draft/ConflictDialog";
import { newStageId, withStageAfter } from "./draft/definition";
import { useDraft } from "./draft/useDraft";
import classes from "./editor.module.css";
import { HISTORIES } from "./results/histories";
import { ResultsPane } from "./results/ResultsPane";
import { knownOf } from "./stages/known";
import { StageList } from "./stages/StageList";
import { Toolbar } from "./Toolbar";

interface Props {
  item: Item;
  catalog: Item[];
  declarations: Declarations;
}

function isWholeFile(source: Item | undefined): boolean {
  const settings = source?.definition.source as Settings | undefined;
  return settings?.type === "file" && !settings.speed;
}

/** What is selected. It is kept in the address, but changes with the draft, and so without waiting for the router. */
function useSelection() {
  const [address, setAddress] = useSearchParams();
  const [selection, setSelection] = useState<Record<string, string>>(() => Object.fromEntries(address));
  const show: Shared["show"] = (change) => {
    const next = {
      ...selection,
      ...Object.fromEntries(Object.entries(change).map(([name, value]) => [name, String(value)])),
    };
    setSelection(next);
    setAddress(next, { replace: true });
  };
  return [selection, show] as const;
}

export function Editor({ item, catalog, declarations }: Props) {
  const draft = useDraft(item);
  const { definition } = draft;
  const { stages } = definition;
  const readOnly = !useCanEdit();
  const [selection, show] = useSelection();
  const [seed, setSeed] = useState<Shared["seed"]>(null);
  usePageTitle(definition.name);

  const source = catalog.find(({ name, kind }) => name === definition.source && kind !== "target");
  const selected = /^\d+$/.test(selection.stage ?? "")
    ? Math.min(Number(selection.stage), stages.length)
    : stages.length;
  const views: View[] = item.published_version === null ? ["table", "chart"] : ["table", "chart", "published"];
  const view = views.find((each) => each === selection.view) ?? "table";
  const history =
    HISTORIES.find(({ value }) => value === selection.history)?.value ?? (isWholeFile(source) ? "all" : "1h");
  const preview = usePreview({
    source: definition.source,
    stages,
    time_zone: definition.time_zone ?? null,
    stage: selected,
    history,
  });

  const editor: Shared = {
    ...{
      item,
      draft,
      definition,
      catalog,
      source,
      declarations,
      readOnly,
      preview,
      selected,
      view,
      history,
      show,
      seed,
    },
    timeZone: preview.outline?.time_zone ?? "UTC",
    known: knownOf(stages, preview),
    addStage(count, stage, field) {
      const id = newStageId();
      draft.edit((now) => withStageAfter(now, count, { ...stage, id }), id);
      setSeed(field === undefined ? null : { id, field });
      show({ stage: count + 1, view: view === "published" ? "table" : view });
      return id;
    },
  };
  return (
    <EditorContext value={editor}>
      <div className={classes.editor}>
        <Toolbar />
        <StageList />
        <ResultsPane />
      </div>
      {draft.state.theirs && <ConflictDialog theirs={draft.state.theirs} />}
    </EditorContext>
  );
}
