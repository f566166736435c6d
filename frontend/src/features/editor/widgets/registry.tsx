/** The editor's controls by `x-widget`, and the lists of rows that get one control for the whole list. */
import type { WidgetProps, Widgets } from "@/components/forms/widget";
import type { JsonSchema } from "@/lib/jsonSchema";

import { ConditionWidget } from "../conditions/ConditionWidget";
import { CqlWidget } from "../cql/CqlWidget";
import { FormulaBox } from "../formula/FormulaBox";
import { useStageScope } from "../stages/context";
import { exampleFormula, ofTypes } from "../stages/defaults";
import { ColumnsWidget } from "./ColumnsWidget";
import { ItemWidget, MatchesWidget } from "./combining";
import { FieldPicker, FieldsPicker } from "./FieldPicker";
import { FormulasWidget } from "./FormulasWidget";
import { NameInput } from "./NameInput";
import { Section } from "./parts";
import { SummariesWidget } from "./SummariesWidget";
import { WindowWidget } from "./WindowWidget";

function FormulaWidget({ schema, value = "", onChange, label, problem }: WidgetProps<string>) {
  const example = exampleFormula(useStageScope().input);
  return (
    <Section label={label}>
      <FormulaBox {...{ value, onChange, label, problem, example }} summary={schema["x-widget"] === "summary"} />
    </Section>
  );
}

function FieldWidget({ schema, value, onChange, label, description, problem }: WidgetProps<string>) {
  const { input, other } = useStageScope();
  const fields = ofTypes(schema["x-widget"] === "reference_field" ? (other?.fields ?? []) : input, schema);
  const none =
    fields.length === 0 && schema["x-types"]
      ? `It needs a ${(schema["x-types"] as string[]).includes("number") ? "number" : schema["x-types"]} field, and these events have none.`
      : undefined;
  return (
    <FieldPicker {...{ fields, value, onChange, label }} description={none ?? description} error={Boolean(problem)} />
  );
}

function FieldsWidget({ schema, value = [], onChange, label, description, required, problem }: WidgetProps<string[]>) {
  const fields = ofTypes(useStageScope().input, schema);
  return (
    <FieldsPicker {...{ fields, value, onChange, label, description }} needed={required} error={Boolean(problem)} />
  );
}

function NameWidget({ value, onChange, label, description, problem }: WidgetProps<string>) {
  return (
    <NameInput
      {...{ value, label, description }}
      onChange={(name) => onChange(name || undefined)}
      error={Boolean(problem)}
    />
  );
}

export const WIDGETS: Widgets = {
  condition: ConditionWidget,
  formula: FormulaWidget,
  summary: FormulaWidget,
  field: FieldWidget,
  reference_field: FieldWidget,
  fields: FieldsWidget,
  new_field: NameWidget,
  reference: ItemWidget,
  stream: ItemWidget,
  source: ItemWidget,
  cql: CqlWidget,
  window: WindowWidget,
  "name:new_field formula:formula": FormulasWidget,
  "name:new_field formula:summary": SummariesWidget,
  "field:field as:new_field": ColumnsWidget,
  "left:field right:reference_field": MatchesWidget,
};

/** Gives each list whose rows have a familiar set of settings the control that is registered for that set. */
export function withListWidgets(schema: JsonSchema): JsonSchema {
  const row = Object.entries(schema.items?.properties ?? {});
  const signature = row.map(([name, part]) => `${name}:${part["x-widget"]}`).join(" ");
  if (signature in WIDGETS) return { ...schema, "x-widget": signature };
  if (schema.items) return { ...schema, items: withListWidgets(schema.items) };
  if (!schema.properties) return schema;
  const parts = Object.entries(schema.properties).map(([name, part]) => [name, withListWidgets(part)]);
  return { ...schema, properties: Object.fromEntries(parts) };
}
