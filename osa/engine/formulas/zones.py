"""Time zones as arguments of functions: written out, or each event's own in a field."""

from collections.abc import Callable, Sequence
from typing import Annotated

import polars as pl

from osa.engine.declarations import zone_named, zones
from osa.engine.formulas.registry import Written
from osa.engine.formulas.values import known, once, taking_steps
from osa.engine.problems import Problem


def _written_zone(name: str) -> str:
    try:
        return zone_named(name.strip())
    except ValueError as error:
        raise Problem(f"{error}.") from None


Zone = Annotated[str, Written(_written_zone)]


def in_each_zone(compute: Callable[[pl.Expr, str], pl.Expr], value: pl.Expr, zone: pl.Expr) -> pl.Expr:
    """Computes a value for all the events of one zone at a time. It is null where the zone is not known."""

    def run(columns: Sequence[pl.Series]) -> pl.Series:
        events = pl.DataFrame({"value": columns[0], "zone": columns[1]}).with_row_index()
        names = {name: zones().get(name) for name in events["zone"].drop_nulls().unique()}
        events = events.with_columns(pl.col("zone").replace_strict(names, default=None, return_dtype=pl.String))
        parts = [
            rows.select("index", result=compute(pl.col("value") if name else _none(rows), str(name or "UTC")))
            for (name,), rows in (events.partition_by("zone", as_dict=True) or {(None,): events}).items()
        ]
        return pl.concat(parts).sort("index").get_column("result")

    name = once(zone.str.strip_chars().str.to_lowercase())
    arguments = [known(value, name), known(name, value)]
    with taking_steps(None):
        dtype = pl.dtype_of(compute(value, "UTC"))
    return pl.map_batches(arguments, run, dtype, is_elementwise=True)


def _none(rows: pl.DataFrame) -> pl.Expr:
    return pl.lit(rows["value"].clear(rows.height))
