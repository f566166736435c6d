"""Reads JSON: an object, an array of objects, or an object on each line."""

import re
from collections.abc import Iterable

from pydantic_core import from_json

from osa.connectors.formats.raw import Raw, Unreadable, Wanted
from osa.connectors.formats.records import Record, columns_of, json_text
from osa.connectors.formats.text import Bytes, decoded, wrong_encoding
from osa.connectors.limits import MAX_LINE, TOO_LONG
from osa.engine.problems import Problem

_OBJECT_ON_A_LINE = re.compile(rb"(?:\A|[\r\n])[ \t]*\{[^\r\n]*\}[ \t]*(?:[\r\n]|\Z)")
_ARRAY = re.compile(rb"\s*\[")
_NOT_AN_OBJECT = 'It is not a JSON object, such as {"speed": 60}.'


def is_json_lines(data: Bytes) -> bool:
    """Whether it has whole objects on lines of their own. One object laid out over many lines has not."""
    head = data[:MAX_LINE]
    return not _ARRAY.match(head) and not re.match(rb"\s*\{\s*[\r\n]", head) and bool(_OBJECT_ON_A_LINE.search(head))


def read_json(data: bytes, wanted: Wanted) -> Raw:
    try:
        document = from_json(data)
    except ValueError as error:
        if is_json_lines(data):
            return read_json_lines(data, wanted)
        decoded(data, "utf-8")
        raise Problem(f"This is not valid JSON: {cause_of(error)}.") from None
    values = document if isinstance(document, list) else [document]
    records = [value for value in values if type(value) is dict]
    positions = [position for position, value in enumerate(values, 1) if type(value) is dict]
    others = ((position, value) for position, value in enumerate(values, 1) if type(value) is not dict)
    unreadable = [Unreadable(position, _NOT_AN_OBJECT, json_text(value)) for position, value in others]
    columns = columns_of(records, wanted)
    return Raw(columns, positions, lambda rows: [json_text(records[row]) for row in rows], unreadable, "event")


def read_json_lines(data: bytes, wanted: Wanted) -> Raw:
    lines = data.splitlines()
    records, positions, unreadable = parse_lines(enumerate(lines, 1))
    columns = columns_of(records, wanted)
    return Raw(columns, positions, lambda rows: [lines[positions[row] - 1].decode() for row in rows], unreadable)


def parse_lines(lines: Iterable[tuple[int, bytes]]) -> tuple[list[Record], list[int], list[Unreadable]]:
    """The objects on these numbered lines, their numbers, and the lines that hold something else."""
    records, positions, unreadable = [], [], []
    for position, line in lines:
        try:
            value = from_json(line) if len(line) <= MAX_LINE else None
        except ValueError as error:
            if line.strip():
                unreadable.append(_unreadable(position, line, error))
            continue
        if type(value) is dict:
            records.append(value)
            positions.append(position)
        else:
            reason = TOO_LONG if len(line) > MAX_LINE else _NOT_AN_OBJECT
            unreadable.append(Unreadable(position, reason, line.decode(errors="backslashreplace").rstrip()))
    return records, positions, unreadable


def _unreadable(position: int, line: bytes, error: ValueError) -> Unreadable:
    try:
        cause = re.sub(r"line \d+ ", "", cause_of(error))
        return Unreadable(position, f"It is not valid JSON: {cause}.", line.decode().rstrip())
    except UnicodeDecodeError:
        return Unreadable(position, wrong_encoding("utf-8"), line.decode(errors="backslashreplace").rstrip())


def cause_of(error: ValueError) -> str:
    cause = re.sub(r"EOF while parsing an? \w+", "it breaks off", str(error))
    return cause.replace("recursion limit exceeded", "it is nested more than 200 deep")
