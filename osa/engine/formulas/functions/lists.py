"""Functions of lists. Where the elements are objects, a key says which of their values is meant."""

import re
from collections.abc import Callable
from functools import partial
from typing import Annotated

import polars as pl

from osa.engine.formulas.elements import as_type, by_name, can_be_read, nested_texts_of
from osa.engine.formulas.functions.searching import at_position
from osa.engine.formulas.functions.text import count_of
from osa.engine.formulas.registry import (
    Boolean,
    Integer,
    List,
    Number,
    Same,
    Shown,
    Text,
    Typed,
    Whole,
    Written,
    WrittenText,
    function,
)
from osa.engine.formulas.values import (
    as_json,
    as_text,
    bounded,
    encoded,
    finite,
    joined,
    known,
    once,
    plain,
    room,
    size,
)
from osa.engine.problems import Problem, unknown
from osa.engine.schema import Element, Elements, FieldType, merged

entry = partial(function, "Lists")

_AS_JSON = Element((), FieldType.LIST)
_ALL = pl.lit(2**31, pl.Int64)
_COMMA = pl.lit(", ")
_PATH = re.compile(
    r'\$(?:\.[A-Za-z_]\w*|\[[0-9]{1,9}\]|\["[^"\\\x00-\x1f]*"\])*'
)  # no wildcards, whose work could multiply


def list_of(text: pl.Expr, *values: Typed) -> Typed:
    """A list whose elements are like these values."""
    return Typed(text, FieldType.LIST, merged(*((Element((), each.type, each.elements),) for each in values)))


def _elements(list_: Typed, key: str, guess: FieldType) -> Elements:
    """What a key names: several elements if the data spells it in several ways. Of an unknown list, a guess."""
    if not list_.elements:
        keys = tuple(key.split(".")) if key else ()
        if not all(map(can_be_read, keys)):
            raise unknown("key", key, [])
        return (Element(keys, guess),)
    if found := by_name(list_.elements).get(key.strip().casefold()):
        return found
    names = [each.name for each in list_.elements if each.name]
    if not key:
        raise Problem(f"The elements of this list are objects. Add the key that you mean, such as '{names[0]}'.")
    problem = unknown("key", key, names)
    problem.suggestion = None  # the place is that of the whole call
    raise problem


def _values(list_: Typed, key: str, zone: str, guess: FieldType = FieldType.TEXT) -> Typed:
    """The values in a Polars list, and their type."""
    first, *others = _elements(list_, key, guess)
    texts = nested_texts_of(list_.expr, first, *others)
    return Typed(once(texts.list.eval(as_type(pl.element(), first.type, zone))), first.type, first.elements)


def _numbers(list_: Typed, key: str, zone: str) -> pl.Expr:
    """Always as numbers, so that a fraction among integers counts."""
    elements = _elements(list_, key, FieldType.NUMBER)
    if not elements[0].type.is_numeric and elements[0].type is not FieldType.TEXT:
        raise Problem("The elements of this list are not numbers.", code="type")
    texts = nested_texts_of(list_.expr, *elements)
    return texts.list.eval(as_type(pl.element().str.strip_chars(), FieldType.NUMBER, zone))


def _from_json(elements: pl.Expr) -> pl.Expr:
    return pl.concat_str(pl.lit("["), elements.list.eval(pl.element().fill_null("null")).list.join(","), pl.lit("]"))


def _from_values(values: Typed, list_: pl.Expr) -> Typed:
    if values.type is FieldType.LIST:
        return list_of(_from_json(list_), values)
    return list_of(encoded(list_.list.eval(plain(pl.element(), values.type))), values)


def _rearranged(list_: Typed, change: Callable[[pl.Expr], pl.Expr]) -> Typed:
    return Typed(_from_json(change(nested_texts_of(list_.expr, _AS_JSON))), FieldType.LIST, list_.elements)


@entry("list_of array", "list_of(3, 1, 2)", [3, 1, 2])
def _list_of(value: Same, *others: Same, given: list[Typed]) -> Typed:
    """A list of these values."""
    type_ = given[0].type
    parts = [part for each in (value, *others) for part in (as_json(each, type_).fill_null("null"), pl.lit(","))]
    elements = merged(*(each.elements for each in given))
    text = joined(pl.lit("["), *parts[:-1], pl.lit("]"))
    escaped = type_ is FieldType.TEXT  # which may double its length
    return list_of(bounded(text, value, *others) if escaped else text, Typed(value, type_, elements))


@entry("split textsplit", "split('a,b,c', ',')", ["a", "b", "c"])
def _split(text: Shown, separator: Text) -> Typed:
    """A list of the pieces of text between separators. An Expand stage makes an event of each."""
    return list_of(bounded(encoded(known(text, separator).str.split(separator)), text), Typed(text, FieldType.TEXT))


@entry("list_length array_length cardinality", "list_length(split('a,b,c', ','))", 3)
def _length(list: List) -> Integer:
    """The number of elements."""
    return nested_texts_of(list, _AS_JSON).list.len().cast(pl.Int64)


@entry("list_get index element_at", "list_get(list_of(3, 1, 2), -1)", 2)
def _get(list: List, position: Whole, key: WrittenText = "", *, given: list[Typed], zone: str) -> Typed:
    """The element at a position from 1, or null if there is none. Position -1 is the last."""
    values = _values(given[0], key, zone)
    return Typed(at_position(known(values.expr, position), position), values.type, values.elements)


def _picking(name: str, pick: Callable[[pl.Expr], pl.Expr], help: str, gives: int) -> None:
    @entry(name, f"{name}(list_of(2, 4, 1, 3))", gives, help)
    def picked(list: List, key: WrittenText = "", *, given: list[Typed], zone: str) -> Typed:
        values = _values(given[0], key, zone)
        return Typed(pick(values.expr), values.type, values.elements)


