/** A stage's settings, drawn from its JSON Schema. */
import { memo, useMemo, useState } from "react";

import { SchemaForm } from "@/components/forms/SchemaForm";
import { findField, type SeenValue } from "@/components/results/types";
import type { Settings } from "@/lib/api/types";
import { type JsonSchema, resolve } from "@/lib/jsonSchema";
import { notifyError } from "@/lib/notify";

import { type Editor, type Known, useEditor } from "../context";
import { type DraftStage, typedPlace, withStage } from "../draft/definition";
import classes from "../editor.module.css";
import type { Tried } from "../formula/Sample";
import { WIDGETS, withListWidgets } from "../widgets/registry";
import { StageContext, type StageScope } from "./context";
import { declarationOf } from "./known";
import { otherOf, readableBy } from "./others";
import { nextMatch } from "./proposals";
import { carryRename, renameBetween } from "./renaming";

/** Settings that mean nothing beside the others, unless they are switched on already. */
function idleSettings({ window, keep_empty }: DraftStage): string[] {
  const periodic = ["tumbling", "hopping"].includes(String((window as Settings | undefined)?.type));
  return periodic || keep_empty ? [] : ["keep_empty"];
}

/** What is asked comes before when it is answered, and what may be left empty comes last. */
function inReadingOrder(schema: JsonSchema): JsonSchema {
  const place = (part: JsonSchema) =>
    part.default === null ? 2 : Number(part["x-widget"] === "window" || part.type === "boolean");
  const settings = Object.entries(schema.properties ?? {}).sort(([, one], [, other]) => place(one) - place(other));
  return { ...schema, properties: Object.fromEntries(settings) };
}

interface Props extends Pick<Editor, "draft" | "declarations" | "catalog" | "readOnly" | "seed">, Omit<Known, "count"> {
  stage: DraftStage;
  index: number;
  explorationId: number;
  inquire: Editor["preview"]["inquire"];
}

export function StageForm({
  stage,
  index,
  known: { input, outline, current },
}: {
  stage: DraftStage;
  index: number;
  known: Known;
}) {
  const { item, draft, declarations, catalog, preview, readOnly, seed } = useEditor();
  return (
    <Form
      {...{ stage, index, input, outline, current, draft, declarations, catalog, readOnly, seed }}
      explorationId={item.id}
      inquire={preview.inquire}
    />
  );
}

/** Results arrive several times a second, and the form is not redrawn for them. */
const Form = memo(function Form(props: Props) {
  const { stage, index, input, outline, current, draft, declarations, catalog, readOnly, seed, inquire } = props;
  const declared = declarationOf(declarations, stage);
  const schema = useMemo(() => declared && inReadingOrder(withListWidgets(resolve(declared.schema))), [declared]);
  // While the stage is half edited, what it gave before is still on offer.
  const [output, setOutput] = useState(outline?.fields);
  if (outline?.fields && outline.fields !== output) setOutput(outline.fields);
  if (!schema) return null;

  const items = readableBy(props.explorationId, catalog);
  const otherIn = (settings: Settings) => otherOf(settings, schema, items);
  const scope: StageScope = {
    ...{ stage, input, items, readOnly },
    other: otherIn(stage),
    joined: outline?.joined ?? null,
    visible: [...input, ...(output ?? []).filter((field) => !findField(input, field.name))],
    conditions: current ? (outline?.conditions ?? {}) : null,
    firstField: seed?.id === stage.id ? seed.field : null,
    async values(field, q) {
      const question = { type: "values", stage: findField(input, field) ? index : index + 1, field, q };
      return (await inquire<{ results: SeenValue[] }>(question))?.results ?? [];
    },
    sample: async (trial) =>
      (await inquire<{ sample: Tried }>({ type: "sample", stage: index, trial }))?.sample ?? null,
    functions: declarations.functions,
  };

  function change(settings: Settings) {
    const next = { ...settings, type: stage.type, id: stage.id } as DraftStage;
    if (otherIn(next) !== scope.other && "on" in next) {
      next.on = [nextMatch(input, otherIn(next)?.fields ?? [])];
    }
    const rename = renameBetween(
      stage,
      next,
      input.filter((field) => !output || findField(output, field.name)),
    );
    const place = rename ? `${stage.id} ${rename.new}` : typedPlace(stage, next);
    draft.edit((now) => withStage(now, next), place);
    if (rename && place) carryRename(draft, stage.id, rename, place).catch(notifyError);
  }

  // The card gives the message, below the form, where it moves nothing. The controls only mark the place.
  const problem = outline?.problem?.code === "incomplete" ? null : outline?.problem;
  return (
    <fieldset className={classes.form} disabled={readOnly}>
      <StageContext value={scope}>
        <SchemaForm
          schema={schema}
          value={stage}
          onChange={change}
          widgets={WIDGETS}
          hide={idleSettings(stage)}
          problem={problem && { ...problem, message: "", span: current ? problem.span : undefined }}
        />
      </StageContext>
    </fieldset>
  );
});
