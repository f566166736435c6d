"""Reads a file or the body of a request into events."""

import mmap
import re
from dataclasses import replace
from pathlib import Path

from osa.connectors.events import Typist
from osa.connectors.file import FileSource
from osa.connectors.formats.choice import BULK_FROM, format_named, read_raw
from osa.connectors.formats.raw import Raw, Wanted
from osa.connectors.formats.text import Bytes
from osa.connectors.reading import Decoded, Reading
from osa.connectors.spelling import Spelling
from osa.engine.clock import FUTURE_LIMIT
from osa.engine.problems import Problem, located
from osa.engine.schema import EVENT_TIME, Schema

_START = 1 << 17  # bytes
_VALUE = re.compile(r"[-+]?\d[-+\d.,:/ TZ]*")  # a number or a time


def read_file(path: Path, reading: Reading, *, only: set[str] | None = None, start: int = 0) -> Decoded:
    """All of a file, in time order unless its source says otherwise. `only` picks fields of a known shape."""
    raw = read_raw(contents(path), format_named(path.suffix), reading.spelling, _wanted(reading, only), path)
    decoded = _whole(raw, reading, only, start)
    if not reading.timed or (isinstance(reading.spelling, FileSource) and not reading.spelling.sort):
        return decoded
    if decoded.frame[EVENT_TIME].is_sorted():
        return decoded
    return replace(decoded, frame=decoded.frame.sort(EVENT_TIME, maintain_order=True))


def read_start(path: Path, reading: Reading) -> Decoded | None:
    """The first rows of a large file, to guess its shape from. None if it is small, or they cannot be read alone."""
    data = contents(path)
    try:
        return (
            None
            if isinstance(data, bytes)
            else read_text(data[: data.rfind(b"\n", 0, _START) + 1], reading, path.suffix)
        )
    except Problem:
        return None


def read_text(data: bytes, reading: Reading, suffix: str = "") -> Decoded:
    """What would be read from a file that held `data`, in its own order."""
    return _whole(read_raw(data, format_named(suffix), reading.spelling, _wanted(reading, None)), reading, None, 0)


def read_body(body: bytes, content_type: str, reading: Reading, arrival: int, *, exempt: bool = False) -> Decoded:
    """The events of one message, in its order. Unless it is `exempt`, those stamped in the future are set aside."""
    spelling = reading.spelling
    if charset := re.search(r'charset="?([\w.:-]+)', content_type, re.IGNORECASE):
        with located():
            spelling = spelling.model_copy(update={"encoding": Spelling(encoding=charset[1]).encoding})
    raw = read_raw(body, format_named(content_type), spelling, _wanted(reading, None))
    if raw.separator and spelling.header_line is None and _lacks_names(raw, reading):
        raise Problem(
            "This was read as CSV, but its first line does not name the stream's fields. Send JSON, or put the column "
            "names above the rows. For CSV that never has them, set the source's “header_line” to 0."
        )
    return Typist(raw, reading, is_file=False).decode(arrival, latest=None if exempt else arrival + FUTURE_LIMIT)


def _lacks_names(raw: Raw, reading: Reading) -> bool:
    """Whether the line that was taken for a message's column names is rather an event, which would be lost."""
    shape = reading.shape or Schema()
    if any(name in shape for name in raw.columns):
        return False
    if shape and (not reading.inferred or any(map(_VALUE.fullmatch, raw.columns))):
        return True
    return not len(raw.positions) and not raw.unreadable


def read_again(text: str, reading: Reading, arrival: int, *, exempt: bool = False) -> Decoded:
    """Reads the text of an event that was set aside. It is text by now, and has no title above it."""
    header_line = 0 if reading.spelling.header_line == 0 else None
    spelling = reading.spelling.model_copy(update={"encoding": "utf-8", "header_line": header_line})
    decoded = read_body(text.encode(errors="replace"), "", replace(reading, spelling=spelling), arrival, exempt=exempt)
    if decoded.frame.is_empty() and decoded.set_aside.is_empty():
        raise Problem("This text holds no event. Write it as a JSON object, or as a CSV row below its column names.")
    return replace(decoded, reading=replace(decoded.reading, spelling=reading.spelling))


def contents(path: Path) -> Bytes:
    try:
        with path.open("rb") as file:
            large = path.stat().st_size >= BULK_FROM
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if large else file.read()
    except (OSError, ValueError) as error:
        cause = (error.strerror if isinstance(error, OSError) else None) or str(error)
        raise Problem(f"The file “{path.name}” cannot be read: {cause.lower()}.", path=("source", "path")) from None


def _wanted(reading: Reading, only: set[str] | None) -> Wanted:
    shape = reading.shape or Schema()
    if only is None and (reading.shape is None or reading.inferred):
        return Wanted(shape, None, reading.time_field)
    names = [name for name in shape.names if only is None or reading.kept_name(name) in only]
    known = Schema() if reading.guessed else shape
    return Wanted(
        known, frozenset(name.casefold() for name in [*names, reading.time_field] if name), reading.time_field
    )


def _whole(raw: Raw, reading: Reading, only: set[str] | None, start: int) -> Decoded:
    if not raw.columns and reading.shape is None:
        cause = f" Line {raw.unreadable[0].position}: {raw.unreadable[0].reason}" if raw.unreadable else ""
        raise Problem(f"The file has no {'row that can be read' if cause else 'data'}.{cause}", path=("source", "path"))
    return Typist(raw, reading, is_file=True).decode(start, only=only)
