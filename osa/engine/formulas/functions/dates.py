"""Functions of times and durations. Dates and their parts are those of the exploration's time zone."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

import polars as pl

from osa.engine.durations import DAY, HOUR, MINUTE, SECOND
from osa.engine.formulas.registry import Integer, Length, Number, Timestamp, Whole, function
from osa.engine.formulas.values import divided, from_local, local, timestamp

entry = partial(function, "Dates and times")

_MOST_MONTHS = 12 * 10_000


def _part(name: str, read: Callable[[pl.Expr], pl.Expr], help: str, gives: int) -> None:
    def part(time: Timestamp, *, zone: str) -> Integer:
        return read(time.dt.convert_time_zone(zone)).cast(pl.Int64)

    part.__doc__ = help
    entry(name, f"{name}('2026-03-08 14:30:05')", gives)(part)


_part("year", lambda time: time.dt.year(), "The year.", 2026)
_part("month", lambda time: time.dt.month(), "The month, from 1 to 12.", 3)
_part("day", lambda time: time.dt.day(), "The day of the month.", 8)
_part("weekday", lambda time: time.dt.weekday() % 7 + 1, "The day of the week, from 1 (Sunday) to 7 (Saturday).", 1)
_part("hour", lambda time: time.dt.hour(), "The hour, from 0 to 23.", 14)
_part("minute", lambda time: time.dt.minute(), "The minute, from 0 to 59.", 30)
_part("second", lambda time: time.dt.second(), "The second, from 0 to 59.", 5)


@entry("start_of_day", "start_of_day('2026-03-08 14:30')", datetime(2026, 3, 8, tzinfo=UTC))
def _start_of_day(time: Timestamp, *, zone: str) -> Timestamp:
    """The first moment of that day."""
    return from_local(local(time, zone).dt.truncate("1d"), zone)


@entry("add_months edate", "add_months('2026-01-31', 1)", datetime(2026, 2, 28, tzinfo=UTC))
def _add_months(time: Timestamp, months: Whole, *, zone: str) -> Timestamp:
    """The same time of day, some months later. A day that the month lacks becomes its last."""
    offset = pl.when(months.is_between(-_MOST_MONTHS, _MOST_MONTHS)).then(months.cast(pl.String) + "mo")
    return timestamp(from_local(local(time, zone).dt.offset_by(offset), zone))


def _in_unit(unit: str, micros: int) -> None:
    def counted(duration: Length) -> Number:
        return divided(duration.to_physical(), pl.lit(float(micros)))

    counted.__doc__ = f"A duration as a number of {unit}."
    entry(f"in_{unit}", f"in_{unit}(interval '36h')", 36 * HOUR / micros)(counted)


_in_unit("seconds", SECOND)
_in_unit("minutes", MINUTE)
_in_unit("hours", HOUR)
_in_unit("days", DAY)
