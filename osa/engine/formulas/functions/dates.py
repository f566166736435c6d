"""Functions that take a time apart. Its parts are those of the exploration's time zone, unless another is given."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

import polars as pl

from osa.engine.formulas.registry import Boolean, Integer, Length, Text, Timestamp, Whole, also, function
from osa.engine.formulas.values import duration, from_local, local, timestamp, wide
from osa.engine.formulas.zones import Zone, in_each_zone

entry = partial(function, "Dates and times")

_SAMPLE = "'2026-03-08 14:30:05.25'"
UNITS = {"second": "1s", "minute": "1m", "hour": "1h", "day": "1d", "week": "1w"}
UNITS |= {"month": "1mo", "quarter": "1q", "year": "1y"}


def utc(year: int, month: int, day: int, hour: int = 0, minute: int = 0) -> datetime:
    """A time that an example gives."""
    return datetime(year, month, day, hour, minute, tzinfo=UTC)


def _zoned(
    names: str, result: Any, compute: Callable[[pl.Expr, str], pl.Expr], help: str, gives: object, more: str = ""
) -> None:
    """Registers a function of a time in the exploration's zone, in a written one, and in each event's own."""
    name = names.split()[0]

    @entry(names, f"{name}({_SAMPLE}{more})", gives, help)
    def here(time: Timestamp, *, zone: str) -> result:
        return compute(time, zone)

    @also(name)
    def there(time: Timestamp, zone: Zone) -> result:
        return compute(time, zone)

    @also(name)
    def anywhere(time: Timestamp, zone: Text) -> result:
        return in_each_zone(compute, time, zone)


def _part(names: str, read: Callable[[pl.Expr], pl.Expr], help: str, gives: object, more: str = "") -> None:
    result, dtype = {int: (Integer, pl.Int64), bool: (Boolean, pl.Boolean), str: (Text, pl.String)}[type(gives)]
    _zoned(names, result, lambda time, zone: read(local(time, zone)).cast(dtype), help, gives, more)


def _week(shown: pl.Expr, first_day: int) -> pl.Expr:
    into_week = (shown.dt.weekday().cast(pl.Int64) - first_day) % 7
    return (shown.dt.ordinal_day() - into_week + 12) // 7


_part("year", lambda time: time.dt.year(), "The year.", 2026)
_part("quarter", lambda time: time.dt.quarter(), "The quarter of the year, from 1 to 4.", 1)
_part("month", lambda time: time.dt.month(), "The month, from 1 to 12.", 3)
_part("day", lambda time: time.dt.day(), "The day of the month.", 8)
_part("hour", lambda time: time.dt.hour(), "The hour, from 0 to 23.", 23, ", 'Asia/Tokyo'")
_part("minute", lambda time: time.dt.minute(), "The minute, from 0 to 59.", 30)
_part("second", lambda time: time.dt.second(), "The second, from 0 to 59.", 5)
_part("millisecond", lambda time: time.dt.millisecond(), "The thousandths of the second, from 0 to 999.", 250)
_part(
    "weekday",
    lambda time: time.dt.weekday() % 7 + 1,
    "The day of the week, from 1 (Sunday) to 7. `weekday(time, 2)` counts Monday as 1, and `weekday(time, 3)` as 0.",
    1,
)
_part("weeknum", partial(_week, first_day=7), "The week of the year, from Sunday; with 2, from Monday.", 11)
_part("iso_week isoweeknum", lambda time: time.dt.week(), "The week by ISO 8601: week 1 has the first Thursday.", 10)
_part("day_of_year dayofyear", lambda time: time.dt.ordinal_day(), "The day of the year, from 1 to 366.", 67)
_part("days_in_month", lambda time: time.dt.days_in_month(), "The number of days in that month.", 31)
_part("day_name dayname", lambda time: time.dt.to_string("%A"), "The day of the week, in English.", "Sunday")
_part("month_name monthname", lambda time: time.dt.to_string("%B"), "The month, in English.", "March")
_part("is_weekend", lambda time: time.dt.weekday() > 5, "Whether it is a Saturday or a Sunday.", True)


@also("weekday")
def _weekday(time: Timestamp, kind: Whole, *, zone: str) -> Integer:
    day = local(time, zone).dt.weekday().cast(pl.Int64)
    return pl.when(kind == 1).then(day % 7 + 1).when(kind.is_in([2, 3])).then(day + 2 - kind)


@also("weeknum")
def _weeknum(time: Timestamp, kind: Whole, *, zone: str) -> Integer:
    shown = local(time, zone)
    weeks = pl.when(kind == 1).then(_week(shown, 7)).when(kind == 2).then(_week(shown, 1))
    return weeks.when(kind == 21).then(shown.dt.week()).cast(pl.Int64)


def time_of_day(time: pl.Expr, zone: str) -> pl.Expr:
    shown = local(time, zone)
    return shown - shown.dt.truncate("1d")


def start_of(unit: str, time: pl.Expr, zone: str) -> pl.Expr:
    shown = local(time, zone)
    start = shown.dt.truncate(UNITS[unit])
    if unit in ("second", "minute", "hour"):  # the hour that comes twice has two starts
        return timestamp(wide(time) - wide(shown - start))
    return timestamp(from_local(start, zone))


def _start(unit: str, *gives: int, help: str = "") -> None:
    help = f"The first moment of that {unit}{help}."
    _zoned(f"start_of_{unit}", Timestamp, partial(start_of, unit), help, utc(2026, *gives))


_zoned("time_of_day", Length, time_of_day, "What the clock shows, as a duration.", timedelta(seconds=52_205.25))
_start("minute", 3, 8, 14, 30)
_start("hour", 3, 8, 14)
_start("day", 3, 8)
_start("week", 3, 2, help=", on Monday")
_start("month", 3, 1)
_start("quarter", 1, 1)
_start("year", 1, 1)
_zoned(
    "utc_offset",
    Length,
    lambda time, zone: duration(wide(local(time, zone)) - wide(time)),
    "How far the clocks are ahead of UTC at that time.",
    timedelta(hours=1),
    ", 'Europe/Oslo'",
)


@entry("from_zone from_tz", "from_zone('2026-03-08 09:00', 'Asia/Tokyo')", utc(2026, 3, 8))
def _from_zone(time: Timestamp, its_zone: Zone, *, zone: str) -> Timestamp:
    """The moment at which the clocks of another zone show this date and time. It mends times read in the wrong zone."""
    return timestamp(from_local(local(time, zone), its_zone))


@also("from_zone")
def _from_own_zone(time: Timestamp, its_zone: Text, *, zone: str) -> Timestamp:
    return in_each_zone(lambda shown, name: timestamp(from_local(shown, name)), local(time, zone), its_zone)
