"""Finds a CSV's separator, and its column names below any title."""

import csv
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from statistics import median_high

from osa.connectors.formats.raw import Wanted, numbered
from osa.connectors.limits import MAX_FIELD_NAME, MAX_LINE, check_field_count
from osa.connectors.spelling import Spelling
from osa.connectors.values.convert import NO_VALUE
from osa.engine.problems import Problem

_SEPARATORS = ",;\t|"
_NUMBER = re.compile(r"[-+]?[\d.,]+")
_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d+.*")
_DATE_OR_FRACTION = re.compile(rf"{_DATE.pattern}|[-+]?\d+[.,]\d+")
_WORD = re.compile(r"^[^\W\d]")
_TITLE_ROWS = 10

csv.field_size_limit(MAX_LINE)


@dataclass(frozen=True)
class _Row:
    start: int  # the lines that it takes up, counted from 0
    end: int
    cells: list[str]
    spaced: bool  # a space follows a separator, as in prose

    @property
    def width(self) -> int:
        return max(index + 1 for index, cell in enumerate(self.cells) if cell)

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


@dataclass(frozen=True)
class Layout:
    separator: str
    names: list[str]
    unnamed: set[str]  # columns that were given a name here, and are dropped if they hold nothing
    header: str  # as written
    first_line: int  # of the rows, counted from 0
    first_cells: list[str]


def find_layout(head: list[str], spelling: Spelling, wanted: Wanted) -> Layout | None:
    """None if there are no rows at all. `head` holds the first lines, with their line ends."""
    told = re.fullmatch(r'"?sep=([,;\t|])"?\s*', head[0], re.IGNORECASE) if head else None
    skipped = max((spelling.header_line or 1) - 1, int(bool(told)))
    separators = spelling.separator or (told and told[1]) or _SEPARATORS
    text = "".join(head[skipped:])
    tables = {
        mark: _rows(head, skipped, mark) for mark in [mark for mark in separators if mark in text] or separators[0]
    }
    separator = max(tables, key=lambda mark: _regularity(tables[mark]))
    rows = tables[separator]
    if rows and len(rows[0].cells) == 1 and not _regularity(rows)[0]:  # one column, perhaps with decimal commas
        separator = next((mark for mark in separators if mark not in text), separator)
        rows = _rows(head, skipped, separator)
    if not rows:
        return None
    cells = [cell for row in rows for cell in row.cells]
    if spelling.header_line == 0:
        width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
        given = (wanted.shape.names + [""] * width)[:width]
        names, unnamed = _names(given)
        return Layout(separator, names, unnamed, "", skipped, cells)
    header = rows[0] if spelling.header_line else _header(rows, wanted)
    names, unnamed = _names(header.cells)
    return Layout(separator, names, unnamed, "".join(head[header.start : header.end]), header.end, cells)


def _rows(head: list[str], skipped: int, separator: str) -> list[_Row]:
    reader = csv.reader(head[skipped:], delimiter=separator, skipinitialspace=True)
    rows, start = [], skipped
    try:
        for cells in reader:
            row = _Row(
                start, skipped + reader.line_num, [cell.strip() for cell in cells], f"{separator} " in head[start]
            )
            start = row.end
            if row.filled:
                rows.append(row)
    except csv.Error:
        raise Problem(f"Line {start + 1} is longer than the limit of {MAX_LINE >> 20} MB.", code="limit") from None
    return rows


def _regularity(rows: list[_Row]) -> tuple[int, ...]:
    """Whether a row could name columns, how many rows have the most usual number of cells, and that number."""
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    named = any(len(row.cells) > 1 and not all(map(_NUMBER.fullmatch, row.cells)) for row in rows)
    return (int(named), *max(((count, width) for width, count in widths.items()), default=(0, 0)))


def _header(rows: list[_Row], wanted: Wanted) -> _Row:
    known = {name.casefold() for name in [*wanted.shape.names, wanted.time_field] if name}
    matches = [len(known.intersection(cell.casefold() for cell in row.cells)) for row in rows[:50]]
    if max(matches) > 1:
        return rows[matches.index(max(matches))]
    width = median_high(row.width for row in rows[-20:])
    wide = [row for row in rows[:50] if row.width >= width and row.filled * 2 > width]
    named = [row for row, count in zip(rows, matches, strict=False) if count and row.filled * 2 > width]
    if named:
        return named[0]
    if below_title := _below_wide_title(wide):
        return below_title
    if wide and not any(map(_is_value, wide[0].cells)):
        return wide[0]
    header = next((row for row in rows if row.filled * 2 > width), rows[0])
    below = next((row for row in rows if row.start > header.start), header)
    like_data = [[bool(_DATE_OR_FRACTION.fullmatch(cell)) for cell in row.cells] for row in (header, below)]
    if (any(like_data[0]) and like_data[0] == like_data[1]) or all(map(_NUMBER.fullmatch, header.cells)):
        raise Problem(
            f"Line {header.start + 1} looks like data, not like column names. Put a line of names above it, or give "
            "the line of the column names (“header_line” in a bundle), which is 0 if there are none.",
            path=("source", "header_line"),
        )
    return header


def _is_value(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell) or _DATE_OR_FRACTION.fullmatch(cell))


def _below_wide_title(rows: list[_Row]) -> _Row | None:
    """The names of a narrow table, where a title such as “Sales, March” has as many cells as they have."""
    gaps = [index for index in range(1, len(rows)) if rows[index].start > rows[index - 1].end]
    at = gaps[0] if gaps and gaps[0] <= _TITLE_ROWS else 1
    if len(rows) < at + 2 or any(map(_is_value, rows[at].cells)):
        return None
    title, names, data = rows[:at], rows[at], rows[at + 1 :]
    columns = list(zip(names.cells, *(row.cells for row in data), strict=False))
    headings = [name for name, *cells in columns if all(map(_is_value, cells))]
    heads_values = bool(headings) and all(name.lower() not in NO_VALUE and _WORD.search(name) for name in headings)
    is_prose = any(row.spaced for row in title) and not names.spaced
    if gaps != [at]:
        return names if at == 1 and heads_values and is_prose else None
    dates = [any(_DATE.fullmatch(cell) for row in part for cell in row.cells) for part in (title, data)]
    # Values above it in the same columns would make it a faulty row amid the data.
    starts_values = heads_values and not any(_NUMBER.fullmatch(cell) for row in title for cell in row.cells)
    return names if starts_values or (is_prose and at == 1) or dates == [True, False] else None


def _names(cells: list[str]) -> tuple[list[str], set[str]]:
    check_field_count(len(cells))
    written = [unicodedata.normalize("NFC", " ".join(cell.split()))[:MAX_FIELD_NAME] for cell in cells]
    names, unnamed, taken = [], set(), set[str]()
    reserved = {name.casefold() for name in written}
    for index, name in enumerate(written):
        if not name or name.casefold() in taken:
            name = numbered(name or f"column_{index + 1}", (taken | reserved).__contains__)
        if not written[index]:
            unnamed.add(name)
        taken.add(name.casefold())
        names.append(name)
    return names, unnamed
