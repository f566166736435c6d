"""Reads timestamps: ISO 8601, the usual spellings of a date, and Unix time."""

from concurrent.futures import ThreadPoolExecutor

import polars as pl

from osa.connectors.formats.iso import parsed_by_arrow
from osa.connectors.spelling import TimeUnit
from osa.connectors.values.habits import Habits, Question, Typed
from osa.engine.durations import MINUTE
from osa.engine.formulas.values import from_local
from osa.engine.schema import FieldType

_TIME = FieldType.TIMESTAMP.dtype
_EARLIEST, _LATEST = -62_135_510_400_000_000, 253_402_128_000_000_000  # the years 1 to 9999, in any zone
_MICROS = {"s": 1_000_000, "ms": 1000, "us": 1}
_PIECE = 1 << 15  # rows; one that is not plain ISO sends only its own piece the slower way

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:size]: number for number, name in enumerate(_MONTH_NAMES.split(), 1) for size in (3, 4, 9)}
_SPELLED = (
    r"(?ix) ^ (?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+)?"
    r"(?: (?<y1>\d{4}) [-/.年] (?<m1>\d\d?|[a-z]{3,9}) [-/.月] (?<d1>\d\d?) 日?"
    r"  | (?<y2>\d{4}) (?<m2>\d\d) (?<d2>\d\d)"
    r"  | (?<a>\d\d?) (?<mark>[-/.]) (?<b>\d\d?) [-/.] (?<y3>\d{4}|\d\d)"
    r"  | (?<d4>\d\d?) (?:st|nd|rd|th)? [-/.\s]* (?<m4>[a-z]{3,9}) [-/.,\s]* (?<y4>\d{4}|\d\d)"
    r"  | (?<m5>[a-z]{3,9}) [-/.\s]+ (?<d5>\d\d?) (?:st|nd|rd|th)? [-/,\s]+ (?<y5>\d{4}) )"
    r"(?: (?:[t_:]|,?\s+(?:at\s+)?)"
    r"    (?: (?<h1>\d\d?) (?:[:.] (?<n1>\d\d) (?:[:.] (?<s1>\d\d))?)? | (?<h2>\d\d)(?<n2>\d\d)(?<s2>\d\d)? )"
    r"    (?:[.,] (?<f>\d+))? \s* (?:(?<half>[ap])\.?m\.?)? )?"
    r"\s* (?<utc>z|utc|gmt)? (?: (?<sign>[-+]) (?<oh>[01]?\d) (?: :? (?<om>[0-5]\d))? )? $"
)
_ASK = (
    "could have the day or the month first. "
    "Choose the order of day and month (in a bundle, set the source's “day_first” to true or false)."
)


def looks_like_time(text: pl.Series) -> pl.Series:
    """Numbers and codes do not count, even where they could be read as a time."""
    text = text.str.strip_chars()
    code = r"(?i)^[\d.]{0,7}$|^\d\d?\.\d\d?\.\d\d$|^\d{8}[^t]*$|^\d+[a-z]+\d+$"
    named = ~text.str.contains(r"(?i)[a-z]{3}") | text.str.contains("(?i)utc|gmt|" + "|".join(_MONTHS))
    return text.str.contains(_SPELLED) & named & ~(text.str.contains(code) & ~text.str.contains(r"(?i)^\d{8}t"))


def read_times(text: pl.Series, habits: Habits) -> Typed:
    """Reads the dates among the values. Numbers are left null."""
    if len(text) > _PIECE:
        pieces = [text.slice(start, _PIECE) for start in range(0, len(text), _PIECE)]
        with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
            values = pl.concat(pool.map(lambda piece: _iso_in_bulk(piece, habits.time_zone), pieces))
    else:
        values = _iso(text, habits.time_zone)
    if values.null_count() == text.null_count():
        return Typed(values)
    rows = (values.is_null() & text.is_not_null() & text.cast(pl.Float64, strict=False).is_null()).arg_true()
    if rows.is_empty():
        return Typed(values)
    spelled, unsure = _spelled(text.gather(rows).str.strip_chars(), habits)
    question = Question(rows.filter(unsure), "day_first", _ASK) if unsure.any() else None
    return Typed(values.scatter(rows, spelled), question)


def _iso_in_bulk(text: pl.Series, zone: str) -> pl.Series:
    array = text.to_arrow(compat_level=pl.CompatLevel.oldest())
    if (stated := parsed_by_arrow(array, "UTC")) is not None:
        return stated
    local = parsed_by_arrow(array, None)
    return _iso(text, zone) if local is None else _localized(local, zone)


def _iso(text: pl.Series, zone: str) -> pl.Series:
    values = _parsed(text, "%+")
    for layout in ("%Y-%m-%d %H:%M:%S%.f", "%Y-%m-%dT%H:%M:%S%.f"):
        if values.null_count() > text.null_count():
            rows = (values.is_null() & text.is_not_null()).arg_true()
            values = values.scatter(rows, _localized(_parsed(text.gather(rows), layout), zone))
    # Polars takes any number of digits for a year, and so would read 31-01-26 as the year 31.
    early = values.to_physical().min()
    return values if not isinstance(early, int) or early > 0 else values.set(~text.str.contains(r"^\d{4}-"), None)


