"""Reads and writes many ISO 8601 times at once, several times as fast as Polars' own functions do."""

from typing import Any

import polars as pl

from osa.engine.durations import SECOND

_MILLISECONDS = pl.Series([f".{count:03}" for count in range(1000)])
_ENDINGS = pl.Series(["Z", *(f"{count:03}Z" for count in range(1, 1000))])


def parsed_by_arrow(array: Any, zone: str | None) -> pl.Series | None:
    """All of an Arrow array of text, or None. With a zone, each must state its offset; without one, none may."""
    import pyarrow as pa  # slow to load

    kind = pa.timestamp("us", zone)
    try:
        array.slice(0, 16).cast(kind)  # a failure takes as long as there are values that fail
        return pl.Series(array.cast(kind))
    except pa.ArrowInvalid:
        return None


def iso_text(times: pl.Expr) -> pl.Expr:
    """In UTC, with three decimals, or six if they are needed. Neighbours in one second share its formatting."""
    micros = times.to_physical()
    seconds, fraction = micros // SECOND, micros % SECOND
    runs = (seconds.rle().struct.field("value") * SECOND).cast(pl.Datetime("us")).dt.to_string("%Y-%m-%dT%H:%M:%S")
    parts = (
        runs.gather(seconds.rle_id()),
        pl.lit(_MILLISECONDS).gather(fraction // 1000),
        pl.lit(_ENDINGS).gather(fraction % 1000),
    )
    return pl.concat_str(parts)
