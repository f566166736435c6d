"""Functions that change a value's type. What cannot be converted is null."""

from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Annotated

import polars as pl

from osa.engine.durations import DAY, HOUR, MINUTE, SECOND
from osa.engine.formulas import number_formats, time_formats
from osa.engine.formulas.functions.dates import start_of
from osa.engine.formulas.number_formats import NumberFormat
from osa.engine.formulas.registry import (
    Boolean,
    Integer,
    Length,
    Number,
    Shown,
    Text,
    Timestamp,
    Written,
    WrittenText,
    also,
    function,
)
from osa.engine.formulas.time_formats import TimeFormat
from osa.engine.formulas.values import duration, finite, from_iso, integer, timestamp, truth
from osa.engine.formulas.zones import Zone, in_each_zone
from osa.engine.problems import Problem

entry = partial(function, "Conversion")

SheetNumber = Annotated[NumberFormat, Written(number_formats.sheet_format)]
OracleNumber = Annotated[NumberFormat, Written(number_formats.oracle_format)]
SheetTime = Annotated[TimeFormat, Written(time_formats.sheet_format)]
OracleTime = Annotated[TimeFormat, Written(time_formats.oracle_format)]

_MARCH_8 = datetime(2026, 3, 8, 14, 30, tzinfo=UTC)
_UNITS = {"w": 7 * DAY, "d": DAY, "h": HOUR, "m": MINUTE, "s": SECOND, "ms": 1000, "[uµ]s": 1}


@entry("to_text text", "to_text(1234.5, '#,##0.00')", "1,234.50")
def _to_text(value: Shown) -> Text:
    """Any value as text. A number or a time may have a spreadsheet's format, such as '0.0%' or 'd mmm yyyy hh:mm'."""
    return value


@also("to_text")
def _integer_to_text(value: Integer, format: SheetNumber) -> Text:
    return format.write(value.cast(pl.Float64), exact=value)


@also("to_text")
def _number_to_text(value: Number, format: SheetNumber) -> Text:
    return format.write(value)


@also("to_text")
def _time_to_text(value: Timestamp, format: SheetTime, *, zone: str) -> Text:
    return format.write(value, zone)


@also("to_text")
def _time_to_text_there(value: Timestamp, format: SheetTime, zone: Zone) -> Text:
    return format.write(value, zone)


@also("to_text")
def _time_to_text_anywhere(value: Timestamp, format: SheetTime, zone: Text) -> Text:
    return in_each_zone(format.write, value, zone)


@entry("to_char", "to_char('2026-03-08 14:30', 'DD-MON-YYYY HH24:MI')", "08-MAR-2026 14:30")
def _to_char(value: Shown) -> Text:
    """Any value as text. A number or a time may have one of Oracle's formats, such as '990.00' or 'HH24:MI'."""
    return value


@also("to_char")
def _integer_to_char(value: Integer, format: OracleNumber) -> Text:
    return _integer_to_text(value, format)


@also("to_char")
def _number_to_char(value: Number, format: OracleNumber) -> Text:
    return format.write(value)


@also("to_char")
def _time_to_char(value: Timestamp, format: OracleTime, *, zone: str) -> Text:
    return format.write(value, zone)


@entry("to_number value to_double to_float", "to_number(' 12.5 ')", 12.5)
def _to_number(value: Text) -> Number:
    """The number that text spells, without separators. True is 1 and false is 0."""
    return finite(value.str.strip_chars().cast(pl.Float64, strict=False))


@also("to_number")
def _number_to_number(value: Number) -> Number:
    return value


@also("to_number")
def _boolean_to_number(value: Boolean) -> Number:
    return value.cast(pl.Float64)


@entry("numbervalue", "numbervalue('1.234,5 €', ',')", 1234.5)
def _numbervalue(text: Text, decimal_mark: WrittenText = ".", thousands: WrittenText = "") -> Number:
    """The number in text that has thousands separators, a currency sign or a percent sign."""
    thousands = thousands or ("." if decimal_mark == "," else ",")
    if decimal_mark not in (".", ",") or len(thousands) != 1 or thousands in f"{decimal_mark}0123456789":
        raise Problem("The decimal mark is '.' or ',', and the thousands separator is one other character.")
    text = text.str.replace_all(r"[\s\p{Sc}]", "")
    point, group = (rf"\x{{{ord(mark):x}}}" for mark in (decimal_mark, thousands))
    fits = text.str.contains(rf"^[-+]?(\d*|\d{{1,3}}({group}\d\d\d?)*{group}\d{{3}})({point}\d*)?%?$")
    digits = pl.when(fits).then(text).str.replace_many({thousands: "", decimal_mark: ".", "%": "e-2"})
    return _to_number(digits)


