"""Functions of times, against Python's calendar, in zones whose clocks change."""

import calendar
import inspect
import random
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo, available_timezones

import numpy as np
import pytest

from tests.engine.functions.formula import modelled, values_of

RNG = random.Random(7)
ZONES = ["UTC", "America/Chicago", "Australia/Lord_Howe", "America/Sao_Paulo"]
CHANGES = [(2026, 3, 8, 8), (2026, 11, 1, 7), (2026, 10, 3, 15), (2018, 11, 4, 3), (2024, 3, 1, 0), (1969, 12, 31, 0)]


def moment():
    near = datetime(*RNG.choice(CHANGES), tzinfo=UTC)
    return near + RNG.choice([timedelta(hours=3), timedelta(days=3), timedelta(days=800)]) * RNG.uniform(-1, 1)


COLUMNS = {
    "t": [None, *(moment() for _ in range(400))],
    "u": [*(moment() for _ in range(400)), None],
    "n": [RNG.randint(-30, 30) for _ in range(401)],
    "place": [RNG.choice([*ZONES, "Mars/Olympus", None]) for _ in range(401)],
}


def midnight(day, like):
    return datetime(day.year, day.month, day.day, tzinfo=like.tzinfo)


def months_later(t, n, last=False):
    year, month = divmod(t.year * 12 + t.month - 1 + n, 12)
    days = calendar.monthrange(year, month + 1)[1]
    return t.replace(year=year, month=month + 1, day=days if last else min(t.day, days), fold=0)


def weekdays(t, u):
    first, last = sorted((t.date(), u.date()))
    return int(np.busday_count(first, last + timedelta(1))) * (1 if t.date() <= u.date() else -1)


def full_months(t, u):
    return (u.year - t.year) * 12 + u.month - t.month - (u.day < t.day) if t.date() <= u.date() else None


MODELS = {
    "quarter(t)": lambda t: (t.month + 2) // 3,
    "weekday(t)": lambda t: t.isoweekday() % 7 + 1,
    "weekday(t, 3)": lambda t: t.weekday(),
    "weeknum(t)": lambda t: int(t.strftime("%U")) + (date(t.year, 1, 1).weekday() != 6),
    "weeknum(t, 2)": lambda t: int(t.strftime("%W")) + (date(t.year, 1, 1).weekday() != 0),
    "iso_week(t)": lambda t: t.isocalendar().week,
    "millisecond(t)": lambda t: t.microsecond // 1000,
    "utc_offset(t)": lambda t: t.utcoffset(),
    "hour(t, 'asia/kolkata')": lambda t: t.astimezone(ZoneInfo("Asia/Kolkata")).hour,
    "hour(t, place)": lambda t, place: t.astimezone(ZoneInfo(place)).hour if place in ZONES else None,
    "from_zone(t, place)": lambda t, place: t.replace(tzinfo=ZoneInfo(place), fold=0) if place in ZONES else None,
    "start_of_minute(t)": lambda t: t.replace(second=0, microsecond=0),
    "trunc(t)": lambda t: midnight(t, t),
    "start_of_week(t)": lambda t: midnight(t - timedelta(t.weekday()), t),
    "date_trunc('quarter', t)": lambda t: midnight(date(t.year, (t.month - 1) // 3 * 3 + 1, 1), t),
    "date(year(t), month(t), day(t) + n)": lambda t, n: midnight(t + timedelta(n), t),
    "date_add('day', n, t)": lambda t, n: t + timedelta(n) if n else t,
    "date_add('hours', n, t)": lambda t, n: t.astimezone(UTC) + timedelta(hours=n),
    "edate(t, n)": lambda t, n: midnight(months_later(t, n), t),
    "eomonth(t, n)": lambda t, n: midnight(months_later(t, n, last=True), t),
    "add_months(t, n)": lambda t, n: months_later(t, n, last=(t + timedelta(1)).day == 1),
    "days(u, t)": lambda t, u: (u.date() - t.date()).days,
    "date_diff('minute', t, u)": lambda t, u: u.timestamp() // 60 - t.timestamp() // 60,
    "datedif(t, u, 'M')": full_months,
    "networkdays(t, u)": weekdays,
    "workday(t, n)": lambda t, n: midnight(
        np.busday_offset(t.date(), n, "backward" if n > 0 else "forward").item() if n else t, t
    ),
    "unix_seconds(t)": lambda t: t.timestamp() // 1,
    "text(t, 'ddd dd mmmm yy, hh:mm:ss.000 AM/PM')": lambda t: f"{t:%a %d %B %y, %I:%M:%S}.{t:%f}"[:-3] + f" {t:%p}",
    "to_char(t, 'Day DD-MON-YYYY \"at\" HH24:MI')": lambda t: f"{t:%A %d}-{f'{t:%b}'.upper()}-{t:%Y at %H:%M}",
    "parse_time(text(t, 'yyyy-mm-ddThh:mm:ss.000000Z'))": lambda t: t,
    "parse_time(to_text(t))": lambda t: t.replace(fold=0),
    "parse_time(text(t, 'd/m/yyyy h:mm AM/PM z'), 'dd/mm/yyyy hh:mm am/pm z')": lambda t: t.replace(
        second=0, microsecond=0
    ),
    "to_date(to_char(t, 'YYYYMMDDHH24MISSFF'), 'YYYYMMDDHH24MISSFF6')": lambda t: t.replace(fold=0),
    "to_duration(to_text(abs(t - u)))": lambda t, u: abs(t.astimezone(UTC) - u.astimezone(UTC)),
}


@pytest.mark.parametrize("zone", ZONES)
@pytest.mark.parametrize("formula", MODELS)
def test_it_agrees_with_its_model(formula, zone):
    def in_zone(values, zone):
        return [each.astimezone(zone) if isinstance(each, datetime) else each for each in values]

    columns = {name: COLUMNS[name] for name in inspect.signature(MODELS[formula]).parameters}
    want = modelled(MODELS[formula], *(in_zone(each, ZoneInfo(zone)) for each in columns.values()))
    assert in_zone(values_of(formula, zone, **columns), UTC) == in_zone(want, UTC)


def test_a_field_may_name_any_zone():
    places = sorted(available_timezones() - {"localtime", "Factory"})
    offsets = values_of("utc_offset('2026-01-15', place)", place=places)
    assert None not in offsets
    assert offsets[places.index("Asia/Kathmandu")] == timedelta(hours=5, minutes=45)
