"""Reads a large JSON Lines file at speed. DuckDB decodes it, and only the lines in doubt are parsed again one by one.

DuckDB forgives what must not be forgiven: it matches keys in one letter case, reads `true` as 1, rounds a fraction into
an integer and gives null for whatever it cannot read. So numbers are taken as doubles, and a row is trusted only if
none of that can have happened to it.
"""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import reduce
from operator import add, or_
from pathlib import Path
from typing import Any

import duckdb
import polars as pl

from osa.connectors.formats.iso import parsed_by_arrow
from osa.connectors.formats.json import parse_lines
from osa.connectors.formats.raw import EXACT, Column, Raw, Wanted, nulls
from osa.connectors.formats.records import KeyPath, Record, column_of, columns_of, field_name, leaves
from osa.connectors.formats.text import Bytes, Lines
from osa.connectors.limits import MAX_LINE
from osa.engine.schema import FieldType

_SAMPLE_PLACES = 20
_SAMPLE_BYTES = 8192  # at each place
_BATCH = 131_072
_PARSED_AT_ONCE = 250_000
_NOT_NULL = r"[^n\s]"


@dataclass(frozen=True)
class _Key:
    path: KeyPath
    native: FieldType | None
    numeric: bool


def read_in_bulk(path: Path, data: Bytes, wanted: Wanted) -> Raw | None:
    """None where the file is not one for this reader. `data` is what the file holds."""
    keys = _keys(_sample(data), wanted)
    if not keys:
        return None
    with ThreadPoolExecutor(1) as pool:
        finding = pool.submit(Lines, data)
        try:
            columns = _decode(path, keys, wanted)
        except (duckdb.Error, OSError):  # Arrow passes DuckDB's errors on as OSError
            return None
        lines = finding.result()
    count = len(next(iter(columns.values())).parts[0])
    indexes = pl.int_range(len(lines), eager=True, dtype=pl.UInt32)
    if len(indexes) != count:  # DuckDB gives a row for each line that is not blank
        indexes = indexes.filter(~indexes.is_in(lines.blank()))
    if len(indexes) != count or lines.longest() > MAX_LINE:
        return None
    return _corrected(columns, _doubtful(columns, keys, wanted, lines, indexes), wanted, lines, indexes)


