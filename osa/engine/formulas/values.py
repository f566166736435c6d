"""Keeps computed values valid (what cannot be computed is null), and turns any value into text."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import polars as pl

from osa.engine.durations import DAY, SECOND
from osa.engine.schema import FieldType

YEARS_1_TO_9999 = (-62_135_510_400_000_000, 253_402_214_400_000_000)  # less a day, for any time zone
MAX_ADDED = 10_000  # bytes that a function may add to its longest text or list, so that nesting cannot multiply them

_DATE, _MINUTE, _SECOND = r"^\d{4}-\d\d-\d\d", r"T\d\d:\d\d", r"T\d\d:\d\d:[0-5]\d(\.\d{1,9})?"
_OFFSET = r"(Z|[-+]\d\d(:?\d\d)?)$"
_TRUTH = dict.fromkeys(("true", "t", "yes", "y", "on", "1"), True)
_TRUTH |= dict.fromkeys(("false", "f", "no", "n", "off", "0"), False)

_step: ContextVar[Callable[[pl.Expr], pl.Expr] | None] = ContextVar("step", default=None)


@contextmanager
def taking_steps(step: Callable[[pl.Expr], pl.Expr] | None) -> Iterator[None]:
    token = _step.set(step)
    try:
        yield
    finally:
        _step.reset(token)


def once(value: pl.Expr) -> pl.Expr:
    """Polars computes an expression wherever it stands. In a formula, this one is computed once, beforehand."""
    step = _step.get()
    if step is None or value.meta.is_column() or not (columns := value.meta.root_names()) or not all(columns):
        return value  # it may be part of a list's or a struct's own expression
    return step(value)


def finite(number: pl.Expr) -> pl.Expr:
    return pl.when(number.is_finite()).then(number)


def divided(a: pl.Expr, b: pl.Expr) -> pl.Expr:
    """Polars multiplies by the reciprocal of a constant, which makes 49 / 49 less than 1; a column it divides by."""
    return finite(a / (b + a * 0.0))


def known(value: pl.Expr, *others: pl.Expr) -> pl.Expr:
    """The value, or null where one of the others is. A written value is thereby repeated for each event."""
    return once(pl.when(pl.all_horizontal(other.is_not_null() for other in others)).then(value))


def bounded(built: pl.Expr, *sources: pl.Expr) -> pl.Expr:
    """Text or a list, or null if it outgrew what it was built from."""
    built = once(built)
    return pl.when(built.str.len_bytes() <= room(*sources)).then(built)


def room(*sources: pl.Expr) -> pl.Expr:
    """The most bytes that a function may build from these."""
    return pl.max_horizontal(size(each) for each in sources) + MAX_ADDED


def size(text: pl.Expr) -> pl.Expr:
    return text.str.len_bytes().cast(pl.Int64).fill_null(0)


def joined(*parts: pl.Expr) -> pl.Expr:
    """Texts end to end. It is null if one of them is."""
    parts = tuple(map(once, parts))
    fits = pl.sum_horizontal(map(size, parts)) <= room(*parts)
    return pl.concat_str(pl.when(fits).then(parts[0]), *parts[1:])


def by_arrays(compute: Callable[..., Any], *arguments: pl.Expr, type: FieldType = FieldType.NUMBER) -> pl.Expr:
    """The numbers that a function of NumPy arrays gives for the rows without nulls, where they are finite."""

    def run(columns: Sequence[pl.Series]) -> pl.Series:
        import numpy as np

        filled = np.logical_and.reduce(np.broadcast_arrays(*(each.is_not_null().to_numpy() for each in columns)))
        arrays = [each.fill_null(strategy="zero").to_numpy() for each in columns]
        if not filled.all():
            arrays = [np.broadcast_to(each, filled.shape)[filled] for each in arrays]
        results = np.zeros(len(filled), np.int64 if type is FieldType.INTEGER else np.float64)
        with np.errstate(all="ignore"):
            results[filled] = compute(*arrays) if filled.any() else 0
        return pl.Series(results).set(pl.Series(~(filled & np.isfinite(results))), None)

    return once(pl.map_batches(arguments, run, type.dtype, is_elementwise=True))


def wide(value: pl.Expr) -> pl.Expr:
    """An integer, or the microseconds of a timestamp or duration, with room for any sum or product."""
    return value.to_physical().cast(pl.Int128)


def integer(value: pl.Expr) -> pl.Expr:
    return value.cast(pl.Int64, strict=False)


def duration(micros: pl.Expr) -> pl.Expr:
    return integer(micros).cast(FieldType.DURATION.dtype)


def truth(text: pl.Expr) -> pl.Expr:
    return text.str.strip_chars().str.to_lowercase().replace_strict(_TRUTH, default=None, return_dtype=pl.Boolean)


def from_seconds(seconds: pl.Expr) -> pl.Expr:
    return duration((seconds * SECOND).round())


def timestamp(micros: pl.Expr) -> pl.Expr:
    exact = once(integer(micros))
    return pl.when(exact.is_between(*YEARS_1_TO_9999)).then(exact).cast(FieldType.TIMESTAMP.dtype)


def valid(value: pl.Expr, type: FieldType) -> pl.Expr:
    """A value of any origin as this type, or null."""
    value = value.cast(type.dtype, strict=False)
    return finite(value) if type is FieldType.NUMBER else timestamp(value) if type is FieldType.TIMESTAMP else value


def local(time: pl.Expr, zone: str) -> pl.Expr:
    """What the clocks of a zone show at that moment."""
    return once(time.dt.convert_time_zone(zone).dt.replace_time_zone(None))


def from_local(shown: pl.Expr, zone: str) -> pl.Expr:
    """The first moment at which a zone's clocks show this. A time that they skip is read as if they had not."""

    def moment(time: pl.Expr) -> pl.Expr:
        return time.dt.replace_time_zone(zone, ambiguous="earliest", non_existent="null").dt.epoch("us")

    if zone == "UTC":
        return shown.cast(FieldType.TIMESTAMP.dtype)
    shown = once(shown)
    usual = once(moment(shown))
    skipped = pl.when(usual.is_null()).then(shown) - pl.duration(days=1)
    return pl.coalesce(usual, moment(skipped) + DAY).cast(FieldType.TIMESTAMP.dtype)


