/** The table of results, whose headers and cells add stages. */
import { TextInput } from "@mantine/core";
import { IconEyeOff, IconFilter, IconPencil, IconSum } from "@tabler/icons-react";
import { useState } from "react";

import { Dialog } from "@/components/Dialog";
import type { Action } from "@/components/results/FieldMenu";
import type { Shown } from "@/components/results/previewState";
import { ResultsTable } from "@/components/results/ResultsTable";
import { isMeasure } from "@/components/results/roles";
import { EVENT_TIME, type Field, findField, type Stage } from "@/components/results/types";
import { notifyError } from "@/lib/notify";

import { useEditor } from "../context";
import { withStage } from "../draft/definition";
import { type Column, summarize } from "../stages/defaults";
import type { Match } from "../stages/proposals";
import { carryRename } from "../stages/renaming";
import { COUNT_ALL } from "../widgets/summaries";
import { columnsWith, filtersFor } from "./stagesFor";

/** A stage's new fields are scrolled into sight, and those that say whose row it is must stay there. */
function keysOf(stage: Stage | undefined): string[] {
  const keys = Array.isArray(stage?.on) ? stage.on.map((pair: Match | null) => pair?.left) : stage?.by;
  return Array.isArray(keys) ? keys.slice(0, 2).map(String) : [];
}

interface RenameProps {
  field: Field;
  fields: Field[];
  onRename: (name: string) => void;
  onClose: () => void;
}

function RenameDialog({ field, fields, onRename, onClose }: RenameProps) {
  const [typed, setTyped] = useState(field.name);
  const name = typed.trim();
  const holder = findField(fields, name);
  const error = !name ? "Type a name." : holder && holder.name !== field.name && "Another field has that name.";
  function submit() {
    if (error) return;
    if (name !== field.name) onRename(name);
    onClose();
  }
  return (
    <Dialog
      title={`Rename ${field.name}`}
      action="Rename"
      busy={false}
      error={null}
      onSubmit={submit}
      onClose={onClose}
    >
      <TextInput
        label="New name"
        description="The stages that follow will use it too."
        data-autofocus
        value={typed}
        error={error}
        onFocus={(event) => event.target.select()}
        onChange={(event) => setTyped(event.target.value)}
      />
    </Dialog>
  );
}

export function ActiveTable({ results, soFar }: { results: Shown; soFar?: Shown["so_far"] }) {
  const { draft, definition, preview, timeZone, readOnly, addStage, show } = useEditor();
  const [renaming, setRenaming] = useState<Field | null>(null);
  const { stage: after, fields, status } = results;
  const adding = (stage: Stage, firstField?: string) => () => addStage(after, stage, firstField);

  /** Hides or renames a field: in the select stage that is shown, or else in a new one. */
  function reshape({ name }: Field, newName?: string) {
    const shown = definition.stages[after - 1];
    const own = shown?.type === "select" && shown.enabled !== false ? shown : undefined;
    const columns = columnsWith((own?.fields as Column[] | undefined) ?? null, fields, name, newName);
    const id = own?.id ?? addStage(after, { type: "select", fields: columns });
    const place = own ? `${id} ${name}` : id;
    if (own) {
      draft.edit((now) => withStage(now, { ...own, fields: columns }), place);
      show({ stage: after });
    }
    if (newName) carryRename(draft, id, { old: name, new: newName, row: 0 }, place).catch(notifyError);
  }

  function headerActions(field: Field): Action[][] {
    const summary = (label: string, by: string[], kind: string, of?: string) => ({
      label,
      icon: IconSum,
      run: adding(summarize(status, by, kind, of)),
    });
    const summaries = isMeasure(field)
      ? [
          summary("Average over time", [], "avg", field.name),
          summary("Total over time", [], "sum", field.name),
          summary("Highest over time", [], "max", field.name),
        ]
      : field.type === "timestamp"
        ? [summary("Count over time", [], COUNT_ALL)].filter(() => field.name === EVENT_TIME)
        : [summary("Count by this field", [field.name], COUNT_ALL)];
    const shaping = [
      { label: "Rename…", icon: IconPencil, run: () => setRenaming(field) },
      { label: "Hide", icon: IconEyeOff, run: () => reshape(field) },
    ];
    const filter = {
      label: "Filter by this field…",
      icon: IconFilter,
      run: adding({ type: "filter", where: "" }, field.name),
    };
    return [[filter, ...summaries], field.name === EVENT_TIME ? [] : shaping];
  }

  function cellActions(field: Field, value: unknown): Action[][] {
    const filters = filtersFor(field, value, timeZone).map(({ label, stage }) => ({
      label,
      icon: IconFilter,
      run: adding(stage),
    }));
    return [filters];
  }

  const pinned = keysOf(results.asked.query.stages[results.stage - 1]);
  const acts = !readOnly && !preview.old;
  return (
    <>
      <ResultsTable
        {...{ fields, timeZone, soFar, pinned }}
        rows={results.rows}
        feed={{ total: results.total, epoch: results.epoch, moving: status.state === "live" && !preview.old }}
        {...(acts && { headerActions, cellActions })}
      />
      {renaming && (
        <RenameDialog
          field={renaming}
          fields={fields}
          onRename={(name) => reshape(renaming, name)}
          onClose={() => setRenaming(null)}
        />
      )}
    </>
  );
}