def _sample(data: Bytes) -> list[Record]:
    lines: list[bytes] = []
    for place in range(_SAMPLE_PLACES):
        start = data.rfind(b"\n", 0, len(data) * place // _SAMPLE_PLACES) + 1
        lines += data[start : data.find(b"\n", start + _SAMPLE_BYTES) + 1 or len(data)].splitlines()
    return parse_lines(enumerate(lines))[0]


def _keys(sample: list[Record], wanted: Wanted) -> dict[str, _Key]:
    """How the sample spells each wanted field, and whether it is safe to take as a double."""
    keys: dict[str, _Key] = {}
    folded: set[str] = set()
    for path, values in leaves(sample, wanted):
        name = field_name(path)
        if name.casefold() not in folded:
            folded.add(name.casefold())
            column = column_of(values, wanted.type_of(name))
            numeric = column.numbers is not None and not (column.numbers.cast(pl.Float64).abs() >= EXACT).any()
            keys[name] = _Key(path, column.native, numeric)
    return keys


def _decode(path: Path, keys: dict[str, _Key], wanted: Wanted) -> dict[str, Column]:
    def quoted(key: str) -> str:
        return '"' + key.replace('"', '""') + '"'

    def types(keys: list[_Key], depth: int) -> dict[str, str]:
        by_step: dict[str, list[_Key]] = {}
        for key in keys:
            by_step.setdefault(key.path[depth], []).append(key)
        return {step: type_of(below, depth + 1) for step, below in by_step.items()}

    def type_of(keys: list[_Key], depth: int) -> str:
        if any(len(key.path) == depth for key in keys):
            if len(keys) > 1:
                raise duckdb.InvalidInputException("a key holds values in some lines and objects in others")
            return "DOUBLE" if keys[0].numeric else "VARCHAR"
        return f"STRUCT({', '.join(f'{quoted(step)} {kind}' for step, kind in types(keys, depth).items())})"

    fields = ", ".join(f"line.{'.'.join(map(quoted, key.path))} AS c{index}" for index, key in enumerate(keys.values()))
    settings: dict[str, Any] = {"autoinstall_known_extensions": False, "temp_directory": ""}
    with duckdb.connect(config=settings) as database:
        database.execute("SET enable_progress_bar = false")
        lines = database.read_json(
            str(path.resolve()),
            columns=types(list(keys.values()), 0),
            format="newline_delimited",
            records="true",
            compression="none",
            ignore_errors=True,
            hive_partitioning=False,
        )
        pieces: dict[str, list[pl.Series]] = {name: [] for name in keys}
        timed = {name for name, key in keys.items() if wanted.type_of(name) is FieldType.TIMESTAMP and not key.numeric}
        for batch in lines.set_alias("line").project(fields).to_arrow_reader(_BATCH):
            for name, array in zip(keys, batch.columns, strict=True):
                times = parsed_by_arrow(array, "UTC") if name in timed else None
                pieces[name].append(pl.Series(array) if times is None else times)
    return {name: _joined(pieces[name], key.native) for name, key in keys.items()}


def _joined(pieces: list[pl.Series], native: FieldType | None) -> Column:
    def part(kind: FieldType) -> pl.Series | None:
        if all(piece.dtype != kind.dtype for piece in pieces):
            return None
        return pl.concat(piece if piece.dtype == kind.dtype else nulls(kind, len(piece)) for piece in pieces)

    return Column(part(FieldType.TEXT), part(FieldType.NUMBER), native, part(FieldType.TIMESTAMP))


def _doubtful(
    columns: dict[str, Column], keys: dict[str, _Key], wanted: Wanted, lines: Lines, indexes: pl.Series
) -> pl.Series:
    """The rows whose lines may say more, or something else, than was decoded."""
    filled = {name: reduce(or_, (part.is_not_null() for part in column.parts)) for name, column in columns.items()}
    read = reduce(or_, filled.values())
    doubts = [(~read).arg_true()]

    def doubt(unsure: pl.Series, pattern: str) -> None:
        if unsure.any():
            rows = (unsure & read).arg_true()
            doubts.append(rows.filter(lines.series(indexes.gather(rows)).str.contains(pattern)))

    for name, column in columns.items():
        doubt(~filled[name], _given(name, _NOT_NULL))
        if (numbers := column.numbers) is not None:
            doubt((numbers == 0) | (numbers == 1), _given(name, "[tf]"))
            if (wanted.type_of(name) or column.native) is not FieldType.NUMBER:
                doubts.append(((numbers >= EXACT) | (numbers <= -EXACT)).arg_true())
    if wanted.names is None:
        doubts.append(_with_more_keys({keys[name].path: filled[name] for name in keys}, read, lines, indexes))
    elif unseen := wanted.names - {name.casefold() for name in keys}:
        doubt(read, "|".join(_given(name, _NOT_NULL) for name in unseen))
    return pl.concat(doubts).unique().sort()


def _given(name: str, value: str) -> str:
    """A pattern for any line that could give this field a value that starts as `value` does."""
    last = name.rsplit(".", 1)[-1]
    escaped = "" if re.fullmatch(r"[A-Za-z0-9_ -]*", last) else r'|\\[^:]*"\s*:'
    return rf'[".]\s*(?i:{pl.escape_regex(last)})\s*"\s*:\s*{value}{escaped}'


def _with_more_keys(filled: dict[KeyPath, pl.Series], read: pl.Series, lines: Lines, indexes: pl.Series) -> pl.Series:
    """The rows whose lines have keys, other than null ones, that no decoded value accounts for."""
    present: dict[KeyPath, pl.Series] = {}
    for path, mask in filled.items():
        for above in (path[: depth + 1] for depth in range(len(path))):
            present[above] = present[above] | mask if above in present else mask
    known = reduce(add, (mask.cast(pl.Int16) for mask in present.values()))
    rows = read.arg_true()
    table = pl.LazyFrame({"row": rows, "known": known.filter(read), "line": lines.series(indexes.gather(rows))})
    given, empty = (pl.col("line").str.count_matches(pattern) for pattern in (r'"\s*:', r'"\s*:\s*null'))
    more = table.with_columns(extra=given.cast(pl.Int64) - pl.col("known")).filter(pl.col("extra") > 0)
    return more.collect(engine="streaming").filter(pl.col("extra") > empty)["row"]


def _corrected(
    columns: dict[str, Column], doubtful: pl.Series, wanted: Wanted, lines: Lines, indexes: pl.Series
) -> Raw:
    """Puts what the doubtful lines really hold in place of what was decoded, and drops those that are unreadable."""
    positions = indexes + 1
    names = {name.casefold(): name for name in columns}
    unreadable = []
    for start in range(0, len(doubtful), _PARSED_AT_ONCE):
        numbers = positions.gather(doubtful.slice(start, _PARSED_AT_ONCE))
        records, read, failed = parse_lines((number, lines[number - 1].rstrip(b"\r\n")) for number in numbers)
        unreadable += failed
        rows = positions.search_sorted(pl.Series(read, dtype=positions.dtype))
        again = {names.setdefault(name.casefold(), name): found for name, found in columns_of(records, wanted).items()}
        for name in names.values() if records else ():
            columns[name] = _overlaid(columns.get(name), again.get(name), rows, len(positions))
    if unreadable:
        kept = (~positions.is_in([row.position for row in unreadable])).arg_true()
        columns, positions = {name: column.gather(kept) for name, column in columns.items()}, positions.gather(kept)

    def texts(rows: list[int]) -> list[str]:
        return [lines[position - 1].decode().rstrip() for position in positions.gather(rows)]

    return Raw(columns, positions, texts, unreadable)


def _overlaid(old: Column | None, new: Column | None, rows: pl.Series, count: int) -> Column:
    old = old or Column(native=new.native if new else None)
    text, numbers, times = old.text, old.numbers, old.times
    written = new.as_text() if new else nulls(FieldType.TEXT, len(rows))
    if numbers is not None:
        exact = (
            nulls(FieldType.NUMBER, len(rows)) if new is None or new.numbers is None else new.numbers.cast(pl.Float64)
        )
        exact = exact.set(~(exact.abs() < EXACT).fill_null(False), None)
        numbers, written = numbers.scatter(rows, exact), written.set(exact.is_not_null(), None)
    if times is not None:
        times = times.scatter(rows, nulls(FieldType.TIMESTAMP, len(rows)))
    if text is None and (written.count() or not old.parts):
        text = nulls(FieldType.TEXT, count)
    return Column(None if text is None else text.scatter(rows, written), numbers, old.native, times)
