/** A condition, as rows or as the formula that they stand for. The formula is what is saved. */
import { Button } from "@mantine/core";
import { IconListDetails, IconMathFunction } from "@tabler/icons-react";
import { useState } from "react";

import type { WidgetProps } from "@/components/forms/widget";
import { EVENT_TIME, findField, type Group } from "@/components/results/types";
import type { JsonSchema } from "@/lib/jsonSchema";

import { FormulaBox } from "../formula/FormulaBox";
import { StageContext, type StageScope, useStageScope } from "../stages/context";
import { Section } from "../widgets/parts";
import { EMPTY_ROW, firstComparison } from "./comparisons";
import { ConditionRows } from "./ConditionRows";
import { printCondition } from "./print";

/** The stage's scope, with the fields that this condition can read. Only one in a list reads what the stage adds. */
function narrowed(scope: StageScope, schema: JsonSchema, path: string): StageScope {
  const { input, joined, visible, values } = scope;
  const earlier = schema["x-earlier"] as string | undefined;
  if (schema["x-reads"] === "joined") return { ...scope, visible: joined ?? visible };
  if (!earlier) return path.includes("[") ? scope : { ...scope, visible: input };
  const sources = new Map(input.map((field) => [earlier + field.name, field]));
  const taken = [...sources].map(([name, field]) => ({ ...field, name }));
  const own = input.map((field) =>
    field.name !== EVENT_TIME && findField(taken, field.name) ? { ...field, name: `input_${field.name}` } : field,
  );
  return {
    ...scope,
    earlier,
    visible: [...own, ...taken],
    values: (name, q) => values(sources.get(name)?.name ?? name, q),
  };
}

export function ConditionWidget(props: WidgetProps<string>) {
  return (
    <StageContext value={narrowed(useStageScope(), props.schema, props.path)}>
      <ConditionControl {...props} />
    </StageContext>
  );
}

function ConditionControl({ value = "", onChange, label, required, path, problem }: WidgetProps<string>) {
  const { conditions, firstField, visible } = useStageScope();
  const [asFormula, setAsFormula] = useState(false);
  // The rows are kept here with the text that they gave, since a half-filled row is not in the formula.
  const [rows, setRows] = useState<{ text: string; group: Group } | null>(null);

  const first = findField(visible, firstField);
  const read = value.trim()
    ? conditions?.[path]
    : { all: required ? [first ? firstComparison(first) : EMPTY_ROW] : [] };
  if (rows?.text !== value && read) setRows({ text: value, group: read });

  function changeRows(group: Group) {
    const text = printCondition(group);
    setRows({ text, group });
    onChange(text);
  }

  const Glyph = asFormula ? IconListDetails : IconMathFunction;
  const toggle = (
    <Button
      variant="subtle"
      color="gray"
      size="compact-xs"
      ml="auto"
      leftSection={<Glyph size={14} />}

      onClick={() => setAsFormula(!asFormula)}
    >
      {asFormula ? "Rows" : "Formula"}
    </Button>
  );
  return (
    <Section label={label}>
      {asFormula ? (
        <>
          <FormulaBox
            {...{ value, onChange, problem }}
            label={`${label}: formula`}
            example="speed > 60 and route = 'A'"
          />
          {toggle}
        </>
      ) : (
        rows && (
          <div inert={rows.text !== value}>
            <ConditionRows group={rows.group} onChange={changeRows} extra={toggle} whole={{ text: value, problem }} />
          </div>
        )
      )}
    </Section>
  );
}
