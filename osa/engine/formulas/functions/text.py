"""Functions of text. Positions start at 1 and count characters."""

from functools import partial

import polars as pl

from osa.engine.formulas.registry import Boolean, Integer, Shown, Text, Whole, function

entry = partial(function, "Text")

_ONE = pl.lit(1, pl.Int64)
_ALL = pl.lit(2**31, pl.Int64)


def _count(number: pl.Expr, lowest: int = 0) -> pl.Expr:
    return pl.when(number >= lowest).then(number.clip(upper_bound=_ALL))


def _for_each(text: pl.Expr, *others: pl.Expr) -> pl.Expr:
    """The text, or null where another argument is. Written text is thereby repeated for each event."""
    return pl.when(pl.all_horizontal(other.is_not_null() for other in others)).then(text)


@entry("length len", "length('café')", 4)
def _length(text: Shown) -> Integer:
    """The number of characters."""
    return text.str.len_chars().cast(pl.Int64)


@entry("upper", "upper('café')", "CAFÉ")
def _upper(text: Text) -> Text:
    """The text in capital letters."""
    return text.str.to_uppercase()


@entry("lower", "lower('CAFÉ')", "café")
def _lower(text: Text) -> Text:
    """The text in small letters."""
    return text.str.to_lowercase()


@entry("trim", "trim('  north ')", "north")
def _trim(text: Text) -> Text:
    """The text without spaces at its ends."""
    return text.str.strip_chars()


@entry("substr substring mid", "substr('Route 66', 7, 2)", "66")
def _substr(text: Shown, start: Whole, count: Whole = _ALL) -> Text:
    """The characters from a position on: all of them, or `count`."""
    start, count = _count(start, lowest=1), _count(count)
    return _for_each(text, start, count).str.slice(start - 1, count)


@entry("left", "left('Route 66', 5)", "Route")
def _left(text: Shown, count: Whole = _ONE) -> Text:
    """The first characters."""
    return _substr(text, _ONE, count)


@entry("right", "right('Route 66', 2)", "66")
def _right(text: Shown, count: Whole = _ONE) -> Text:
    """The last characters."""
    return _for_each(text, count).str.tail(_count(count))


@entry("concat concatenate", "concat('Bus ', 8852, null)", "Bus 8852")
def _concat(value: Shown, *others: Shown) -> Text:
    """Joins values as text. Nulls are skipped."""
    return pl.concat_str(value, *others, ignore_nulls=True)


@entry("substitute replace", "substitute('a-b-c', '-', '/')", "a/b/c")
def _substitute(text: Text, old: Text, new: Text) -> Text:
    """The text with every `old` replaced by `new`."""
    text = _for_each(text, old, new)
    return pl.when(old == "").then(text).otherwise(text.str.split(old).list.join(new))


@entry("contains", "contains('SOUTHBOUND', 'SOUTH')", True)
def _contains(text: Shown, part: Shown) -> Boolean:
    """Whether the text has this part in it, in the same letter case."""
    return _for_each(text, part).str.contains(part, literal=True)


@entry("starts_with", "starts_with('N706JB', 'N7')", True)
def _starts_with(text: Shown, start: Shown) -> Boolean:
    """Whether the text starts this way."""
    return _for_each(text, start).str.starts_with(start)


@entry("ends_with", "ends_with('N706JB', 'JB')", True)
def _ends_with(text: Shown, end: Shown) -> Boolean:
    """Whether the text ends this way."""
    return _for_each(text, end).str.ends_with(end)
