"""Functions that change a value's type. What cannot be converted is null."""

from functools import partial

import polars as pl

from osa.engine.formulas.registry import Boolean, Integer, Number, Shown, Text, also, function
from osa.engine.formulas.values import finite, integer

entry = partial(function, "Conversion")


@entry("to_text text to_char", "to_text(7.0)", "7")
def _to_text(value: Shown) -> Text:
    """Any value as text."""
    return value


@entry("to_number value", "to_number(' 12.5 ')", 12.5)
def _to_number(value: Text) -> Number:
    """The number that text spells. True is 1 and false is 0."""
    return finite(value.str.strip_chars().cast(pl.Float64, strict=False))


@also("to_number")
def _number_to_number(value: Number) -> Number:
    return value


@also("to_number")
def _boolean_to_number(value: Boolean) -> Number:
    return value.cast(pl.Float64)


@entry("to_integer", "to_integer('42')", 42)
def _to_integer(value: Text) -> Integer:
    """A whole number as an integer. It is null if there is a fraction: round first."""
    return integer(value.str.strip_chars().str.replace(r"\.0*$", ""))


@also("to_integer")
def _integer_to_integer(value: Integer) -> Integer:
    return value


@also("to_integer")
def _number_to_integer(value: Number) -> Integer:
    return pl.when(value == value.floor()).then(integer(value))
