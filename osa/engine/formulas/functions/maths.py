"""Functions of numbers."""

import math
from functools import partial

import polars as pl

from osa.engine.formulas.functions.operators import power
from osa.engine.formulas.registry import Integer, Length, Number, Whole, also, function
from osa.engine.formulas.values import divided, duration, finite, integer, wide

entry = partial(function, "Maths")

_NO_DIGITS = pl.lit(0, pl.Int64)
_SPREADSHEET_DIGITS = 15


@entry("abs", "abs(-3)", 3)
def _abs(number: Integer) -> Integer:
    """A number or duration without its sign."""
    return integer(wide(number).abs())


@also("abs")
def _abs_number(number: Number) -> Number:
    return number.abs()


@also("abs")
def _abs_length(number: Length) -> Length:
    return duration(wide(number).abs())


@entry("round", "round(2.675, 2)", 2.68)
def _round(number: Number, digits: Whole = _NO_DIGITS) -> Number:
    """Rounds to a number of decimals (default 0; negative for tens and hundreds). Halves go away from zero."""
    scale = pl.lit(10.0).pow(digits.clip(-300, 300).abs())
    scaled = pl.when(digits >= 0).then(number * scale).otherwise(divided(number, scale))
    # 2.675 is stored as 2.67499…: as in a spreadsheet, only the digits that were written count.
    rounded = scaled.round_sig_figs(_SPREADSHEET_DIGITS).round(mode="half_away_from_zero")
    back = pl.when(digits >= 0).then(divided(rounded, scale)).otherwise(finite(rounded * scale))
    exact = number.round(mode="half_away_from_zero")
    too_fine = pl.when(digits == 0).then(exact).when(digits.is_not_null()).then(number)
    return pl.when(scaled.abs() < 10.0 ** (_SPREADSHEET_DIGITS - 1)).then(back).otherwise(too_fine) + 0.0


@entry("floor int", "floor(-2.5)", -3.0)
def _floor(number: Number) -> Number:
    """Rounds down to a whole number."""
    return number.floor()


@entry("ceiling ceil", "ceiling(2.1)", 3.0)
def _ceiling(number: Number) -> Number:
    """Rounds up to a whole number."""
    return number.ceil() + 0.0


@entry("sign", "sign(-8)", -1)
def _sign(number: Number) -> Integer:
    """-1, 0 or 1, for a number below, at or above zero."""
    return integer(number.sign())


@entry("mod", "mod(-7, 2)", 1)
def _mod(number: Integer, divisor: Integer) -> Integer:
    """The remainder, with the sign of the divisor, as in a spreadsheet."""
    return integer(wide(number) % wide(divisor))


@also("mod")
def _mod_number(number: Number, divisor: Number) -> Number:
    return finite(number % (divisor + number * 0.0))


@entry("power pow", "power(2, 10)", 1024.0)
def _power(number: Number, exponent: Number) -> Number:
    """A number raised to a power."""
    return power(number, exponent)


@entry("sqrt", "sqrt(9)", 3.0)
def _sqrt(number: Number) -> Number:
    """The square root. It is null below zero."""
    return finite(number.sqrt())


@entry("exp", "exp(0)", 1.0)
def _exp(number: Number) -> Number:
    """The number e raised to a power."""
    return finite(number.exp())


@entry("ln", "ln(1)", 0.0)
def _ln(number: Number) -> Number:
    """The natural logarithm."""
    return finite(number.log())


@entry("log10", "log10(100)", 2.0)
def _log10(number: Number) -> Number:
    """The logarithm to base 10."""
    return finite(number.log10())


@entry("pi", "round(pi(), 2)", 3.14)
def _pi() -> Number:
    """The number π."""
    return pl.lit(math.pi, pl.Float64)
