"""Describes the elements of lists from their values, and finds those that do not fit what is already known."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

import polars as pl
from pydantic_core import from_json

from osa.connectors.formats.raw import Column
from osa.connectors.limits import MAX_DEPTH, MAX_FIELD_NAME
from osa.connectors.values.convert import NO_VALUE, misfits
from osa.engine.formulas.elements import as_type, can_be_read, texts_of
from osa.engine.formulas.values import from_iso
from osa.engine.schema import Element, Elements, FieldType, merged

MAX_KEYS = 500  # further ones stay in the list's text, and get no field

_PIECE = 2048  # lists that are parsed at once: few enough to spare the garbage collector
_PLAIN = {str: FieldType.TEXT, bool: FieldType.BOOLEAN, float: FieldType.NUMBER, list: FieldType.LIST}
_STATED_TIME = r"^\d{4}-\d\d-\d\d[T ].*(Z|[-+]\d\d:?\d\d)$"  # a list does not say in which zone to read others


class Misfit(NamedTuple):
    element: Element
    rows: pl.Series
    texts: pl.Series


def described(lists: pl.Series, known: Elements, *, is_whole: bool) -> tuple[Elements, list[Misfit]]:
    """What is `known`, with new keys and with integers widened. A key that is always null waits, unless `is_whole`."""
    filled = lists.drop_nulls()
    empty: set[tuple[str, ...]] = set()
    found: Elements = ()
    for start in range(0, len(filled), _PIECE):
        piece = from_json(f"[{filled.slice(start, _PIECE).str.join(',').item()}]")
        found = merged(found, _elements(piece, empty))[:MAX_KEYS]
    if is_whole:
        paths = {each.keys[:depth] for each in found + known for depth in range(len(each.keys) + 1)}
        found += tuple(Element(keys, FieldType.TEXT) for keys in sorted(empty - paths))
    elements = settled(known, found)
    return elements, list(_misfits(lists, pl.int_range(len(lists), eager=True), elements, found))


def _elements(lists: list[list[Any]], empty: set[tuple[str, ...]], depth: int = 0) -> Elements:
    elements = []
    for keys, values, kinds in _values(list(chain.from_iterable(lists)), (), depth):
        if not kinds:
            empty.add(keys)
            continue
        type_ = _type(values, kinds)
        nested = type_ is FieldType.LIST and depth + len(keys) < MAX_DEPTH
        lists = [each for each in values if type(each) is list] if nested else []
        elements.append(Element(keys, type_, _elements(lists, set(), depth + len(keys) + 1) if nested else ()))
    return tuple(elements)


def _values(values: list[Any], keys: tuple[str, ...], depth: int) -> Iterator[tuple[tuple[str, ...], list[Any], set]]:
    """The values that each path of keys leads to, objects aside, and their Python types."""
    kinds = set(map(type, values)) - {type(None)}
    if dict not in kinds or depth + len(keys) >= MAX_DEPTH:
        if kinds or keys:
            yield keys, values, kinds
        return
    if len(kinds) > 1:
        yield keys, [value for value in values if type(value) is not dict], kinds - {dict}
    inside = defaultdict(list)
    for key, value in chain.from_iterable(each.items() for each in values if type(each) is dict):
        inside[key].append(value)
    for key in [key for key in inside if can_be_read(key) and len(key) <= MAX_FIELD_NAME][:MAX_KEYS]:
        yield from _values(inside[key], (*keys, key), depth)


def _type(values: list[Any], kinds: set[type]) -> FieldType:
    """Any mix is text, which loses nothing."""
    if str in kinds and len(kinds) > 1 and all(each.lower() in NO_VALUE for each in values if type(each) is str):
        kinds = kinds - {str}
    if kinds == {int}:
        whole = [each for each in values if type(each) is int]
        return FieldType.INTEGER if min(whole) >= -(2**63) and max(whole) < 2**63 else FieldType.TEXT
    if kinds == {str} and _are_times(pl.Series(values, dtype=pl.String).drop_nulls()):
        return FieldType.TIMESTAMP
    if kinds == {int, float}:
        return FieldType.NUMBER
    return _PLAIN.get(next(iter(kinds)), FieldType.TEXT) if len(kinds) == 1 else FieldType.TEXT


def _are_times(texts: pl.Series) -> bool:
    if not texts.str.contains(_STATED_TIME).all():
        return False
    return not texts.to_frame("text").select(from_iso(pl.col("text"), "UTC")).to_series().has_nulls()


def settled(known: Elements, found: Elements) -> Elements:
    """Stages rely on a known type, so one odd value does not change it."""
    elements = {each.keys: each for each in known}
    for new in found:
        old = elements.get(new.keys, new)
        widens = (old.type, new.type) == (FieldType.INTEGER, FieldType.NUMBER)
        inner = settled(old.elements, new.elements) if old.type is FieldType.LIST else ()
        elements[new.keys] = replace(old, type=new.type if widens else old.type, elements=inner)
    return tuple(elements.values())[: max(MAX_KEYS, len(known))]


def _misfits(lists: pl.Series, rows: pl.Series, elements: Elements, found: Elements) -> Iterator[Misfit]:
    seen = {each.keys: each for each in found}
    for element in elements:
        if _surely_fits(element, seen.get(element.keys)):
            continue
        lengths, (texts,) = texts_of(lists, [element])
        owners = rows.repeat_by(lengths).explode(empty_as_null=False)
        values = texts.to_frame("text").select(as_type(pl.col("text"), element.type, "UTC")).to_series()
        if unfit := misfits(Column(texts), values):
            yield Misfit(element, owners.gather(unfit[0]), unfit[1])
        yield from _misfits(values, owners, element.elements, seen[element.keys].elements)


def _surely_fits(element: Element, found: Element | None) -> bool:
    if found is None or element.type is FieldType.TEXT:
        return True
    inner = {each.keys: each for each in found.elements}
    return element.type.goes_with(found.type) and all(_surely_fits(e, inner.get(e.keys)) for e in element.elements)
