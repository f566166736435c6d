// Makes a CSV target without leaving the page.
import { TextInput } from "@mantine/core";
import { useState } from "react";
import { problemOf } from "@/lib/api/client";
import { useDeclarations, useItems, useSaveItem } from "@/lib/api/items";
import type { Item, Settings } from "@/lib/api/types";
import { isWithin } from "@/lib/jsonSchema";
import { csvFileName, unusedName } from "@/lib/names";
import { Dialog } from "./Dialog";
import { SchemaForm } from "./forms/SchemaForm";

interface Props {
  opened: boolean;
  onClose: () => void;
  suggestedName: string;
  onCreated: (target: Item) => void;
}

export function NewTargetDialog({ opened, ...props }: Props) {
  return opened && <TargetForm {...props} />;
}

function TargetForm({ onClose, suggestedName, onCreated }: Omit<Props, "opened">) {
  const schema = useDeclarations().data?.sinks.find((sink) => sink.type === "csv")?.schema;
  const targets = useItems("target").data ?? [];
  const save = useSaveItem();
  const [typedName, setName] = useState<string>();
  const [typedSink, setSink] = useState<Settings>();
  const name = typedName ?? unusedName(suggestedName, targets);
  const sink = typedSink ?? { type: "csv", file_name: csvFileName(name) };
  const problem = save.error && problemOf(save.error);
  const placed = ["name", "sink"].some((path) => isWithin(problem?.location, path));

  function onSuccess(target: Item) {
    onCreated(target);
    onClose();
  }

  return (
    <Dialog
      title="New CSV target"
      action="Create target"
      busy={save.isPending}
      error={placed ? null : save.error}
      onSubmit={() => save.mutate({ definition: { kind: "target", name, sink } }, { onSuccess })}
      onClose={onClose}
    >
      <TextInput
        label="Name"
        data-autofocus
        value={name}
        onChange={(event) => setName(event.target.value)}
        error={problem?.location === "name" && problem.message}
      />
      {schema && <SchemaForm schema={schema} value={sink} onChange={setSink} problem={problem} path="sink" />}
    </Dialog>
  );
}
