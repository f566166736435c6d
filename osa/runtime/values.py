"""The values that a field has been seen to have."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from osa.connectors.formats.writers import json_rows
from osa.engine.schema import Field, FieldType, Schema, unnamed

MOST = 100


def counted(frames: Sequence[pl.DataFrame], field: Field, text: str = "", most: int = MOST) -> list[dict[str, Any]]:
    """The commonest values that hold `text`, in any letter case."""
    seen = pl.concat([pl.Series(dtype=field.type.dtype), *(unnamed(frame, field.name) for frame in frames)])
    counts = seen.drop_nulls().alias("value").value_counts()
    if text:
        written = pl.col("value").to_physical() if field.type == FieldType.DURATION else pl.col("value")
        counts = counts.filter(written.cast(pl.String).str.to_lowercase().str.contains(text.lower(), literal=True))
    commonest = counts.lazy().sort("count", "value", descending=[True, False]).head(most).collect()
    schema = Schema([Field("value", field.type), Field("count", FieldType.INTEGER)])
    return json_rows(commonest.cast({"count": pl.Int64}), schema)
