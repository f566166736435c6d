"""Functions that cut, join and tidy text. Positions start at 1 and count characters."""

from collections.abc import Callable
from functools import partial

import polars as pl

from osa.engine.formulas.registry import Boolean, Integer, Shown, Text, Whole, WrittenText, also, function
from osa.engine.formulas.values import joined, known, once

entry = partial(function, "Text")

MAX_PADDING = 1000

ONE = pl.lit(1, pl.Int64)
_ALL = pl.lit(2**31, pl.Int64)
_SPACE = pl.lit(" ")


def count_of(number: pl.Expr, lowest: int = 0) -> pl.Expr:
    number = once(number)
    return once(pl.when(number >= lowest).then(number.clip(upper_bound=_ALL)))


@entry("length len", "length('café')", 4)
def length(text: Shown) -> Integer:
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


@entry("proper initcap", "proper('NORTH lamar')", "North Lamar")
def _proper(text: Text) -> Text:
    """The text with a capital at the start of each word."""
    return text.str.to_titlecase()


@entry("trim", "trim('  North   Lamar ')", "North Lamar")
def _trim(text: Text) -> Text:
    """The text without spaces at its ends, and with single spaces between its words."""
    return text.str.strip_chars().str.replace_all("  +", " ")


def _stripping(names: str, strip: Callable[[pl.Expr, pl.Expr | None], pl.Expr], where: str, gives: str) -> None:
    name = names.split()[0]
    help = f"The text without spaces, or without any of the given characters, at {where}."

    @entry(names, f"{name}('00120', '0')", gives, help)
    def spaces(text: Text) -> Text:
        return strip(text, None)

    @also(name)
    def others(text: Shown, characters: Text) -> Text:
        return strip(known(text, characters), characters.fill_null(""))


_stripping("strip btrim", lambda text, unwanted: text.str.strip_chars(unwanted), "its ends", "12")
_stripping("ltrim", lambda text, unwanted: text.str.strip_chars_start(unwanted), "its start", "120")
_stripping("rtrim", lambda text, unwanted: text.str.strip_chars_end(unwanted), "its end", "0012")


@entry("clean", "clean('a' || char(9) || 'b')", "ab")
def _clean(text: Text) -> Text:
    """The text without tabs, line breaks and other control characters."""
    return text.str.replace_all(r"\p{Cc}", "")


@entry("substr substring mid", "substr('Route 66', 7, 2)", "66")
def substr(text: Shown, start: Whole, count: Whole = _ALL) -> Text:
    """The characters from a position on: all of them, or `count`. A negative position counts from the end."""
    start = count_of(pl.when(start < 0).then(length(text) + start + 1).otherwise(start), lowest=1)
    count = count_of(count)
    return once(known(text, start, count).str.slice(start - 1, count))


@entry("left", "left('Route 66', 5)", "Route")
def left(text: Shown, count: Whole = ONE) -> Text:
    """The first characters."""
    count = count_of(count)
    return once(known(text, count).str.head(count))


@entry("right", "right('Route 66', 2)", "66")
def _right(text: Shown, count: Whole = ONE) -> Text:
    """The last characters."""
    return known(text, count).str.tail(count_of(count))


@entry("concat concatenate", "concat('Bus ', 8852, null)", "Bus 8852")
def _concat(value: Shown, *others: Shown) -> Text:
    """Joins values as text. Nulls are skipped."""
    return joined(*(each.fill_null("") for each in (value, *others)))


@entry("textjoin", "textjoin(', ', true, 'Oslo', null, 'Norway')", "Oslo, Norway")
def _textjoin(separator: Text, skip_empty: Boolean, value: Shown, *others: Shown) -> Text:
    """Joins values with a separator between them, with or without the empty ones."""
    texts = [each.fill_null("") for each in (value, *others)]
    parts = [pl.when(skip_empty & (each == "")).then(pl.lit("")).otherwise(separator + each) for each in texts]
    return known(joined(*parts), skip_empty, separator).str.strip_prefix(separator)


@entry("repeat rept", "repeat('ab', 3)", "ababab")
def _repeat(text: Shown, times: Whole) -> Text:
    """The text several times over, up to 1,000 characters."""
    times = count_of(times)
    times = pl.when(text == "").then(times.clip(upper_bound=1)).when(length(text) * times <= MAX_PADDING).then(times)
    return _repeated(text, times)


def _repeated(text: pl.Expr, times: pl.Expr) -> pl.Expr:
    return known(text, times).repeat_by(times).list.join("")


def _padding(text: pl.Expr, width: pl.Expr, fill: pl.Expr) -> pl.Expr:
    lacking = once(pl.when(width.is_between(0, MAX_PADDING)).then((width - length(text)).clip(lower_bound=0)))
    fill = left(fill, lacking + 1)
    return left(_repeated(fill, lacking // length(fill) + 1), lacking)


@entry("lpad", "lpad(42, 5, '0')", "00042")
def _lpad(text: Shown, width: Whole, fill: Shown = _SPACE) -> Text:
    """The text filled up on its left to a width of at most 1,000. Longer text is cut to that width."""
    return _padding(text, width, fill) + left(text, width)


@entry("rpad", "rpad('ab', 5, '.')", "ab...")
def _rpad(text: Shown, width: Whole, fill: Shown = _SPACE) -> Text:
    """The text filled up on its right to a width of at most 1,000. Longer text is cut to that width."""
    return left(text, width) + _padding(text, width, fill)


@entry("reverse", "reverse('stop')", "pots")
def _reverse(text: Shown) -> Text:
    """The text backwards."""
    return text.str.reverse()


@entry("translate", "translate('Malmö-Växjö', 'äö-', 'ao')", "MalmoVaxjo")
def _translate(text: Text, old: WrittenText, new: WrittenText) -> Text:
    """Swaps each character of `old` for the one at its place in `new`, or removes it if there is none."""
    swaps = {character: new[at : at + 1] for at, character in reversed(list(enumerate(old)))}
    return text.str.replace_many(swaps) if swaps else text


@entry("char chr unichar", "char(8364)", "€")
def _char(code: Whole) -> Text:
    """The character with a Unicode number."""
    return pl.when(code.is_between(1, 0x10FFFF) & ~code.is_between(0xD800, 0xDFFF)).then(code).str.from_code_point()


@entry("code unicode ascii", "code('€')", 8364)
def _code(text: Text) -> Integer:
    """The Unicode number of the first character."""
    utf8 = once(text.str.head(1).str.encode("hex").str.to_integer(base=16, strict=False))
    lead_bits = pl.when(utf8 < 2**8).then(0x7F).when(utf8 < 2**16).then(0x1F3F).when(utf8 < 2**24).then(0x0F3F3F)
    bits = once(utf8 & lead_bits.otherwise(0x073F3F3F).cast(pl.Int64))
    return pl.sum_horizontal((bits // 256**at % 256 * 64**at for at in range(4)), ignore_nulls=False)