@entry("to_integer to_bigint", "to_integer('42')", 42)
def _to_integer(value: Text) -> Integer:
    """A whole number as an integer. It is null if there is a fraction: round first."""
    return integer(value.str.strip_chars().str.replace(r"\.0*$", ""))


@also("to_integer")
def _integer_to_integer(value: Integer) -> Integer:
    return value


@also("to_integer")
def _number_to_integer(value: Number) -> Integer:
    return pl.when(value == value.floor()).then(integer(value))


@also("to_integer")
def _boolean_to_integer(value: Boolean) -> Integer:
    return integer(value)


@entry("to_boolean", "to_boolean('Yes')", True)
def _to_boolean(value: Text) -> Boolean:
    """True for 'true', 'yes', 'on' and any number but 0; false for 'false', 'no', 'off' and 0."""
    return truth(value)


@also("to_boolean")
def _number_to_boolean(value: Number) -> Boolean:
    return value != 0


@also("to_boolean")
def _boolean_to_boolean(value: Boolean) -> Boolean:
    return value


@entry("parse_time", "parse_time('8/3/2026 2:30 PM', 'd/m/yyyy h:mm AM/PM')", _MARCH_8)
def _parse_time(text: Shown, *, zone: str) -> Timestamp:
    """The time that text spells: in ISO 8601, or in a spreadsheet's format."""
    return from_iso(text.str.strip_chars(), zone)


@also("parse_time")
def _parse_time_as(text: Shown, format: SheetTime, *, zone: str) -> Timestamp:
    return format.read(text, zone)


@entry("to_timestamp to_date", "to_timestamp('08-MAR-2026 14:30', 'DD-MON-YYYY HH24:MI')", _MARCH_8)
def _to_timestamp(text: Text, *, zone: str) -> Timestamp:
    """The time that text spells: in ISO 8601, or in one of Oracle's formats."""
    return _parse_time(text, zone=zone)


@also("to_timestamp")
def _to_timestamp_as(text: Shown, format: OracleTime, *, zone: str) -> Timestamp:
    return format.read(text, zone)


@entry("datevalue", "datevalue('2026-03-08T14:30:00')", datetime(2026, 3, 8, tzinfo=UTC))
def _datevalue(text: Shown, *, zone: str) -> Timestamp:
    """The date that ISO 8601 text spells, without its time."""
    return start_of("day", _parse_time(text, zone=zone), zone)


@entry("to_duration", "to_duration('1h 30m')", timedelta(minutes=90))
def _to_duration(text: Text) -> Length:
    """The duration that text spells, like '90s', '1h 30m' or '01:30:00'. '01:30' is hours and minutes."""
    text = text.str.strip_chars().str.replace(r"^(\d+):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?$", "${1}h${2}m0${3}s")
    pattern = "".join(rf"(?:([0-9]+(?:\.[0-9]+)?)\s*{unit}\s*)?" for unit in _UNITS)
    counts = pl.when(text != "").then(text).str.extract_groups(f"^{pattern}$")
    parts = [pl.field(str(at)).cast(pl.Float64) * micros for at, micros in enumerate(_UNITS.values(), 1)]
    total = pl.when(pl.coalesce(parts).is_not_null()).then(pl.sum_horizontal(parts).round())
    return duration(counts.struct.with_fields(total.alias("total")).struct.field("total"))


def _unix(unit: str, micros: int) -> None:
    count = int(_MARCH_8.timestamp()) * SECOND // micros

    @entry(
        f"from_unix_{unit}", f"from_unix_{unit}({count})", _MARCH_8, f"The time so many {unit} after 1970 began in UTC."
    )
    def moment(count: Number) -> Timestamp:
        return timestamp((count * micros).round())

    @entry(f"unix_{unit}", f"unix_{unit}('2026-03-08 14:30')", count, f"The whole {unit} since 1970 began in UTC.")
    def counted(time: Timestamp) -> Integer:
        return time.to_physical() // micros


_unix("seconds", SECOND)
_unix("milliseconds", 1000)


@entry("from_hex", "from_hex('FF')", 255)
def _from_hex(text: Text) -> Integer:
    """The whole number that hexadecimal text spells."""
    return text.str.strip_chars().str.replace("^0[xX]", "").str.to_integer(base=16, strict=False)
