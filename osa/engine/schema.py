"""Fields and their types, and how a batch of events holds them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

import polars as pl

from osa.engine.problems import unknown

EVENT_TIME = "event_time"


class FieldType(StrEnum):
    TEXT = "text"
    INTEGER = "integer"
    NUMBER = "number"
    BOOLEAN = "boolean"
    TIMESTAMP = "timestamp"
    DURATION = "duration"
    LIST = "list"

    @property
    def dtype(self) -> pl.DataType:
        """The type of a column that holds it."""
        return _DTYPES[self]

    @property
    def is_numeric(self) -> bool:
        return self in (FieldType.INTEGER, FieldType.NUMBER)

    def goes_with(self, other: "FieldType") -> bool:
        """Whether values of the two types can be compared, or share a field."""
        return self is other or (self.is_numeric and other.is_numeric)


_DTYPES: dict[FieldType, pl.DataType] = {
    FieldType.TEXT: pl.String(),
    FieldType.INTEGER: pl.Int64(),
    FieldType.NUMBER: pl.Float64(),  # always finite: NaN and infinity are null
    FieldType.BOOLEAN: pl.Boolean(),
    FieldType.TIMESTAMP: pl.Datetime("us", "UTC"),
    FieldType.DURATION: pl.Duration("us"),
    FieldType.LIST: pl.String(),  # the text of a JSON array, so that mixed and nested elements lose nothing
}


@dataclass(frozen=True)
class Field:
    name: str
    type: FieldType


class Schema:
    """Fields in order, found by name in any letter case. The schema of events ends with `event_time`."""

    def __init__(self, fields: Iterable[Field] = ()) -> None:
        self._fields = {field.name.casefold(): field for field in fields}

    def __iter__(self) -> Iterator[Field]:
        return iter(self._fields.values())

    def __len__(self) -> int:
        return len(self._fields)

    def __contains__(self, name: str) -> bool:
        return name.casefold() in self._fields

    def __getitem__(self, name: str) -> Field:
        if name not in self:
            raise unknown("field", name, self.names)
        return self._fields[name.casefold()]

    def get(self, name: str) -> Field | None:
        return self._fields.get(name.casefold())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Schema) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"Schema({list(self)})"

    @classmethod
    def of_events(cls, fields: Iterable[Field]) -> "Schema":
        """These fields, then `event_time`. Of two fields with one name, the later takes the earlier's place."""
        others = (field for field in fields if field.name.casefold() != EVENT_TIME)
        return cls([*others, Field(EVENT_TIME, FieldType.TIMESTAMP)])

    @classmethod
    def from_json(cls, fields: Iterable[dict[str, str]]) -> "Schema":
        return cls(Field(field["name"], FieldType(field["type"])) for field in fields)

    def as_json(self) -> list[dict[str, str]]:
        return [{"name": field.name, "type": field.type.value} for field in self]

    @property
    def names(self) -> list[str]:
        return [field.name for field in self]

    def empty(self) -> pl.DataFrame:
        return pl.DataFrame(schema={field.name: field.type.dtype for field in self})

    def unused(self, name: str, prefix: str) -> str:
        """`name`, with `prefix` put before it until no field has that name."""
        while name in self:
            name = prefix + name
        return name


def column(name: str) -> pl.Expr:
    """The column with exactly this name. Polars itself reads `*` and `^…$` as patterns."""
    if name == "*" or (name.startswith("^") and name.endswith("$")):
        return pl.col("^" + re.sub(r"[^\w ]", lambda found: f"\\x{{{ord(found[0]):x}}}", name) + "$")
    return pl.col(name)
