/** What a formula gives for a few of the latest events, kept up to date as it is typed and as events arrive. */
import { useEffect, useEffectEvent, useState } from "react";

import { exactValue, formatValue, plural } from "@/components/results/format";
import type { Field, Row } from "@/components/results/types";

import { useStageScope } from "../stages/context";
import type { NamedFormula } from "../widgets/summaries";
import classes from "./formula.module.css";

const QUIET_MS = 150;
const REFRESH_MS = 2000;

export interface Trial {
  formula: string;
  summary: boolean;
  before: NamedFormula[];
}

export interface Tried {
  /** Those that the formula reads, and then its result. */
  fields: Field[];
  rows: Row[];
  events: number;
  time_zone: string;
}

/** Numbers lose only the noise in their last digits, since a formula may be about rounding. */
function shown(value: unknown, field: Field, timeZone: string): string {
  if (typeof value === "number" && field.type === "number") return String(Number(value.toPrecision(10)));
  return field.type === "duration" ? formatValue(value, field, timeZone) : exactValue(value, field, timeZone);
}

export function Sample({ formula, summary, before }: Trial) {
  const { sample } = useStageScope();
  const [last, setLast] = useState<{ tried: Tried; holds: boolean }>();
  const ask = useEffectEvent(sample);
  const trial = JSON.stringify({ formula, summary, before: before.filter((each) => each.name && each.formula) });

  useEffect(() => {
    let wanted = true;
    async function refresh() {
      const tried = await ask(JSON.parse(trial) as Trial);
      if (!wanted) return;
      setLast((old) => (tried ? { tried, holds: true } : old && { ...old, holds: false }));
      timer = window.setTimeout(() => void refresh(), REFRESH_MS);
    }
    let timer = window.setTimeout(() => void refresh(), QUIET_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [trial]);

  if (!last?.tried.rows.length) return null;
  const { fields, rows, events, time_zone } = last.tried;
  const result = summary ? `Over the latest ${plural(events, "event")}` : "Result";
  return (
    <table className={classes.sample} aria-label={last.holds ? "Sample" : "Earlier sample"} data-old={!last.holds}>
      <thead>
        <tr>
          {fields.map(({ name }, index) => (
            <th key={name} title={name}>
              {index === fields.length - 1 ? result : name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={index}>
            {fields.map((field) => {
              const text = shown(row[field.name], field, time_zone);
              return (
                <td key={field.name} title={text}>
                  {row[field.name] === null ? <i>empty</i> : text}
                </td>
              );
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