_picking("list_first", lambda values: values.list.first(), "The first element.", 2)
_picking("list_last", lambda values: values.list.last(), "The last element.", 3)
_picking("list_min", lambda values: values.list.min(), "The lowest element.", 1)
_picking("list_max", lambda values: values.list.max(), "The highest element.", 4)


def _summing(names: str, sum_up: Callable[[pl.Expr], pl.Expr], help: str, gives: float) -> None:
    @entry(names, f"{names.split()[0]}(list_of(1, 2, 6))", gives, help)
    def summed(list: List, key: WrittenText = "", *, given: list[Typed], zone: str) -> Number:
        return finite(once(sum_up(_numbers(given[0], key, zone))))


_summing("list_sum", lambda values: values.list.sum(), "The total of the numbers in a list; 0 if it has none.", 9.0)
_summing("list_avg list_average", lambda values: values.list.mean(), "The average of the numbers in a list.", 3.0)
_summing("list_median", lambda values: values.list.median(), "The middle one of the numbers in a list.", 2.0)


@entry("list_contains array_contains", "list_contains(split('a,b', ','), 'b')", True)
def _contains(list: List, value: Same, key: WrittenText = "", *, given: list[Typed], zone: str) -> Boolean:
    """Whether a value is among the elements."""
    sought = given[1].type
    values = _values(given[0], key, zone, sought)
    among = values.expr
    if not values.type.goes_with(sought):
        raise Problem(f"The elements of this list are of the type {values.type}, and the value is not.", code="type")
    if values.type is not sought:
        among, value = _numbers(given[0], key, zone), value.cast(pl.Float64)
    return known(known(among, value).list.contains(value), value)


@entry("list_pluck pluck", 'list_pluck(to_list(\'[{"sku": "a"}, {"sku": "b"}]\'), \'sku\')', ["a", "b"])
def _pluck(list: List, key: WrittenText, *, given: list[Typed], zone: str) -> Typed:
    """From a list of objects, the list of their values for one key."""
    values = _values(given[0], key, zone)
    return _from_values(values, values.expr)


@entry("list_join array_to_string", "list_join(list_of(3, 1, 2), ' > ')", "3 > 1 > 2")
def _join(list: List, separator: Text = _COMMA, key: WrittenText = "", *, given: list[Typed], zone: str) -> Text:
    """The elements as text, with a separator between them. Nulls are skipped."""
    values = _values(given[0], key, zone)
    texts = values.expr.list.eval(as_text(pl.element(), values.type, zone))
    fits = _length(list) * (size(separator) - 1) + size(list) <= room(list)
    return pl.when(fits).then(texts).list.join(separator)


@entry("list_sort sort", "list_sort(list_of(3, 1, 2))", [1, 2, 3])
def _sort(list: List, *, given: list[Typed], zone: str) -> Typed:
    """The elements from the lowest to the highest, with nulls last."""
    if not given[0].elements or any(each.keys for each in given[0].elements):
        raise Problem("Only a list of plain values of a known type can be sorted. For objects, use list_pluck first.")
    values = _values(given[0], "", zone)
    return _from_values(values, values.expr.list.eval(pl.element().sort(nulls_last=True)))


@entry("list_distinct unique", "list_distinct(list_of(3, 1, 3))", [3, 1])
def _distinct(list: List, *, given: list[Typed]) -> Typed:
    """The elements without their repeats."""
    return _rearranged(given[0], lambda elements: elements.list.unique(maintain_order=True))


@entry("list_reverse", "list_reverse(list_of(3, 1, 2))", [2, 1, 3])
def _reverse(list: List, *, given: list[Typed]) -> Typed:
    """The elements from the last to the first."""
    return _rearranged(given[0], lambda elements: elements.list.reverse())


@entry("list_slice", "list_slice(list_of(3, 1, 2), 2, 3)", [1, 2])
def _slice(list: List, first: Whole, last: Whole = _ALL, *, given: list[Typed]) -> Typed:
    """The elements from one position to another, both included."""
    start = count_of(first, lowest=1) - 1
    count = (count_of(last) - start).clip(lower_bound=0)
    return _rearranged(given[0], lambda each: known(each, count).list.slice(start.fill_null(0), count.fill_null(0)))


@entry("list_concat", "list_concat(list_of(3), list_of(1, 2))", [3, 1, 2])
def _concat(list: List, other: List, *, given: list[Typed]) -> Typed:
    """The elements of one list, and then those of another."""
    head, tail = list.str.strip_suffix("]"), other.str.strip_prefix("[")
    both = pl.when(head == "[").then(other).when(tail == "]").then(list).otherwise(joined(head, pl.lit(","), tail))
    return Typed(known(both, list, other), FieldType.LIST, merged(*(each.elements for each in given)))


@entry("to_list", "to_list('[1, 2]')", [1, 2])
def _to_list(text: Text) -> List:
    """The list that JSON text spells. Its elements are read as text, except by `list_sum` and its like."""
    whole = text.str.json_path_match("$")
    return pl.when(text.str.contains(r"^\s*\[")).then(whole)


def _json_path(path: str) -> str:
    path = path if path.startswith("$") else f"$.{path}"
    if len(path) > 500 or not _PATH.fullmatch(path):
        raise Problem("Write the path like '$.engine.temp', '$.lines[0].sku' or '$[\"a key\"]'.", code="syntax")
    return path


@entry("json_value", "json_value('{\"engine\": {\"temp\": 90}}', '$.engine.temp')", "90")
def _json_value(json: Shown, path: Annotated[str, Written(_json_path)]) -> Text:
    """The value at a path in JSON text or in a list, as text. In a path, `[0]` is the first element."""
    return json.str.json_path_match(path)
