"""Turns parsed objects into columns. Nested objects become fields with dotted names."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import polars as pl
from pydantic_core import to_json

from osa.connectors.formats.raw import EXACT, Column, Wanted, numbered
from osa.connectors.limits import MAX_DEPTH, check_field_count
from osa.engine.schema import FieldType

Record = dict[str, Any]
KeyPath = tuple[str, ...]
_NOTHING: Record = {}
_NATIVE = {str: FieldType.TEXT, bool: FieldType.BOOLEAN, list: FieldType.LIST, int: FieldType.INTEGER}


def field_name(path: KeyPath) -> str:
    return ".".join(key.strip() for key in path) or "unnamed"


def leaves(records: list[Record], wanted: Wanted, above: KeyPath = ()) -> Iterator[tuple[KeyPath, list[Any]]]:
    """The keys that lead to each wanted field, and its value in every record."""
    keys = dict.fromkeys(chain.from_iterable(records))
    if wanted.names is None:
        check_field_count(len(keys))
    for key in keys:
        path = (*above, key)
        name = field_name(path)
        inside = f"{name.casefold()}."
        opened = wanted.names is None or any(other.startswith(inside) for other in wanted.names)
        if not opened and name not in wanted:
            continue
        values = [record.get(key) for record in records]
        if opened and len(path) < MAX_DEPTH and dict in map(type, values):
            yield from leaves([value if type(value) is dict else _NOTHING for value in values], wanted, path)
            if name not in wanted.shape:
                values = [None if type(value) is dict else value for value in values]
                if values.count(None) == len(values):
                    continue
        if name in wanted:
            yield path, values


def columns_of(records: list[Record], wanted: Wanted) -> dict[str, Column]:
    found: dict[str, tuple[str, list[Any]]] = {}
    for path, values in leaves(records, wanted):
        name = field_name(path)
        if name.casefold() in found:
            # Keys that differ only in letter case are one field, but a record that has both must lose neither.
            first, earlier = found[name.casefold()]
            if name in wanted.shape.names:
                earlier, values = values, earlier
            pairs = list(zip(earlier, values, strict=True))
            found[name.casefold()] = first, [one if one is not None else other for one, other in pairs]
            values = [other if one is not None else None for one, other in pairs]
            name = numbered(name, found.__contains__)
            if values.count(None) == len(values) or name not in wanted:
                continue
        found[name.casefold()] = name, values
        check_field_count(len(found))
    return {name: column_of(values, wanted.type_of(name)) for name, values in found.values()}


def column_of(values: list[Any], declared: FieldType | None) -> Column:
    kinds = set(map(type, values)) - {type(None)}
    native = _NATIVE.get(next(iter(kinds))) if len(kinds) == 1 else None
    if float in kinds and kinds <= {int, float}:
        native = FieldType.NUMBER
    if kinds <= {str}:
        return Column(pl.Series("", values, pl.String), native=native)
    if declared is FieldType.TEXT or not kinds & {int, float}:
        return Column(pl.Series("", [_text(value) for value in values], pl.String), native=native)
    if kinds == {float}:
        return Column(numbers=pl.Series("", values, pl.Float64), native=native)
    if kinds == {int}:
        whole = pl.Series("", values, pl.Int64, strict=False)
        if whole.null_count() == values.count(None):
            return Column(numbers=whole, native=native)
    numbers = [
        value if type(value) is float or (type(value) is int and abs(value) < EXACT) else None for value in values
    ]
    texts = [_text(value) if number is None else None for value, number in zip(values, numbers, strict=True)]
    return Column(pl.Series("", texts, pl.String), pl.Series("", numbers, pl.Float64, strict=False), native)


def _text(value: object) -> str | None:
    return value if value is None or isinstance(value, str) else json_text(value)


def json_text(value: object) -> str:
    return to_json(value, inf_nan_mode="null").decode()
