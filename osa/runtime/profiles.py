"""What a stage's latest rows are like, so that the stage added after it can start with settings that suit them."""

from typing import Any

import polars as pl

from osa.engine.durations import SECOND
from osa.engine.schema import EVENT_TIME, FieldType, Schema, column

ROWS = 20_000
MAX_FIELDS = 100

_LEVELS = {"low": 0.1, "middle": 0.5, "high": 0.9}
_TIME = pl.col(EVENT_TIME).to_physical()


def profile(rows: pl.DataFrame, schema: Schema) -> dict[str, Any]:
    """A `gap` is the usual number of seconds from one event to the next: of all, or of those with a field's value."""
    rows, fields = rows.sort(EVENT_TIME, maintain_order=True), {}
    for field in list(schema)[:MAX_FIELDS]:
        values = column(field.name)
        facts = {"distinct": values.drop_nulls().n_unique()}
        if field.type in (FieldType.TEXT, FieldType.INTEGER):
            facts["gap"] = _usual(_TIME.diff().over(values))
        if field.type in (FieldType.INTEGER, FieldType.NUMBER):
            facts |= {name: values.quantile(share) for name, share in _LEVELS.items()}
        if field.type in (FieldType.TEXT, FieldType.BOOLEAN):
            facts["first"] = values.drop_nulls().unique(maintain_order=True).head(2).implode()
        fields[field.name] = rows.select(**facts).row(0, named=True)
    return {"rows": rows.height, "gap": rows.select(_usual(_TIME.diff())).item(), "fields": fields}


def _usual(gaps: pl.Expr) -> pl.Expr:
    return gaps.filter(gaps > 0).median() / SECOND
