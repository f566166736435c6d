"""Tries a formula on a few of the latest events, to show what it gives while it is being written."""

from typing import Any

import polars as pl
from pydantic import Field

from osa.connectors.formats.writers import json_rows
from osa.engine.declarations import Declaration
from osa.engine.formulas import Scope
from osa.engine.plan import Plan
from osa.engine.problems import Problem
from osa.engine.schema import Field as SchemaField
from osa.engine.schema import Schema
from osa.engine.stages import build_plan
from osa.engine.stages.base import MAX_ENTRIES
from osa.runner.run import Run

ROWS = 200  # that are tried
SHOWN_ROWS = 3
SHOWN_FIELDS = 3


class Trial(Declaration):
    formula: str
    before: list[dict[str, Any]] = Field([], max_length=MAX_ENTRIES)  # the `{name, formula}` that its stage sets first
    summary: bool = False


def sample(events: pl.DataFrame, schema: Schema, zone: str, trial: Trial) -> dict[str, Any] | None:
    """The fields that it reads and, last, its result. None if it is faulty: the outline says why."""
    result, taken = "result", {str(each.get("name")).strip().casefold() for each in trial.before}
    while result in schema or result in taken:
        result = f"the {result}"
    stage: dict[str, Any] = {"type": "calculate", "fields": [*trial.before, {"name": result, "formula": trial.formula}]}
    if trial.summary:
        stage |= {"type": "summarize", "window": {"type": "running"}}
    try:
        plan = build_plan([stage], schema, time_zone=zone, references=_no_reference)
        rows = Run(plan, {}).step(events, end=True)[-1]
    except Problem:
        return None
    shown = Schema([*(() if trial.summary else _read(plan, trial, zone)), plan.schema[result]])
    chosen = rows.tail(1) if trial.summary else _varied(rows, result)
    frame = pl.DataFrame([chosen.get_column(name) for name in shown.names])
    return {"fields": shown.as_json(), "rows": json_rows(frame, shown), "events": events.height, "time_zone": zone}


def _read(plan: Plan, trial: Trial, zone: str) -> list[SchemaField]:
    names = Scope(plan.schema, zone).compile(trial.formula).fields
    return [field for field in plan.schema if field.name in names][:SHOWN_FIELDS]


def _varied(rows: pl.DataFrame, result: str) -> pl.DataFrame:
    """The newest rows with different results, so that a condition shows both true and false."""
    order = ~pl.col(result).is_first_distinct(), pl.col(result).is_null()
    return rows.reverse().sort(order, maintain_order=True).head(SHOWN_ROWS)


def _no_reference(name: str) -> Schema:
    raise Problem(f"A formula cannot read “{name}”.")