def from_iso(text: pl.Expr, zone: str) -> pl.Expr:
    """The moment that ISO 8601 text names. Without an offset, it is a time in the zone."""
    text = once(text.str.replace(" ", "T", literal=True))

    def read(pattern: str, layout: str) -> pl.Expr:  # Polars alone would take 31-01-26 for the year 31
        fitting = pl.when(text.str.contains(_DATE + pattern)).then(text)
        return fitting.str.to_datetime(f"%Y-%m-%d{layout}", time_unit="us", strict=False, cache=False)

    stated = pl.coalesce(read(_SECOND + _OFFSET, "T%H:%M:%S%.f%#z"), read(_MINUTE + _OFFSET, "T%H:%M%#z"))
    shown = pl.coalesce(read(f"{_SECOND}$", "T%H:%M:%S%.f"), read(f"{_MINUTE}$", "T%H:%M"), read("$", ""))
    return timestamp(pl.coalesce(stated, from_local(shown, zone)))


def as_text(value: pl.Expr, type: FieldType, zone: str) -> pl.Expr:
    if type is FieldType.TIMESTAMP:
        return local(value, zone).dt.to_string("%Y-%m-%d %H:%M:%S%.f")
    if type is FieldType.DURATION:
        return value.dt.to_string("polars")
    if type is FieldType.NUMBER:
        return (value + 0.0).cast(pl.String).str.strip_suffix(".0")
    return value.cast(pl.String)


def as_json(value: pl.Expr, type: FieldType) -> pl.Expr:
    """A value as JSON text, or null."""
    if type is FieldType.LIST:
        return value
    return encoded(plain(value, type))


def encoded(value: pl.Expr) -> pl.Expr:
    """A plain value, or a Polars list of them, as JSON text."""
    value = once(value)
    inside = pl.struct(value.alias("v")).struct.json_encode()
    return pl.when(value.is_not_null()).then(inside.str.strip_prefix('{"v":').str.strip_suffix("}"))


def plain(value: pl.Expr, type: FieldType) -> pl.Expr:
    """A value as it leaves the product: a time in ISO 8601 UTC, and a duration in seconds."""
    if type is FieldType.TIMESTAMP:
        return value.dt.replace_time_zone(None).dt.to_string("%Y-%m-%dT%H:%M:%S%.fZ")
    if type is FieldType.DURATION:
        return divided(value.to_physical(), pl.lit(1e6))
    return value
