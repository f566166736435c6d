"""Functions that look for plain text within text, and replace it."""

import polars as pl

from osa.engine.formulas.functions.text import ONE, count_of, entry, left, length, substr
from osa.engine.formulas.registry import Boolean, Integer, Shown, Text, Whole, also
from osa.engine.formulas.values import joined, known, once, room, size

_NOTHING = pl.lit("")
_LONGEST_SOUGHT = 255  # characters, as in a spreadsheet
_WILDCARDS = {r"\~\*": r"\*", r"\~\?": r"\?", r"\~\~": "~", r"\*": ".*?", r"\?": "."}  # as they are once escaped


def _pieces(text: pl.Expr, separator: pl.Expr) -> pl.Expr:
    return once(pl.when(separator != "").then(text).str.split(separator))


def _nth(text: pl.Expr, part: pl.Expr, occurrence: pl.Expr) -> pl.Expr:
    """How many pieces lie before that occurrence of a part, if there is one. A negative one counts from the end."""
    pieces = once(pl.when(part != "").then(text).str.count_matches(part, literal=True).cast(pl.Int64) + 1)
    before = pl.when(occurrence < 0).then(pieces + occurrence).otherwise(occurrence)
    return once(pl.when(before.is_between(1, pieces - 1)).then(before))


@entry("contains", "contains('SOUTHBOUND', 'SOUTH')", True)
def _contains(text: Shown, part: Shown) -> Boolean:
    """Whether the text has this part in it, in the same letter case."""
    return known(text, part).str.contains(part, literal=True)


@entry("starts_with", "starts_with('N706JB', 'N7')", True)
def _starts_with(text: Shown, start: Shown) -> Boolean:
    """Whether the text starts this way."""
    return known(text, start).str.starts_with(start)


@entry("ends_with", "ends_with('N706JB', 'JB')", True)
def _ends_with(text: Shown, end: Shown) -> Boolean:
    """Whether the text ends this way."""
    return known(text, end).str.ends_with(end)


@entry("exact", "exact('Oslo', 'OSLO')", False)
def _exact(text: Shown, other: Shown) -> Boolean:
    """Whether two values are the same text, letter case included."""
    return text == other


def _rest(text: pl.Expr, start: pl.Expr) -> pl.Expr:
    return substr(text, pl.when(start.is_between(1, length(text) + 1)).then(start))


@entry("find", "find('-', 'AB-12-C')", 3)
def _find(part: Shown, text: Shown, start: Whole = ONE) -> Integer:
    """The position of a part in the text, in the same letter case, or null if it is not there."""
    rest = _rest(text, start)
    before = pl.when(part == "").then(known(_NOTHING, rest)).otherwise(_before(rest, part))
    return length(before) + start


@entry("search", "search('b?', 'AB-12-C')", 2)
def _search(part: Shown, text: Shown, start: Whole = ONE) -> Integer:
    """Like `find`, in any letter case. In the part, `?` is any character and `*` any text, unless `~` is before it."""
    part = pl.when(length(part) <= _LONGEST_SOUGHT).then(part)
    wanted = part.fill_null("").str.escape_regex().str.replace_many(_WILDCARDS, leftmost=True)
    return length(known(_rest(text, start), part).str.extract(r"(?is)\A(.*?)" + wanted)) + start


@entry("instr", "instr('AB-12-C', '-', 4)", 6)
def _instr(text: Shown, part: Shown, start: Whole = ONE) -> Integer:
    """The position of a part in the text, or 0 if it is not there. The text comes first, as in SQL."""
    return known(_find(part, text, start).fill_null(0), text, part, count_of(start, lowest=1))


@entry("text_before textbefore", "text_before('ada@example.org', '@')", "ada")
def _before(text: Shown, part: Text, occurrence: Whole = ONE) -> Text:
    """The text before a part, or null if it is not there. Occurrence -1 is its last."""
    count = _nth(text, part, occurrence)
    return _pieces(known(text, count), part).list.head(count.fill_null(0)).list.join(part)


@entry("text_after textafter", "text_after('a/b/c.csv', '/', -1)", "c.csv")
def _after(text: Shown, part: Text, occurrence: Whole = ONE) -> Text:
    """The text after a part, or null if it is not there. Occurrence -1 is its last."""
    count = _nth(text, part, occurrence)
    return _pieces(known(text, count), part).list.slice(count.fill_null(0)).list.join(part)


@entry("split_part", "split_part('AB-12-C', '-', 2)", "12")
def _split_part(text: Shown, separator: Text, position: Whole) -> Text:
    """One of the pieces between separators, or null if there are too few. Position -1 is the last."""
    return at_position(_pieces(known(text, position), separator), position)


def at_position(values: pl.Expr, position: pl.Expr) -> pl.Expr:
    """The element of a Polars list at a position from 1, or from -1 backwards."""
    index = pl.when(position > 0).then(position - 1).when(position < 0).then(position)
    return values.list.get(index.clip(-(2**31), 2**31), null_on_oob=True)


@entry("substitute", "substitute('a-b-c', '-', '/')", "a/b/c")
def _substitute(text: Shown, old: Text, new: Text) -> Text:
    """The text with every `old` replaced by `new`, or only that occurrence of it."""
    pieces = _pieces(known(text, new), old)
    grown = size(text) + (pieces.list.len().cast(pl.Int64) - 1) * (size(new) - size(old))
    replaced = pl.when(grown <= room(text, new)).then(pieces).list.join(new)
    return pl.when(old == "").then(known(text, new)).otherwise(replaced)


@also("substitute")
def _substitute_one(text: Shown, old: Text, new: Text, occurrence: Whole) -> Text:
    replaced = joined(_before(text, old, occurrence), new, _after(text, old, occurrence))
    result = pl.when(_nth(text, old, occurrence).is_null()).then(text).otherwise(replaced)
    return known(result, old, new, count_of(occurrence, lowest=1))


@entry("replace", "replace('2025-01', 1, 4, '2026')", "2026-01")
def _replace(text: Shown, start: Whole, count: Whole, new: Shown) -> Text:
    """Replaces `count` characters from a position on. As `replace(text, old, new)`, it is `substitute`."""
    start = count_of(start, lowest=1)
    return joined(left(text, start - 1), new, substr(text, start + count_of(count)))


@also("replace")
def _replace_text(text: Shown, old: Text, new: Text = _NOTHING) -> Text:
    return _substitute(text, old, new)
