"""Functions that make dates, move them and count between them, by the calendar of the exploration's time zone."""

from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any

import polars as pl

from osa.engine.durations import DAY, HOUR, MINUTE, SECOND
from osa.engine.formulas.functions import rounding  # noqa: F401 (trunc gains a form here)
from osa.engine.formulas.functions.dates import UNITS, entry, start_of, time_of_day, utc
from osa.engine.formulas.registry import Integer, Number, Timestamp, Whole, Written, also
from osa.engine.formulas.values import divided, from_local, integer, known, local, once, timestamp, wide
from osa.engine.problems import Problem

_MICROS = {"second": SECOND, "minute": MINUTE, "hour": HOUR}
_DAYS = {"day": 1, "week": 7}
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_MOST_MONTHS = 12 * 10_000
_ZERO = pl.lit(0, pl.Int64)
_SPELLED_OUT = {spelling: unit for unit in UNITS for spelling in (unit, f"{unit}s")}
_ORACLE = {"mi": "minute", "hh": "hour", "hh24": "hour", "dd": "day", "iw": "week", "mm": "month", "mon": "month"}
_ORACLE |= {"month": "month", "q": "quarter", "yyyy": "year", "yy": "year", "year": "year"}


def one_of(units: Mapping[str, Any]) -> Written:
    def read(text: str) -> Any:
        if (name := text.strip().casefold()) not in units:
            choices = ", ".join(f"'{each}'" for each in units if each[:-1] not in units or each[-1] != "s")
            raise Problem(f"“{text[:40]}” is not a unit here. Choose from: {choices}.", code="unknown")
        return units[name]

    return Written(read)


Unit = Annotated[str, one_of(_SPELLED_OUT)]
OracleUnit = Annotated[str, one_of(_ORACLE)]
SheetUnit = Annotated[str, one_of({"y": "year", "m": "month", "d": "day", "ym": "month of year"})]


def _shown(micros: pl.Expr) -> pl.Expr:
    return timestamp(micros).dt.replace_time_zone(None)


def _moment(shown: pl.Expr, zone: str) -> pl.Expr:
    return timestamp(from_local(shown, zone))


def _months_later(shown: pl.Expr, months: pl.Expr) -> pl.Expr:
    months = once(months)
    offset = pl.when(months.is_between(-_MOST_MONTHS, _MOST_MONTHS)).then(months.cast(pl.String) + "mo")
    return once(known(shown, offset).dt.offset_by(offset))


def _date(time: pl.Expr, zone: str) -> pl.Expr:
    return once(local(time, zone).dt.date())


@entry("date", "date(2026, 13, 1)", utc(2027, 1, 1))
def _from_parts(
    year: Whole,
    month: Whole,
    day: Whole,
    hour: Whole = _ZERO,
    minute: Whole = _ZERO,
    second: Whole = _ZERO,
    *,
    zone: str,
) -> Timestamp:
    """A date, or a date and time, from its parts. A part that is too large carries over."""
    year = pl.when(year.is_between(100, 9999)).then(year)  # two digits would be a guess at the century
    first = _months_later(pl.lit(datetime(2000, 1, 1)), integer((wide(year) - 2000) * 12 + wide(month) - 1))
    rest = (wide(day) - 1) * DAY + wide(hour) * HOUR + wide(minute) * MINUTE + wide(second) * SECOND
    return _moment(_shown(wide(first) + rest), zone)


@entry("date_trunc", "date_trunc('month', '2026-03-08 14:30')", utc(2026, 3, 1))
def _date_trunc(unit: Unit, time: Timestamp, *, zone: str) -> Timestamp:
    """The start of a time's 'second', 'minute', 'hour', 'day', 'week', 'month', 'quarter' or 'year'."""
    return start_of(unit, time, zone)


@also("trunc")
def _trunc(time: Timestamp, unit: OracleUnit = "day", *, zone: str) -> Timestamp:
    return start_of(unit, time, zone)


@entry("date_add dateadd", "date_add('month', 1, '2026-01-31 09:00')", utc(2026, 2, 28, 9))
def _date_add(unit: Unit, count: Whole, time: Timestamp, *, zone: str) -> Timestamp:
    """Some units later. Days and longer units keep the time of day; a day that the month lacks becomes its last."""
    if unit in _MICROS:
        return timestamp(wide(time) + wide(count) * _MICROS[unit])
    if unit in _DAYS:
        moved = _shown(wide(local(time, zone)) + wide(count) * _DAYS[unit] * DAY)
    else:
        moved = _months_later(local(time, zone), integer(wide(count) * _MONTHS[unit]))
    return pl.when(count == 0).then(time).otherwise(_moment(moved, zone))


