"""Functions that turn numbers into durations, and back."""

from datetime import timedelta
from functools import partial
from typing import Annotated

import polars as pl

from osa.engine.durations import DAY, HOUR, MINUTE, SECOND
from osa.engine.formulas.functions.calendar import date_diff, one_of
from osa.engine.formulas.registry import Integer, Length, Number, Timestamp, Whole, also, function
from osa.engine.formulas.values import divided, duration, wide

entry = partial(function, "Durations")

_UNITS = {"millisecond": 1000, "second": SECOND, "minute": MINUTE, "hour": HOUR, "day": DAY, "week": 7 * DAY}
_OF_DATES = " `days(end, start)` is the number of days from one date to another."

Unit = Annotated[int, one_of(_UNITS)]


def _lasting(count: pl.Expr, micros: int) -> pl.Expr:
    return duration((count * micros).round())


def _unit(name: str, micros: int) -> None:
    help = f"A number of {name} as a duration." + _OF_DATES * (micros == DAY)

    @entry(name, f"{name}(1.5)", timedelta(microseconds=1.5 * micros), help)
    def lasting(count: Number) -> Length:
        return _lasting(count, micros)

    @entry(f"in_{name}", f"in_{name}(interval '42h')", 42 * HOUR / micros, f"A duration as a number of {name}.")
    def counted(duration: Length) -> Number:
        return divided(duration.to_physical(), pl.lit(float(micros)))


for _name, _micros in _UNITS.items():
    _unit(f"{_name}s", _micros)


@also("days")
def _days_between(end: Timestamp, start: Timestamp, *, zone: str) -> Integer:
    return date_diff("day", start, end, zone=zone)


@entry("time", "time(9, 30, 0)", timedelta(hours=9, minutes=30))
def _time(hour: Whole, minute: Whole, second: Whole) -> Length:
    """A time of day, to compare with `time_of_day`. It starts anew after 24 hours."""
    micros = wide(hour) * HOUR + wide(minute) * MINUTE + wide(second) * SECOND
    return duration(pl.when(micros >= 0).then(micros % DAY))


@entry("numtodsinterval", "numtodsinterval(90, 'minute')", timedelta(minutes=90))
def _numtodsinterval(count: Number, unit: Unit) -> Length:
    """A number of a unit as a duration: 'second', 'minute', 'hour' or 'day'."""
    return _lasting(count, unit)
