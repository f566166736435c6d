"""Reads CSV. Polars takes the regular lines of a large input, and the rest are read one by one."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

import polars as pl

from osa.connectors.formats.csv_layout import Layout, find_layout
from osa.connectors.formats.raw import Column, Raw, Unreadable, Wanted
from osa.connectors.formats.text import Lines
from osa.connectors.limits import TOO_LONG
from osa.connectors.spelling import Spelling

_HEAD = 120  # lines that the layout is found from
_BULK_FROM = 1 << 18  # characters
_BULK_COLUMNS = 400  # the pattern of a regular line grows with them


@dataclass
class _Rows:
    """Rows that were read one by one. Lines are counted from 0."""

    cells: list[list[str | None]] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    ends: dict[int, int] = field(default_factory=dict)  # by first line, for rows that take up several
    unreadable: list[Unreadable] = field(default_factory=list)


def read_csv(text: str, spelling: Spelling, wanted: Wanted) -> Raw:
    if "\r" in text and "\n" not in text.rstrip():
        text = text.replace("\r", "\n")
    head = list(islice(_split(text), _HEAD + (spelling.header_line or 0)))
    layout = find_layout(head, spelling, wanted)
    if layout is None:
        return Raw({}, [], lambda rows: [])
    chosen = [index for index, name in enumerate(layout.names) if name in wanted]
    if len(text) >= _BULK_FROM and len(layout.names) <= _BULK_COLUMNS:
        big = Lines(text.encode())

        def line(index: int) -> str:
            return big[index].decode()

        rows, starts, values = _in_bulk(big, line, layout, chosen)
    else:
        lines = list(_split(text))
        line = lines.__getitem__  # type: ignore[assignment]
        rows = _one_by_one(range(layout.first_line, len(lines)), line, len(lines), layout)
        starts, values = pl.Series("", rows.starts, pl.Int64), _columns(rows, chosen)

    def texts(indexes: list[int]) -> list[str]:
        spans = (range(start, rows.ends.get(start, start + 1)) for start in starts.gather(indexes))
        return [layout.header + "".join(map(line, span)).rstrip("\r\n") for span in spans]

    named = zip((layout.names[index] for index in chosen), values, strict=True)
    columns = {name: Column(cells) for name, cells in named if name not in layout.unnamed or cells.count()}
    return Raw(columns, starts + 1, texts, rows.unreadable, separator=layout.separator, first_cells=layout.first_cells)


def _split(text: str) -> Iterator[str]:
    return (found[0] for found in re.finditer(r"[^\n]*\n|[^\n]+", text))


def _columns(rows: _Rows, chosen: list[int]) -> list[pl.Series]:
    return [pl.Series("", [cells[index] for cells in rows.cells], pl.String) for index in chosen]


def _one_by_one(indexes: Iterable[int], line: Callable[[int], str], count: int, layout: Layout) -> _Rows:
    """Reads the rows that start at these lines. A row that cannot be read costs only its own first line."""
    rows = _Rows()
    width = len(layout.names)
    named = max((index + 1 for index, name in enumerate(layout.names) if name not in layout.unnamed), default=width)
    header = layout.header.strip()
    done = tried = 0  # an open quote has been followed up to `tried`; following it again would take quadratic time
    for start in indexes:
        if start < done:
            continue
        first, end, reason = line(start), start + 1, None
        if '"' in first:
            stop = end if end < tried else count
            reader = csv.reader(
                (_tidy(line(index), layout.separator) for index in range(start, stop)),
                delimiter=layout.separator,
                skipinitialspace=True,
                strict=True,
            )
            try:
                written = next(reader)
            except csv.Error as error:
                written = []
                reason = (
                    TOO_LONG if "limit" in str(error) else 'It has a quote (") that is not closed, or is out of place.'
                )
            end = start + reader.line_num
        else:
            written = first.split(layout.separator)
        cells = [cell.strip() or None for cell in written]
        if not reason and any(cells) and (len(cells) < named or any(cells[width:])):
            reason = f"It has {len(cells)} {'value' if len(cells) == 1 else 'values'}, but there are {named} columns."
        if reason:
            tried = max(tried, end)
            rows.unreadable.append(Unreadable(start + 1, reason, layout.header + first.rstrip("\r\n")))
            continue
        done = end
        if end > start + 1:
            rows.ends[start] = end
        if any(cells) and (width == 1 or first.strip() != header):
            rows.cells.append(cells + [None] * (width - len(cells)))
            rows.starts.append(start)
    return rows


def _tidy(line: str, separator: str) -> str:
    """Drops spaces after a quoted cell that lies within one line, which the strict reader would refuse."""
    if '" ' not in line:
        return line
    mark = re.escape(separator)
    return re.sub(rf'((?:^|{mark}) *"(?:[^"]|"")*+") *(?={mark}|\s*$)', r"\1", line)


def _in_bulk(
    lines: Lines, line: Callable[[int], str], layout: Layout, chosen: list[int]
) -> tuple[_Rows, pl.Series, list[pl.Series]]:
    mark = pl.escape_regex(layout.separator)
    cell = rf'(?:[^"{mark}\r\n]*|"(?:[^"]|"")*")'
    text, index = pl.col("text"), pl.col("index")
    regular = (
        text.str.contains(rf"\A{cell}(?:{mark}{cell}){{{len(layout.names) - 1}}}\r?\n?\z")
        & text.str.contains(rf'[^"\s{mark}]')
        & (text != layout.header)
    )
    table = lines.series().to_frame("text").with_row_index().slice(layout.first_line)
    table = table.lazy().with_columns(index.cast(pl.Int64), regular=regular).collect(engine="streaming")
    rows = _one_by_one(table.filter(~pl.col("regular"))["index"], line, len(lines), layout)
    inside = [inner for start, end in rows.ends.items() for inner in range(start, end)]
    table = table.filter(pl.col("regular") & ~index.is_in(pl.Series(inside, dtype=pl.Int64).implode()))
    starts, values = pl.Series("", rows.starts, pl.Int64), _columns(rows, chosen)
    if table.is_empty():
        return rows, starts, values
    cells = pl.scan_csv(
        io.BytesIO(table["text"].str.join().cast(pl.Binary).item()),
        has_header=False,
        separator=layout.separator,
        schema={f"c{number}": pl.String for number in range(len(layout.names))},
    )
    trimmed = [pl.col(f"c{number}").str.strip_chars() for number in chosen]
    found = cells.select(pl.when(value != "").then(value) for value in trimmed).collect().get_columns()
    if not rows.starts:
        return rows, table["index"], found
    starts = table["index"].append(starts)
    order = starts.arg_sort()
    return (
        rows,
        starts.gather(order),
        [one.append(other).gather(order) for one, other in zip(found, values, strict=True)],
    )
