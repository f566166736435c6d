"""Fields and their types, and how a batch of events holds them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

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
class Element:
    """One value in each element of a list: the element itself or, in objects, what these keys lead to."""

    keys: tuple[str, ...]
    type: FieldType
    elements: "Elements" = ()

    @property
    def name(self) -> str:
        return ".".join(key.strip() for key in self.keys)


Elements = tuple[Element, ...]


def merged(*descriptions: Elements) -> Elements:
    """Describes the elements of all these lists. Integers beside numbers are numbers; any other mix is text."""
    found: dict[tuple[str, ...], Element] = {}
    for element in (each for description in descriptions for each in description):
        old = found.get(element.keys, element)
        mixed = FieldType.NUMBER if old.type.goes_with(element.type) else FieldType.TEXT
        type_ = element.type if element.type is old.type else mixed
        inner = merged(old.elements, element.elements) if type_ is FieldType.LIST else ()
        found[element.keys] = Element(element.keys, type_, inner)
    return tuple(found.values())


@dataclass(frozen=True)
class Field:
    name: str
    type: FieldType
    elements: Elements = ()  # of a list, as far as they are known

    def named(self, name: str) -> "Field":
        return replace(self, name=name)

    def as_json(self) -> dict[str, Any]:
        return {"name": self.name, **_type_as_json(self)}


def _type_as_json(typed: Field | Element) -> dict[str, Any]:
    elements = [{"keys": list(each.keys), **_type_as_json(each)} for each in typed.elements]
    return {"type": typed.type.value} | ({"elements": elements} if elements else {})


def _type_from_json(typed: dict[str, Any]) -> tuple[FieldType, Elements]:
    type_ = FieldType(typed["type"])
    described = typed.get("elements", ()) if type_ is FieldType.LIST else ()
    return type_, tuple(Element(tuple(each.get("keys", ())), *_type_from_json(each)) for each in described)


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
    def from_json(cls, fields: Iterable[dict[str, Any]]) -> "Schema":
        return cls(Field(field["name"], *_type_from_json(field)) for field in fields)

    def as_json(self) -> list[dict[str, Any]]:
        return [field.as_json() for field in self]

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


def unnamed(frame: pl.DataFrame, name: str) -> pl.Series:
    """That column's values. Most methods of a series look it up by its name, so they too fail on `^…$`."""
    return frame.get_column(name).alias("")
