// The sources or sinks that a kind of item can have.
import { useDeclarations } from "@/lib/api/items";
import type { Declared, Definition } from "@/lib/api/types";
import { connectorOf } from "./draft";

export function useConnectors(definition: Definition): { choices: Declared[]; chosen: Declared | undefined } {
  const { sources = [], sinks = [] } = useDeclarations().data ?? {};
  const byKind = { stream: sources, reference: sources.filter(({ type }) => type === "file"), target: sinks };
  const choices = byKind[definition.kind as keyof typeof byKind] ?? [];
  return { choices, chosen: choices.find(({ type }) => type === connectorOf(definition).type) };
}