@entry("add_months", "add_months('2026-02-28', 1)", utc(2026, 3, 31))
def _add_months(time: Timestamp, months: Whole, *, zone: str) -> Timestamp:
    """The same time, some months later. As in Oracle, the last day of a month stays the last."""
    shown = local(time, zone)
    moved = _months_later(shown, months)
    return _moment(pl.when(_is_last_day(shown)).then(moved.dt.month_end()).otherwise(moved), zone)


def _is_last_day(shown: pl.Expr) -> pl.Expr:
    return shown.dt.day() == shown.dt.days_in_month()


@entry("edate", "edate('2026-02-28 09:00', 1)", utc(2026, 3, 28))
def _edate(time: Timestamp, months: Whole, *, zone: str) -> Timestamp:
    """The same day of the month, some months later, without its time."""
    return _moment(_months_later(local(time, zone).dt.truncate("1d"), months), zone)


@entry("eomonth", "eomonth('2026-01-15', 1)", utc(2026, 2, 28))
def _eomonth(time: Timestamp, months: Whole = _ZERO, *, zone: str) -> Timestamp:
    """The last day of the month, some months later, without its time."""
    return _moment(_months_later(local(time, zone).dt.truncate("1d"), months).dt.month_end(), zone)


@entry("last_day", "last_day('2026-02-15 09:00')", utc(2026, 2, 28, 9))
def _last_day(time: Timestamp, *, zone: str) -> Timestamp:
    """The same time on the last day of the month."""
    return _moment(local(time, zone).dt.month_end(), zone)


@entry("date_diff datediff", "date_diff('day', '2026-03-08 23:00', '2026-03-09 01:00')", 1)
def date_diff(unit: Unit, start: Timestamp, end: Timestamp, *, zone: str) -> Integer:
    """How many times a new unit, such as a 'day', begins between two times. For the time that passed, subtract."""
    if unit in _MICROS:
        passed = start_of(unit, end, zone) - start_of(unit, start, zone)
        return integer(divided(passed.to_physical(), pl.lit(float(_MICROS[unit]))).round())
    return pl.date_diff(_date(start, zone), _date(end, zone), unit)  # type: ignore[arg-type]


@entry("datedif", "datedif('1990-06-15', '2026-03-08', 'Y')", 35)
def _datedif(start: Timestamp, end: Timestamp, unit: SheetUnit, *, zone: str) -> Integer:
    """The full years ('Y'), months ('M') or days ('D') between two dates, or the months beyond the years ('YM')."""
    first, last = _date(start, zone), _date(end, zone)
    months = pl.date_diff(first, last, "month") - (last.dt.day() < first.dt.day()).cast(pl.Int64)
    counts = {"year": months // 12, "month": months, "month of year": months % 12}
    return pl.when(first <= last).then(counts.get(unit, pl.date_diff(first, last, "day")))


@entry("months_between", "months_between('2026-03-15', '2026-01-15')", 2.0)
def _months_between(end: Timestamp, start: Timestamp, *, zone: str) -> Number:
    """The months from the second time to the first. The fraction is that of a month of 31 days."""
    first, last = local(start, zone), local(end, zone)
    days = (last.dt.day() - first.dt.day()).cast(pl.Int64)
    rest = days * DAY + (time_of_day(end, zone) - time_of_day(start, zone)).to_physical()
    exact = (days == 0) | (_is_last_day(first) & _is_last_day(last))
    return date_diff("month", start, end, zone=zone) + pl.when(exact).then(0.0).otherwise(rest / (31 * DAY))


def _weekdays_before(time: pl.Expr, zone: str, later: int = 0) -> pl.Expr:
    """The number of weekdays from Monday, 29 December 1969 until that day, or until some days later."""
    days = _date(time, zone).to_physical().cast(pl.Int64) + 3 + later
    return days // 7 * 5 + (days % 7).clip(upper_bound=5)


@entry("networkdays", "networkdays('2026-03-06', '2026-03-09')", 2)
def _networkdays(start: Timestamp, end: Timestamp, *, zone: str) -> Integer:
    """The number of days from Monday to Friday between two dates, both included."""
    forwards = _weekdays_before(end, zone, 1) - _weekdays_before(start, zone)
    backwards = _weekdays_before(end, zone) - _weekdays_before(start, zone, 1)
    return pl.when(_date(start, zone) <= _date(end, zone)).then(forwards).otherwise(backwards)


@entry("workday", "workday('2026-03-06', 1)", utc(2026, 3, 9))
def _workday(start: Timestamp, days: Whole, *, zone: str) -> Timestamp:
    """The date some days later, counting only those from Monday to Friday."""
    passed = pl.when(days > 0).then(_weekdays_before(start, zone, 1) - 1).otherwise(_weekdays_before(start, zone))
    index = once(wide(passed) + wide(days))
    moved = _moment(_shown((index // 5 * 7 + index % 5 - 3) * DAY), zone)
    return pl.when(days == 0).then(start_of("day", start, zone)).otherwise(moved)
