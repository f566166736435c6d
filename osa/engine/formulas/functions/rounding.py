"""Functions that round numbers. As in a spreadsheet, only the 15 digits that can be written count."""

from collections.abc import Callable
from functools import partial

import polars as pl

from osa.engine.formulas.registry import Integer, Number, Whole, also, function
from osa.engine.formulas.values import divided, finite, integer, once

entry = partial(function, "Rounding")

Rounding = Callable[[pl.Expr], pl.Expr]

_NO_DIGITS = pl.lit(0, pl.Int64)
_DIGITS = 15
_ROUGH = 10.0 ** (_DIGITS - 1)  # from here on, the digits leave no room for a fraction


def _nearest(number: pl.Expr) -> pl.Expr:
    return number.round(mode="half_away_from_zero")


def _outward(number: pl.Expr) -> pl.Expr:
    return number.abs().ceil() * number.sign()


def _inward(number: pl.Expr) -> pl.Expr:
    return number.abs().floor() * number.sign()


def _as_written(number: pl.Expr) -> pl.Expr:
    """2.675 is stored as 2.67499…, and 0.3 / 0.1 is 2.99…"""
    number = once(number)
    return once(pl.when(number.abs().is_between(1e-200, _ROUGH)).then(number.round_sig_figs(_DIGITS)).otherwise(number))


def _to_digits(number: pl.Expr, digits: pl.Expr, whole: Rounding) -> pl.Expr:
    scale = pl.lit(10.0).pow(digits.clip(-300, 300).abs())
    scaled = once(pl.when(digits >= 0).then(number * scale).otherwise(divided(number, scale)))
    rounded = once(whole(_as_written(scaled)))
    back = pl.when(digits >= 0).then(divided(rounded, scale)).otherwise(finite(rounded * scale))
    too_fine = pl.when(digits == 0).then(whole(number)).when(digits.is_not_null()).then(number)
    return pl.when(scaled.abs() < _ROUGH).then(back).otherwise(too_fine) + 0.0


def _to_multiple(number: pl.Expr, multiple: pl.Expr, whole: Rounding) -> pl.Expr:
    return finite(_as_written(whole(_as_written(divided(number, multiple))) * multiple)) + 0.0


@entry("round", "round(2.675, 2)", 2.68)
def rounded(number: Number, digits: Whole = _NO_DIGITS) -> Number:
    """Rounds to a number of decimals (default 0; negative for tens and hundreds). Halves go away from zero."""
    return _to_digits(number, digits, _nearest)


@entry("roundup", "roundup(-2.01, 1)", -2.1)
def _roundup(number: Number, digits: Whole = _NO_DIGITS) -> Number:
    """Rounds away from zero, to a number of decimals."""
    return _to_digits(number, digits, _outward)


@entry("rounddown", "rounddown(-2.79, 1)", -2.7)
def rounddown(number: Number, digits: Whole = _NO_DIGITS) -> Number:
    """Rounds towards zero, to a number of decimals."""
    return _to_digits(number, digits, _inward)


@entry("trunc", "trunc(-2.79)", -2.0)
def _trunc(number: Number, digits: Whole = _NO_DIGITS) -> Number:
    """Drops the decimals, or all but some. Of a time, it gives the start of its day, or of a unit such as 'MM'."""
    return rounddown(number, digits)


@entry("floor int", "floor(-2.5)", -3.0)
def _floor(number: Number) -> Number:
    """Rounds down to a whole number, or to a multiple."""
    return number.floor()


@also("floor")
def _floor_to(number: Number, multiple: Number) -> Number:
    return _to_multiple(number, multiple, pl.Expr.floor)


@entry("ceiling ceil", "ceiling(21, 5)", 25.0)
def _ceiling(number: Number) -> Number:
    """Rounds up to a whole number, or to a multiple."""
    return number.ceil() + 0.0


@also("ceiling")
def _ceiling_to(number: Number, multiple: Number) -> Number:
    return _to_multiple(number, multiple, pl.Expr.ceil)


@entry("mround", "mround(1.37, 0.05)", 1.35)
def _mround(number: Number, multiple: Number) -> Number:
    """Rounds to the nearest multiple. Halves go away from zero."""
    return _to_multiple(number, multiple, _nearest)


@entry("rint", "rint(2.5)", 2.0)
def _rint(number: Number) -> Number:
    """Rounds to the nearest whole number. Halves go to the even one."""
    return number.round(mode="half_to_even") + 0.0


@entry("even", "even(2.5)", 4)
def _even(number: Number) -> Integer:
    """Rounds away from zero to an even number."""
    return integer(_outward(number / 2) * 2)


@entry("odd", "odd(1.5)", 3)
def _odd(number: Number) -> Integer:
    """Rounds away from zero to an odd number."""
    size = pl.when(number.abs() < 2**53).then(integer(number.abs().ceil())) | 1
    return pl.when(number < 0).then(-size).otherwise(size)
