"""The operators: arithmetic that never wraps around, comparisons and logic with SQL's nulls."""

import operator
from collections.abc import Callable
from datetime import timedelta
from functools import partial

import polars as pl

from osa.engine.formulas.registry import (
    Boolean,
    Integer,
    Length,
    Number,
    Same,
    Shown,
    Text,
    Timestamp,
    also,
    function,
)
from osa.engine.formulas.values import divided, duration, finite, integer, joined, known, timestamp, wide

entry = partial(function, "Operators")


def _additive(symbol: str, apply: Callable[[pl.Expr, pl.Expr], pl.Expr], help: str, gives: int) -> None:
    def integers(a: Integer, b: Integer) -> Integer:
        return integer(apply(wide(a), wide(b)))

    integers.__doc__ = help
    entry(symbol, f"7 {symbol} 2", gives)(integers)

    @also(symbol)
    def numbers(a: Number, b: Number) -> Number:
        return finite(apply(a, b))

    @also(symbol)
    def shifted(a: Timestamp, b: Length) -> Timestamp:
        return timestamp(apply(wide(a), wide(b)))

    @also(symbol)
    def lengths(a: Length, b: Length) -> Length:
        return duration(apply(wide(a), wide(b)))

    @also(symbol)
    def signed_integer(a: Integer) -> Integer:
        return integers(pl.lit(0), a)

    @also(symbol)
    def signed_number(a: Number) -> Number:
        return apply(pl.lit(0.0), a)

    @also(symbol)
    def signed_length(a: Length) -> Length:
        return lengths(pl.lit(timedelta()), a)


_additive("+", operator.add, "Adds numbers or durations, or a duration to a time.", 9)
_additive("-", operator.sub, "Subtracts. Two times give the duration between them.", 5)


@also("+")
def _length_after(a: Length, b: Timestamp) -> Timestamp:
    return timestamp(wide(a) + wide(b))


@also("-")
def _time_between(a: Timestamp, b: Timestamp) -> Length:
    return a - b


@entry("*", "7 * 2", 14)
def _times(a: Integer, b: Integer) -> Integer:
    """Multiplies numbers, or a duration by a number."""
    return integer(wide(a) * wide(b))


@also("*")
def _times_number(a: Number, b: Number) -> Number:
    return finite(a * b)


@also("*")
def _stretched(a: Length, b: Number) -> Length:
    return duration((a.to_physical() * b).round())


@also("*")
def _stretching(a: Number, b: Length) -> Length:
    return _stretched(b, a)


@entry("/", "7 / 2", 3.5)
def _over(a: Number, b: Number) -> Number:
    """Divides, and never drops the fraction. Dividing by zero gives null."""
    return divided(a, b)


@also("/")
def _shrunk(a: Length, b: Number) -> Length:
    return duration(divided(a.to_physical(), b).round())


@also("/")
def _ratio(a: Length, b: Length) -> Number:
    return divided(a.to_physical(), b.to_physical())


@entry("%", "-7 % 2", -1)
def _remainder(a: Integer, b: Integer) -> Integer:
    """The remainder, with the sign of the left side."""
    return integer(wide(a).abs() % wide(b).abs()) * a.sign()


@also("%")
def _remainder_number(a: Number, b: Number) -> Number:
    return finite(a.abs() % (b.abs() + a * 0.0) * a.sign())


@entry("^", "2 ^ 3", 8.0)
def power(a: Number, b: Number) -> Number:
    """Raises to a power."""
    return finite(a.pow(b))


@entry("||", "'No. ' || 7", "No. 7")
def _joined(a: Shown, *others: Shown) -> Text:
    """Joins values as text; `&` does the same. It is null if any of them is."""
    return joined(a, *others)


def _comparison(symbol: str, apply: Callable[[pl.Expr, pl.Expr], pl.Expr], words: str) -> None:
    def compared(a: Same, b: Same) -> Boolean:
        return apply(a, b)

    compared.__doc__ = f"Whether the left side is {words} the right."
    entry(symbol, f"1 {symbol} 2", symbol in ("!=", "<", "<="))(compared)


_comparison("=", operator.eq, "equal to")
_comparison("!=", operator.ne, "different from")
_comparison("<", operator.lt, "less than")
_comparison("<=", operator.le, "at most")
_comparison(">", operator.gt, "more than")
_comparison(">=", operator.ge, "at least")


@entry("and", "1 < 2 and 2 < 3", True)
def _all(a: Boolean, *others: Boolean) -> Boolean:
    """Whether all of the conditions hold."""
    return pl.all_horizontal(a, *others)


@entry("or", "1 > 2 or 2 < 3", True)
def _any(a: Boolean, *others: Boolean) -> Boolean:
    """Whether any of the conditions holds."""
    return pl.any_horizontal(a, *others)


@entry("not", "not 1 > 2", True)
def _not(a: Boolean) -> Boolean:
    """The opposite of a condition. The opposite of null is null."""
    return a.not_()


@entry("between", "7 between 1 and 7", True)
def _between(value: Same, low: Same, high: Same) -> Boolean:
    """Whether a value lies in a range, both ends included."""
    return (value >= low) & (value <= high)


@entry("in", "'b' in ('a', 'b')", True)
def _among(value: Same, *options: Same) -> Boolean:
    """Whether a value is one of those listed."""
    tests = [value == option for option in options if option.meta.root_names()]
    if written := [option for option in options if not option.meta.root_names()]:
        listed = pl.select(pl.concat(written)).to_series()
        tests.append(value.is_in(pl.lit(listed.drop_nulls()).implode()))
        tests += [pl.lit(None, pl.Boolean)] * listed.has_nulls()
    return pl.any_horizontal(tests)


@entry("like", "'Route 66' like 'R%6_'", True)
def _like(text: Text, pattern: Text) -> Boolean:
    """Whether text fits a pattern, in which `%` is any text and `_` any one character."""
    regex = pattern.str.escape_regex().str.replace_many(["%", "_"], [".*", "."])
    return known(text, pattern).str.contains(pl.concat_str(pl.lit(r"(?s)\A"), regex, pl.lit(r"\z")), strict=False)
