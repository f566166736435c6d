"""Summaries of the events in a window. Each names the tally that a window keeps for it, and so works in all windows.

The examples are over four events, whose `x` is 4, 1, null and 4, and whose `y` is 2, 1, 7 and 2.
"""

from collections.abc import Callable
from functools import partial

import polars as pl

from osa.engine.formulas.functions.lists import list_of
from osa.engine.formulas.registry import Boolean, ConstantNumber, Integer, Length, Number, Same, Typed, also, function
from osa.engine.formulas.values import duration
from osa.engine.problems import Problem

entry = partial(function, "Summaries")

Tally = Callable[..., pl.Expr]


@entry("count counta", "count(*)", 4)
def _count_events(*, tally: Tally) -> Integer:
    """The number of events, as `count(*)`, or of those that have a value."""
    return tally("count")


@also("count")
def _count(value: Same, *, tally: Tally) -> Integer:
    return tally("count", value)


@entry("count_if", "count_if(x > 1)", 2)
def _count_if(condition: Boolean, *, tally: Tally) -> Integer:
    """The number of events for which a condition holds."""
    return tally("count", pl.when(condition).then(condition))


@entry("count_distinct", "count_distinct(x)", 2)
def _count_distinct(value: Same, *, tally: Tally) -> Integer:
    """The number of different values."""
    return tally("distinct", value)


@entry("sum", "sum(x)", 9)
def _sum(value: Integer, *, tally: Tally) -> Integer:
    """The total."""
    return tally("sum", value)


@also("sum")
def _sum_numbers(value: Number, *, tally: Tally) -> Number:
    return tally("sum", value)


@also("sum")
def _sum_lengths(value: Length, *, tally: Tally) -> Length:
    return tally("sum", value)


@entry("avg average mean", "avg(x)", 3.0)
def _avg(value: Number, *, tally: Tally) -> Number:
    """The average."""
    return tally("mean", value)


@also("avg")
def _avg_lengths(value: Length, *, tally: Tally) -> Length:
    return duration(tally("mean", value).round())


@entry("min", "min(x)", 1)
def _min(value: Same, *, tally: Tally) -> Same:
    """The lowest value."""
    return tally("min", value)


@entry("max", "max(x)", 4)
def _max(value: Same, *, tally: Tally) -> Same:
    """The highest value."""
    return tally("max", value)


@entry("first", "first(x)", 4)
def _first(value: Same, *, tally: Tally) -> Same:
    """The earliest value."""
    return tally("first", value)


@entry("last", "last(y)", 2)
def _last(value: Same, *, tally: Tally) -> Same:
    """The latest value."""
    return tally("last", value)


@entry("list", "list(x)", [4, 1, 4])
def _list(value: Same, *, tally: Tally, given: list[Typed]) -> Typed:
    """All the values, in order."""
    return list_of(tally("list", value), *given)


@entry("stddev stdev stdev.s stddev_samp", "stddev(x)", 3**0.5)
def _stddev(value: Number, *, tally: Tally) -> Number:
    """The standard deviation of a sample. It needs two values."""
    return tally("variance", value).sqrt()


@entry("variance var var.s var_samp", "variance(x)", 3.0)
def _variance(value: Number, *, tally: Tally) -> Number:
    """The variance of a sample. It needs two values."""
    return tally("variance", value)


@entry("stddev_pop stdev.p stdevp", "stddev_pop(x)", 2**0.5)
def _stddev_pop(value: Number, *, tally: Tally) -> Number:
    """The standard deviation of a whole population."""
    return _variance_pop(value, tally=tally).sqrt()


@entry("variance_pop var.p varp var_pop", "variance_pop(x)", 2.0)
def _variance_pop(value: Number, *, tally: Tally) -> Number:
    """The variance of a whole population."""
    count = tally("count", value)
    return pl.when(count == 1).then(0.0).otherwise(tally("variance", value) * ((count - 1) / count))


@entry("median", "median(x)", 4.0)
def _median(value: Number, *, tally: Tally) -> Number:
    """The middle value."""
    return _quantile(value, 0.5, tally=tally)


@also("median")
def _median_length(value: Length, *, tally: Tally) -> Length:
    return _quantile_length(value, 0.5, tally=tally)


@entry("quantile percentile percentile.inc", "quantile(x, 0.25)", 2.5)
def _quantile(value: Number, fraction: ConstantNumber, *, tally: Tally) -> Number:
    """The value below which a fraction of them lies, from 0 to 1, interpolated between its neighbours."""
    if not 0 <= fraction <= 1:
        raise Problem("A quantile's fraction is from 0 to 1: write 0.95 for the 95th percentile.")
    return tally("quantile", value, fraction=float(fraction))


@also("quantile")
def _quantile_length(value: Length, fraction: ConstantNumber, *, tally: Tally) -> Length:
    return duration(_quantile(value, fraction, tally=tally).round())


@entry("correlation correl corr pearson", "correlation(x, y)", 1.0)
def _correlation(x: Number, y: Number, *, tally: Tally) -> Number:
    """Pearson's correlation, from -1 to 1, over the events that have both values."""
    return tally("correlation", x, y)
