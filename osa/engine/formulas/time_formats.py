"""Writes and reads times by a format: a spreadsheet's (`yyyy-mm-dd hh:mm`) or Oracle's (`YYYY-MM-DD HH24:MI`)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import polars as pl

from osa.engine.durations import DAY, HOUR, MINUTE, SECOND
from osa.engine.formulas.values import from_local, timestamp
from osa.engine.problems import Problem

MAX_FORMAT = 200

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:size]: number for number, name in enumerate(_MONTH_NAMES.split(), 1) for size in (3, 9)}


@dataclass(frozen=True)
class _Part:
    name: str  # empty for text that stands for itself
    code: str  # of strftime
    pattern: str
    letters: str = ""  # "upper" or "lower", where a word is not to be written as usual
    digits: int = 0  # of a fraction


def _number(name: str, letter: str, padded: bool = True) -> _Part:
    return _Part(name, f"%{'' if padded else '-'}{letter}", "[0-9]{1,2}")


def _fraction(digits: int) -> _Part:
    return _Part("fraction", "%6f", "[0-9]{1,9}", digits=digits)


_WORD = "[a-z]{3,9}"
_YEAR, _SHORT_YEAR = _Part("year", "%Y", "[0-9]{4}"), _Part("year", "%y", "[0-9]{2}")
_HALF = _Part("half", "%p", "[ap]m")
_OFFSET = _Part("offset", "%:z", "z|[-+][01][0-9](?::?[0-5][0-9])?")
_SHARED = {"yyyy": _YEAR, "yy": _SHORT_YEAR, "mm": _number("month", "m"), "dd": _number("day", "d")}
_SHARED["ss"] = _number("second", "S")
_SHEET = _SHARED | {
    "mmmm": _Part("month", "%B", _WORD),
    "mmm": _Part("month", "%b", _WORD),
    "m": _number("month", "m", padded=False),
    "dddd": _Part("weekday", "%A", _WORD),
    "ddd": _Part("weekday", "%a", _WORD),
    "d": _number("day", "d", padded=False),
    "hh": _number("hour", "H"),
    "h": _number("hour", "H", padded=False),
    "s": _number("second", "S", padded=False),
    "am/pm": _HALF,
    "z": _OFFSET,
    **{"0" * digits: _fraction(digits) for digits in range(1, 7)},
}
_ORACLE = _SHARED | {
    "month": _SHEET["mmmm"],
    "mon": _SHEET["mmm"],
    "day": _SHEET["dddd"],
    "dy": _SHEET["ddd"],
    "hh24": _SHEET["hh"],
    "hh12": _number("hour", "I"),
    "hh": _number("hour", "I"),
    "mi": _number("minute", "M"),
    "am": _HALF,
    "pm": _HALF,
    "tzh:tzm": _OFFSET,
    "ff": _fraction(6),
    **{f"ff{digits}": _fraction(digits) for digits in range(1, 7)},
}
_SHEET_CODE = r"am/pm|y+|m+|d+|h+|s+|0+"
_ORACLE_CODE = r"month|mon|day|dy|hh24|hh12|mi|[ap]m|tzh:tzm|ff[0-9]?|y+|mm|d+|h+|s+"


@dataclass(frozen=True)
class TimeFormat:
    parts: tuple[_Part, ...]

    def write(self, time: pl.Expr, zone: str) -> pl.Expr:
        time = time.dt.convert_time_zone(zone)
        pieces = []
        for (letters, digits), parts in groupby(self.parts, lambda part: (part.letters, part.digits)):
            piece = time.dt.to_string("".join(part.code for part in parts))
            if letters:
                piece = piece.str.to_uppercase() if letters == "upper" else piece.str.to_lowercase()
            pieces.append(piece.str.head(digits) if digits else piece)
        return pl.concat_str(pieces)

    def read(self, text: pl.Expr, zone: str) -> pl.Expr:
        names = [part.name for part in self.parts if part.name]
        if len(names) > len(set(names)) or not {"year", "month"} <= set(names):
            raise Problem("To read a time, its format needs a year and a month, and each part only once.")
        if "half" not in names and any(part.code == "%I" for part in self.parts):
            raise Problem("To read an hour of the 12-hour clock, the format needs AM too.")

        def number(name: str, default: int = 0) -> pl.Expr:
            return pl.field(name).cast(pl.Int64, strict=False) if name in names else pl.lit(default, pl.Int64)

        year, hour, minute, second = number("year"), number("hour"), number("minute"), number("second")
        if _SHORT_YEAR in self.parts:
            year += pl.when(year < 69).then(2000).otherwise(1900)
        if "half" in names:
            hour = pl.when(hour <= 12).then(hour % 12) + 12 * (pl.field("half").str.to_lowercase() == "pm")
        month = pl.field("month").str.to_lowercase().replace_strict(_MONTHS, default=number("month"))
        first = pl.date(year, pl.when(month.is_between(1, 12)).then(month), 1)
        real = number("day", 1).is_between(1, first.dt.days_in_month()) & (hour < 24) & (minute < 60) & (second < 60)
        micros = (first.cast(pl.Int64) + number("day", 1) - 1) * DAY + hour * HOUR + minute * MINUTE + second * SECOND
        if "fraction" in names:
            micros += pl.field("fraction").str.pad_end(6, "0").str.head(6).cast(pl.Int64)
        if "offset" in names:
            micros -= _offset(pl.field("offset"))
        parts = text.str.strip_chars().str.extract_groups(self._pattern())
        shown = parts.struct.with_fields(pl.when(real).then(micros).alias("micros")).struct.field("micros")
        if "offset" in names:
            return timestamp(shown)
        return timestamp(from_local(timestamp(shown).dt.replace_time_zone(None), zone))

    def _pattern(self) -> str:
        pattern = "".join(f"(?<{part.name}>{part.pattern})" if part.name else part.pattern for part in self.parts)
        if any(
            one.pattern.startswith("[0-9]") and other.pattern.startswith("[0-9]") for one, other in pairwise(self.parts)
        ):
            pattern = pattern.replace("[0-9]{1,2}", "[0-9]{2}")  # else 2026111 could be read in two ways
        return f"(?i)^{pattern}$"


def _offset(text: pl.Expr) -> pl.Expr:
    digits = text.str.slice(1).str.replace(":", "").str.pad_end(4, "0").cast(pl.Int64)
    return (digits // 100 * HOUR + digits % 100 * MINUTE) * pl.when(text.str.starts_with("-")).then(-1).otherwise(1)


def sheet_format(text: str) -> TimeFormat:
    parts = [part for _, part in _parts(text, _SHEET_CODE, _SHEET, "dd/mm/yyyy hh:mm:ss")]
    places = [at for at, part in enumerate(parts) if part.name]
    names = ["", *(parts[at].name for at in places), ""]
    for at, before, after in zip(places, names, names[2:], strict=False):
        if parts[at].code.endswith("m") and parts[at].name and (before == "hour" or after == "second"):
            parts[at] = replace(parts[at], name="minute", code=parts[at].code.upper())
        elif parts[at].name == "hour" and _HALF in parts:
            parts[at] = replace(parts[at], code=parts[at].code.replace("H", "I"))
    return TimeFormat(tuple(parts))


def oracle_format(text: str) -> TimeFormat:
    found = list(_parts(text, _ORACLE_CODE, _ORACLE, "DD/MM/YYYY HH24:MI:SS"))
    codes = [code.casefold() for code, part in found if part.name]
    if any(code.startswith("hh") and following == "mm" for code, following in pairwise(codes)):
        raise Problem("MM is the month here. Write MI for the minutes, as in 'HH24:MI'.")
    if "hh" in codes and not {"am", "pm"} & set(codes):
        raise Problem("HH is the 12-hour clock here. Write HH24, or add AM.")

    def cased(code: str, part: _Part) -> _Part:
        is_word = part.pattern == _WORD or part is _HALF
        return replace(part, letters="upper" if code.isupper() else "lower") if is_word and not code.istitle() else part

    return TimeFormat(tuple(cased(code, part) for code, part in found))


def _parts(text: str, code: str, known: dict[str, _Part], example: str) -> Iterator[tuple[str, _Part]]:
    if not 0 < len(text) <= MAX_FORMAT:
        raise Problem(f"Write a format of at most {MAX_FORMAT} characters, like '{example}'.")
    for found in re.finditer(rf'(?is)"([^"]*)"|\\(.)|({code}|(?!t)[a-z0-9%"\[])|(.)', text):
        if found[3] is None:
            plain = found[1] or found[2] or found[4] or ""
            pattern = "".join(r"\s+" if each == " " else rf"\x{{{ord(each):x}}}" for each in plain)
            if plain:
                yield plain, _Part("", plain.replace("%", "%%"), pattern)
        elif found[3].casefold() in known:
            yield found[3], known[found[3].casefold()]
        else:
            advice = f"Write it like '{example}', with any other words in double quotes."
            raise Problem(f"“{found[3]}” means nothing in this format. {advice}")
