"""Reads the elements of lists, which are JSON text, a whole column at a time. A value that does not fit is null."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, reduce
from typing import Any

import polars as pl

from osa.engine.formulas.values import finite, from_iso, from_seconds, integer, once
from osa.engine.schema import Element, Elements, FieldType, merged

_Layout = dict[str, Any]  # a key leads to another layout, or to the type that DuckDB is to give


def can_be_read(key: str) -> bool:
    return bool(key) and "\0" not in key


def by_name(elements: Elements) -> dict[str, Elements]:
    """Keys that differ only in letter case name one field, of one type. The names are folded."""
    groups: dict[str, list[Element]] = {}
    for element in elements:
        groups.setdefault(element.name.casefold(), []).append(element)
    shared = {name: merged(tuple(replace(each, keys=()) for each in group))[0] for name, group in groups.items()}
    return {name: tuple(replace(shared[name], keys=each.keys) for each in group) for name, group in groups.items()}


def as_type(text: pl.Expr, type: FieldType, zone: str) -> pl.Expr:
    """A value that `texts_of` gave, as its type."""
    match type:
        case FieldType.INTEGER:
            return integer(text.str.strip_suffix(".0"))
        case FieldType.NUMBER:
            return finite(text.cast(pl.Float64, strict=False))
        case FieldType.BOOLEAN:
            return pl.when((text == "true") | (text == "false")).then(text == "true")
        case FieldType.TIMESTAMP:
            return from_iso(text, zone)
        case FieldType.DURATION:
            return from_seconds(text.cast(pl.Float64, strict=False))
        case FieldType.LIST:
            return pl.when(text.str.starts_with("[")).then(text)
    return text


def texts_of(lists: pl.Series, wanted: Sequence[Element]) -> tuple[pl.Series, list[pl.Series]]:
    """The length of each list, and for each wanted value its text in all the elements. That of a list is JSON."""
    layouts: list[_Layout] = []
    places = [_place(layouts, element) for element in wanted]
    decoded = _decoded(lists, layouts)
    flat = [each.explode(empty_as_null=False, keep_nulls=False) for each in decoded]
    texts = []
    for layout, *steps in places:
        values = flat[layout]
        for step in steps:
            values = values.struct.unnest().to_series(step)
        texts.append(values)
    return decoded[0].list.len().fill_null(0), texts


def nested_texts_of(lists: pl.Expr, *spellings: Element) -> pl.Expr:
    """The text of one value in each element, as a Polars list."""

    def run(column: pl.Series) -> pl.Series:
        import pyarrow as pa

        lengths, texts = texts_of(column, spellings)
        ends = pl.Series([0], dtype=pl.Int64).append(lengths.cast(pl.Int64).cum_sum()).to_arrow()
        nested = pa.LargeListArray.from_arrays(ends, first_filled(texts).to_arrow(), mask=column.is_null().to_arrow())
        return pl.Series(nested, dtype=pl.List(pl.String))

    return once(lists.map_batches(run, pl.List(pl.String), is_elementwise=True))


def first_filled(texts: Sequence[pl.Series]) -> pl.Series:
    return reduce(pl.Series.fill_null, texts)


def _place(layouts: list[_Layout], element: Element) -> list[int]:
    """Enters an element in the first layout that has room for it. Gives that one's index, and those of its keys."""
    keys = ("", *element.keys)
    index = next((index for index, layout in enumerate(layouts) if _has_room(layout, keys)), len(layouts))
    if index == len(layouts):
        layouts.append({})
    layout, steps = layouts[index], []
    for depth, key in enumerate(keys, 1):
        inner = layout.setdefault(
            key, {} if depth < len(keys) else "JSON" if element.type is FieldType.LIST else "TEXT"
        )
        steps.append(list(layout).index(key))
        layout = inner
    return [index, *steps[1:]]


def _has_room(layout: _Layout, keys: tuple[str, ...]) -> bool:
    """In one layout, a key holds a value or more keys, and no two keys differ only in letter case."""
    key, *rest = keys
    if key not in layout:
        return key.lower() not in map(str.lower, layout)
    return bool(rest) and isinstance(layout[key], dict) and _has_room(layout[key], tuple(rest))


def _decoded(lists: pl.Series, layouts: list[_Layout]) -> list[pl.Series]:
    """Polars would fail on the first odd element, or cut 2.5 to 2. DuckDB gives each as text, and is faster too."""
    with _database().cursor() as cursor:
        cursor.register("lists", lists.to_frame("list").to_arrow())
        columns = ", ".join(f"json_transform(list, ?) AS c{index}" for index in range(len(layouts)))
        structures = [json.dumps([layout[""]]) for layout in layouts]
        return pl.DataFrame(cursor.sql(f"SELECT {columns} FROM lists", params=structures)).get_columns()


@cache
def _database() -> Any:
    import duckdb  # slow to load

    settings: dict[str, Any] = {"autoinstall_known_extensions": False, "temp_directory": ""}
    return duckdb.connect(config=settings | {"arrow_large_buffer_size": True})
