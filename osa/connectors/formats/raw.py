"""What every format is read into: columns of values that have no field type yet."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

import polars as pl

from osa.engine.schema import FieldType, Schema

EXACT = 2**53  # below this, a double holds every whole number


@dataclass(frozen=True)
class Column:
    """Each row's value is in one of its three parts. A part that would hold none may be left out."""

    text: pl.Series | None = None
    numbers: pl.Series | None = None  # what the format itself wrote as numbers
    native: FieldType | None = None  # what the format says that the values are, if it does
    times: pl.Series | None = None  # read while decoding, in a field known to be a timestamp

    @property
    def parts(self) -> list[pl.Series]:
        return [part for part in (self.text, self.numbers, self.times) if part is not None]

    def gather(self, rows: pl.Series) -> "Column":
        text, numbers, times = (None if part is None else part[rows] for part in (self.text, self.numbers, self.times))
        return Column(text, numbers, self.native, times)

    def as_text(self) -> pl.Series:
        written = (part if part is self.text else part.cast(pl.String).str.strip_suffix(".0") for part in self.parts)
        return reduce(pl.Series.fill_null, written)


class Unreadable(NamedTuple):
    position: int
    reason: str
    text: str


@dataclass(frozen=True)
class Raw:
    columns: dict[str, Column]
    positions: Sequence[int] | pl.Series  # where each row stands in the input, from 1
    texts: Callable[[list[int]], list[str]]  # of these rows, each in a form that can be read again by itself
    unreadable: list[Unreadable] = field(default_factory=list)
    counted_in: str = "line"
    separator: str | None = None
    first_cells: Sequence[str] = ()  # of all columns: they show how the writer spells dates and numbers


@dataclass(frozen=True)
class Wanted:
    """The fields that a format need read. Their names match in any letter case."""

    shape: Schema = field(default_factory=Schema)  # the fields whose types are known
    names: frozenset[str] | None = None  # folded; None for all that are found
    time_field: str | None = None

    def __contains__(self, name: str) -> bool:
        return self.names is None or name.casefold() in self.names

    def type_of(self, name: str) -> FieldType | None:
        if name in self.shape:
            return self.shape[name].type
        return FieldType.TIMESTAMP if name.casefold() == (self.time_field or "").casefold() else None


def nulls(kind: FieldType, count: int) -> pl.Series:
    return pl.Series(dtype=kind.dtype).clear(count)


def numbered(name: str, taken: Callable[[str], bool]) -> str:
    """`name`, or else `name_2`, `name_3`…: the first that is not taken."""
    candidate, number = name, 1
    while taken(candidate.casefold()):
        number += 1
        candidate = f"{name}_{number}"
    return candidate
