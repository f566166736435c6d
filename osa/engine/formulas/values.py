"""Keeps computed values valid (what cannot be computed is null), and turns any value into text."""

import polars as pl

from osa.engine.durations import DAY
from osa.engine.schema import FieldType

YEARS_1_TO_9999 = (-62_135_510_400_000_000, 253_402_214_400_000_000)  # less a day, for any time zone


def finite(number: pl.Expr) -> pl.Expr:
    return pl.when(number.is_finite()).then(number)


def divided(a: pl.Expr, b: pl.Expr) -> pl.Expr:
    """Polars multiplies by the reciprocal of a constant, which makes 49 / 49 less than 1; a column it divides by."""
    return finite(a / (b + a * 0.0))


def wide(value: pl.Expr) -> pl.Expr:
    """An integer, or the microseconds of a timestamp or duration, with room for any sum or product."""
    return value.to_physical().cast(pl.Int128)


def integer(value: pl.Expr) -> pl.Expr:
    return value.cast(pl.Int64, strict=False)


def duration(micros: pl.Expr) -> pl.Expr:
    return integer(micros).cast(FieldType.DURATION.dtype)


def timestamp(micros: pl.Expr) -> pl.Expr:
    exact = integer(micros)
    return pl.when(exact.is_between(*YEARS_1_TO_9999)).then(exact).cast(FieldType.TIMESTAMP.dtype)


def valid(value: pl.Expr, type: FieldType) -> pl.Expr:
    """A value of any origin as this type, or null."""
    value = value.cast(type.dtype, strict=False)
    return finite(value) if type is FieldType.NUMBER else timestamp(value) if type is FieldType.TIMESTAMP else value


def local(time: pl.Expr, zone: str) -> pl.Expr:
    """What the clocks of a zone show at that moment."""
    return time.dt.convert_time_zone(zone).dt.replace_time_zone(None)


def from_local(shown: pl.Expr, zone: str) -> pl.Expr:
    """The first moment at which a zone's clocks show this. A time that they skip is read as if they had not."""

    def moment(time: pl.Expr) -> pl.Expr:
        return time.dt.replace_time_zone(zone, ambiguous="earliest", non_existent="null").dt.epoch("us")

    a_day = pl.duration(days=1)
    return pl.coalesce(moment(shown), moment(shown - a_day) + DAY).cast(FieldType.TIMESTAMP.dtype)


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
    inside = pl.struct(plain(value, type).alias("v")).struct.json_encode()
    return pl.when(value.is_not_null()).then(inside.str.strip_prefix('{"v":').str.strip_suffix("}"))


def plain(value: pl.Expr, type: FieldType) -> pl.Expr:
    """A value as it leaves the product: a time in ISO 8601 UTC, and a duration in seconds."""
    if type is FieldType.TIMESTAMP:
        return value.dt.replace_time_zone(None).dt.to_string("%Y-%m-%dT%H:%M:%S%.fZ")
    if type is FieldType.DURATION:
        return divided(value.to_physical(), pl.lit(1e6))
    return value
