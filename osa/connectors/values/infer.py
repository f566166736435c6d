"""Chooses a field's type from its values."""

import polars as pl

from osa.connectors.formats.raw import Column
from osa.connectors.values.convert import NO_VALUE, convert, misfits
from osa.connectors.values.habits import Habits
from osa.connectors.values.numbers import looks_numeric
from osa.connectors.values.times import looks_like_time
from osa.engine.schema import FieldType

_SAMPLE = 1000
# What a spreadsheet or a sensor writes in place of a value. It says nothing of the field's type.
_PLACEHOLDER = r"(?i)^(?:#[a-z/0]+[!?]?|#+|[-–—?.]+|[-+]?(?:nan|inf|infinity)|none)$"
# Digits that a number would not keep: leading zeros, a phone's plus, too many for an integer, an IP address.
_DIGIT_CODE = r"^\s*(?:-?0\d|\+\d{8}|-?\d{20}|-?9[3-9]\d{17}|-?92[2-9]\d{16}|[12]?\d?\d(?:\.[012]?\d?\d){3}\s*$)"
_LETTER_CODE = r"^[\w-]*(?:\d[\w-]*\pL|\pL[\w-]*\d)[\w-]*$"
_MONEY = r"([$€£¥₹])"


def infer_type(column: Column, habits: Habits) -> FieldType | None:
    """None if it holds no value. A few values that do not fit leave the type as it is, to be reported."""
    text = column.text if column.text is not None else pl.Series(dtype=pl.String)
    numbers = column.numbers.count() if column.numbers is not None else 0
    if not text.count():
        return _numeric_type(column, habits) if numbers else None
    if column.native in (FieldType.LIST, FieldType.BOOLEAN):
        return column.native
    step = text.count() // _SAMPLE + 1
    sample = _telling(text.drop_nulls().gather_every(step))

    def mostly(fitting: pl.Series, others: int = 0) -> bool:
        fits, unfit = int(fitting.sum()) * step + others, int((~fitting).sum()) * step
        return fits > 0 and (unfit * 9 <= fits or (unfit == 1 and fits >= 3))

    if mostly(looks_like_time(sample)):
        return FieldType.TIMESTAMP
    if column.native is FieldType.TEXT:
        return FieldType.TEXT
    if mostly(sample.str.to_lowercase().is_in(["true", "false"])) and not numbers:
        return FieldType.BOOLEAN
    if not mostly(looks_numeric(sample), numbers):
        return FieldType.TEXT
    if sample.str.contains(_MONEY).any() and text.str.extract(_MONEY).drop_nulls().n_unique() > 1:
        return FieldType.TEXT  # as numbers they would be added up across currencies
    if digit_codes(column) is not None:
        return FieldType.TEXT
    kind = _numeric_type(column, habits)
    if kind is FieldType.INTEGER and (unfit := misfits(column, convert(column, kind, habits).values)):
        return (
            FieldType.TEXT if unfit[1].str.contains(_LETTER_CODE).sum() > 1 else kind
        )  # one is a slip; more are codes
    return kind


def _telling(text: pl.Series) -> pl.Series:
    text = text.drop_nulls().str.strip_chars()
    return text.filter(~text.str.to_lowercase().is_in(NO_VALUE) & ~text.str.contains(_PLACEHOLDER))


def shows_no_type(column: Column) -> bool:
    """Whether it holds only what stands in for a missing value."""
    return not any(len(_telling(part)) if part is column.text else part.count() for part in column.parts)


def digit_codes(column: Column) -> pl.Series | None:
    """Marks the values that would have made the field text, had they been there when its type was inferred."""
    if column.text is None or column.native is FieldType.NUMBER:
        return None
    codes = column.text.str.contains(_DIGIT_CODE).fill_null(False)
    return codes if codes.any() else None


def _numeric_type(column: Column, habits: Habits) -> FieldType:
    if column.native is FieldType.NUMBER or (column.text is not None and column.text.str.contains(r"\.0\s*$").any()):
        return FieldType.NUMBER
    return FieldType.NUMBER if has_fractions(column, habits) else FieldType.INTEGER


def has_fractions(column: Column, habits: Habits, integers: pl.Series | None = None) -> bool:
    """Whether it holds numbers that are not integers. `integers` are those that are, if they have been read."""
    if integers is None:
        integers = convert(column, FieldType.INTEGER, habits).values
    return integers.has_nulls() and convert(column, FieldType.NUMBER, habits).values.count() > integers.count()