def _parsed(text: pl.Series, layout: str) -> pl.Series:
    return text.str.to_datetime(layout, time_unit="us", strict=False, cache=False)


def _localized(local: pl.Series, zone: str) -> pl.Series:
    return local.cast(_TIME) if zone == "UTC" else local.to_frame().select(from_local(pl.first(), zone)).to_series()


def _order_votes(text: pl.Series) -> tuple[int, int]:
    low, high, year = r"(?:0?[1-9]|1[0-2])", r"(?:1[3-9]|2\d|3[01])", r"[-/.](?:\d{4}|\d\d)\b"
    day_first, month_first = (rf"^(?:\pL+\W+)?{one}[-/.]{other}{year}" for one, other in ((high, low), (low, high)))
    return int(text.str.contains(day_first).sum()), int(text.str.contains(month_first).sum())


def _spelled(text: pl.Series, habits: Habits) -> tuple[pl.Series, pl.Series]:
    """The times, and which of them could not be read for want of knowing whether the day comes first."""
    day_first = habits.spelling.day_first
    if day_first is None:
        day_first = habits.settle(_order_votes, text)

    def part(*names: str) -> pl.Expr:
        return pl.coalesce(names).cast(pl.Int64, strict=False)

    def padded(value: pl.Expr, size: int = 2) -> pl.Expr:
        return value.cast(pl.String).str.zfill(size)

    # No country writes the month first with points between.
    unsure = (pl.lit(day_first is None) & (pl.col("mark") != ".") & (part("a") != part("b"))).fill_null(False)
    day, month = ("b", "a") if day_first is False else ("a", "b")
    month_text = pl.coalesce("m1", "m2", month, "m4", "m5").str.to_lowercase()
    month_number = month_text.replace_strict(_MONTHS, default=month_text.cast(pl.Int64, strict=False))
    year = part("y1", "y2", "y3", "y4", "y5")
    short = pl.coalesce("y3", "y4").str.len_bytes() == 2
    year = pl.when(short).then(year + pl.when(year < 69).then(2000).otherwise(1900)).otherwise(year)
    hour = part("h1", "h2").fill_null(0)
    afternoon = pl.col("half").str.to_lowercase() == "p"
    hour = pl.when(afternoon.is_null()).then(hour).when(hour <= 12).then(hour % 12 + 12 * afternoon.cast(pl.Int64))
    minute, second = (part(*names).fill_null(0) for names in (("n1", "n2"), ("s1", "s2")))
    fraction = pl.col("f").fill_null("").str.slice(0, 6).str.pad_end(6, "0")
    pieces = (padded(year, 4), *map(padded, (month_number, part("d1", "d2", day, "d4", "d5"), hour, minute, second)))
    offset = (part("oh") * 60 + part("om").fill_null(0)) * pl.when(pl.col("sign") == "-").then(-1).otherwise(1)
    has_clock = pl.coalesce("h1", "h2").is_not_null()
    whole = (pl.col("f").is_null() | pl.coalesce("s1", "s2").is_not_null()) & (has_clock | pl.col("sign").is_null())
    parts = (
        text.to_frame("text")
        .lazy()
        .select(pl.col("text").str.extract_groups(_SPELLED).struct.unnest())
        .select(
            iso=pl.when(whole & ~unsure).then(pl.format("{}-{}-{} {}:{}:{}.{}", *pieces, fraction)),
            offset=offset.fill_null(pl.when(pl.col("utc").is_not_null()).then(0)),
            unsure=unsure,
        )
        .collect()
    )
    local = _parsed(parts["iso"], "%Y-%m-%d %H:%M:%S%.f")
    stated = (local.to_physical() - parts["offset"] * MINUTE).cast(_TIME)
    return stated.fill_null(_localized(local, habits.time_zone)), parts["unsure"]


def unit_of(numbers: pl.Series) -> TimeUnit | None:
    """Any time from 1973 to the year 5000 has its own size in each unit. None stands for nanoseconds."""
    size = numbers.head(10_000).cast(pl.Float64).abs().median() if numbers.head(10_000).count() else numbers.max()
    size = size if isinstance(size, int | float) else 0
    return "s" if size < 1e11 else "ms" if size < 1e14 else "us" if size < 1e17 else None


def from_unix(numbers: pl.Series, unit: TimeUnit | None) -> pl.Series:
    unit = unit or unit_of(numbers)
    if unit is None:
        return (numbers // 1000).cast(pl.Int64, strict=False).cast(_TIME)
    scale = _MICROS[unit]
    numbers = _within(numbers, _EARLIEST // scale, _LATEST // scale)
    micros = numbers * scale if numbers.dtype == pl.Int64 else (numbers * scale).round().cast(pl.Int64, strict=False)
    return micros.cast(_TIME)


def in_range(times: pl.Series) -> pl.Series:
    return _within(times.to_physical(), _EARLIEST, _LATEST).cast(_TIME)


def _within(numbers: pl.Series, low: int, high: int) -> pl.Series:
    least, most = numbers.min(), numbers.max()
    if not isinstance(least, int | float) or not isinstance(most, int | float) or low <= least <= most <= high:
        return numbers
    return numbers.set(~numbers.is_between(low, high), None)
