"""Reads numbers as people write them: 1234.5, 1,234.5, 1.234,5, 1 234,5, (12) and 12-."""

import polars as pl

from osa.connectors.formats.raw import EXACT
from osa.connectors.values.habits import Habits, Question, Typed

_SPACE = r"[ \u00a0\u202f\u2009'’]"
_CURRENCY = r"^([-+(−]?)[$€£¥₹]\s*|\s*[$€£¥₹]$"
_FULL_WIDTH = {chr(0xFF10 + digit): str(digit) for digit in range(10)} | {"−": "-", "－": "-", "．": "."}
_ASK = (
    "could have a thousands separator or a decimal mark. "
    "Choose the decimal mark (in a bundle, set the source's “decimal_comma” to true or false)."
)


def _pattern(decimal: str, thousands: str) -> str:
    groups = rf"[1-9][0-9]{{0,2}}(?:(?:{thousands}|{_SPACE})[0-9]{{3}})+"
    indian = r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if thousands == "," else ""
    whole = f"(?:[0-9]+|{groups}{indian})"
    return rf"^[-+]?(?:{whole}(?:{decimal}[0-9]*)?|{decimal}[0-9]+)(?:[eE][-+]?[0-9]+)?$"


_WITH_POINT, _WITH_COMMA = _pattern(r"\.", ","), _pattern(",", r"\.")


def _tidied(text: pl.Series) -> pl.Series:
    text = text.str.strip_chars().str.replace_many(_FULL_WIDTH).str.replace(_CURRENCY, "${1}")
    return text.str.replace(r"^\(([^-+].*)\)$|^([^-+].*)-$", "-${1}${2}")


def looks_numeric(text: pl.Series) -> pl.Series:
    return _tidied(text).str.contains(f"{_WITH_POINT}|{_WITH_COMMA}")


def _votes(text: pl.Series) -> tuple[int, int]:
    comma, point = text.str.contains(_WITH_COMMA), text.str.contains(_WITH_POINT)
    return int((comma & ~point).sum()), int((point & ~comma).sum())


def _plain(text: pl.Series, habits: Habits) -> Typed:
    """The values as a program would write them, or null."""
    text = _tidied(text)
    comma, question = habits.spelling.decimal_comma, None
    if comma is None:
        comma = habits.settle(_votes, text)
    if comma is None:
        # Only where semicolons part the columns is there a reason to doubt that 1.234 has a decimal point.
        unsure = text.str.contains("[.,]" if habits.separator == ";" else ",") & looks_numeric(text)
        if unsure.any():
            question, text = Question(unsure.arg_true(), "decimal_comma", _ASK), text.set(unsure, None)
    text = text.set(~text.str.contains(_WITH_COMMA if comma else _WITH_POINT), None)
    text = text.str.replace_all(rf"{_SPACE}|[{'.' if comma else ','}]", "")
    return Typed(text.str.replace(",", ".", literal=True) if comma else text, question)


def _cast(text: pl.Series, dtype: type[pl.DataType]) -> pl.Series:
    values = text.cast(dtype, strict=False)
    if dtype is pl.Float64 or values.null_count() == text.null_count():
        return values
    return values.fill_null(whole(text.cast(pl.Float64, strict=False)))


def read_numbers(text: pl.Series, habits: Habits, dtype: type[pl.DataType] = pl.Float64) -> Typed:
    """As Float64, which may be infinite or NaN, or as Int64."""
    comma = habits.spelling.decimal_comma
    doubt_points = comma or (comma is None and habits.separator == ";")
    if not (doubt_points and text.str.contains(".", literal=True).any()):
        values = _cast(text, dtype)
        if values.null_count() == text.null_count():
            return Typed(values)
        rows = (values.is_null() & text.is_not_null()).arg_true()
        rest = text.gather(rows)
        if not rest.str.contains("[0-9０-９]").any():
            return Typed(values)
        if not rest.str.contains(r",|\..*\.").any():
            return Typed(values.scatter(rows, _cast(_plain(rest, habits).values, dtype)))
    plain = _plain(text, habits)
    return Typed(_cast(plain.values, dtype), plain.question)


def finite(values: pl.Series) -> pl.Series:
    total = values.sum()
    return values if total - total == 0 else values.set(~values.is_finite(), None)  # type: ignore[operator]


def whole(values: pl.Series) -> pl.Series:
    """As Int64: null where there is a fraction, or where a double may have lost digits."""
    if values.dtype == pl.Int64:
        return values
    integers = values.cast(pl.Int64, strict=False)
    wrong = (integers != values) | (values.abs() >= EXACT)
    return integers.set(wrong, None) if wrong.any() else integers
