"""Reads a raw column as one field type."""

from dataclasses import replace

import polars as pl
from pydantic_core import from_json

from osa.connectors.formats.raw import Column
from osa.connectors.formats.records import json_text
from osa.connectors.values.habits import Habits, Typed
from osa.connectors.values.numbers import finite, read_numbers, whole
from osa.connectors.values.times import from_unix, in_range, read_times
from osa.engine.durations import LONGEST, SECOND, Duration
from osa.engine.formulas.values import truth
from osa.engine.schema import FieldType

WORDS = {
    FieldType.INTEGER: "a whole number of at most 18 digits",
    FieldType.NUMBER: "a number",
    FieldType.BOOLEAN: "true or false",
    FieldType.TIMESTAMP: "a date or time",
    FieldType.DURATION: "a length of time",
    FieldType.LIST: "a list",
}
NO_VALUE = ["", "na", "n/a", "#n/a", "null"]  # in a field that is not text, and in any letter case
_COMPACT_DATE = r"^((?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01]))(\d{6})?$"


def convert(column: Column, kind: FieldType, habits: Habits) -> Typed:
    if kind is FieldType.TEXT:
        return Typed(column.as_text())
    if kind.is_numeric:
        return _numeric(column, kind, habits)
    if kind is FieldType.TIMESTAMP:
        times = _timestamps(column, habits)
        return Typed(in_range(times.values), times.question)
    if kind is FieldType.DURATION:
        return _durations(column, habits)
    text = column.as_text()
    if kind is FieldType.LIST:
        return Typed(pl.Series("", [_list(value) for value in text.to_list()], pl.String))
    return Typed(text.to_frame().select(truth(pl.first())).to_series())


def misfits(column: Column, values: pl.Series) -> tuple[pl.Series, pl.Series] | None:
    """The rows that had a value and now have none, and their text."""
    given = sum(len(part) - part.null_count() for part in column.parts)
    if len(values) - values.null_count() == given:
        return None
    rows = values.is_null().arg_true()
    text = column.gather(rows).as_text()
    lost = (~text.str.strip_chars().str.to_lowercase().is_in(NO_VALUE)).fill_null(False)
    return (rows.filter(lost), text.filter(lost)) if lost.any() else None


def _numeric(column: Column, kind: FieldType, habits: Habits) -> Typed:
    integer = kind is FieldType.INTEGER
    values, question = None, None
    if column.numbers is not None:
        values = whole(column.numbers) if integer else column.numbers.cast(pl.Float64)
    if column.text is not None:
        written = read_numbers(column.text, habits, pl.Int64 if integer else pl.Float64)
        values, question = written.values if values is None else values.fill_null(written.values), written.question
    assert values is not None
    return Typed(values if integer else finite(values), question)


def unix_numbers(column: Column, habits: Habits) -> pl.Series:
    """The numbers in a column of times: as Int64 if all are whole, so that no digit is lost."""
    integers = _numeric(column, FieldType.INTEGER, habits).values
    if not integers.has_nulls():
        return integers
    numbers = _numeric(column, FieldType.NUMBER, habits).values
    return integers if integers.null_count() == numbers.null_count() else numbers


def _timestamps(column: Column, habits: Habits) -> Typed:
    if column.times is not None:
        if column.text is None:
            return Typed(column.times)
        rows = column.text.is_not_null().arg_true()
        rest = _timestamps(Column(column.text.gather(rows)), habits)
        question = rest.question and replace(rest.question, rows=rows.gather(rest.question.rows))
        return Typed(column.times.clone().scatter(rows, rest.values), question)
    dates = None if column.text is None else read_times(column.text, habits)
    if dates and column.text is not None:
        if column.numbers is None and dates.values.null_count() == column.text.null_count():
            return dates
        rows = dates.values.is_null().arg_true()
        return Typed(dates.values.scatter(rows, _numeric_times(column.gather(rows), habits)), dates.question)
    return Typed(_numeric_times(column, habits))


def _numeric_times(column: Column, habits: Habits) -> pl.Series:
    numbers = unix_numbers(column, habits)
    if habits.time_unit is None and are_compact_dates(numbers):
        return read_times(
            numbers.cast(pl.String).str.replace(_COMPACT_DATE, "${1}T${2}").str.pad_end(15, "0"), habits
        ).values
    return from_unix(numbers, habits.time_unit)


def are_compact_dates(numbers: pl.Series) -> bool:
    """Whether they read like 20260131 or 20260131093000. As Unix time, those would lie in 1970 or after 2500."""
    least = numbers.min()
    if not isinstance(least, int) or not (19e6 < least < 21e6 or 19e12 < least < 21e12):
        return False
    return bool(numbers.cast(pl.String).str.contains(_COMPACT_DATE).all())


def _durations(column: Column, habits: Habits) -> Typed:
    seconds = _numeric(column, FieldType.NUMBER, habits)
    micros = (seconds.values * SECOND).round().cast(pl.Int64, strict=False)
    if column.text is not None and micros.has_nulls():
        text = column.text.set(micros.is_not_null(), None)
        lengths = {value: _length(value) for value in text.drop_nulls().unique()}
        micros = micros.fill_null(text.replace_strict(lengths, default=None, return_dtype=pl.Int64))
    return Typed(micros.cast(FieldType.DURATION.dtype), seconds.question)


def _length(text: str) -> int | None:
    """Of a duration written like 5m or 01:30:00."""
    try:
        if text.count(":") == 2 and "-" not in text:
            hours, minutes, seconds = text.split(":")
            micros = round((int(hours) * 3600 + int(minutes) * 60 + float(seconds)) * SECOND)
            return micros if micros <= LONGEST else None
        length = Duration.parse(text)
    except (ValueError, OverflowError):
        return None
    return None if length.unit == "mo" else length.micros


def _list(text: str | None) -> str | None:
    try:
        value = from_json(text) if text else None
    except ValueError:
        return None
    return json_text(value) if isinstance(value, list) else None
