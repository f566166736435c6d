"""Bundles: items that are saved, shared and run together."""

import codecs
import json
from collections.abc import Callable
from graphlib import CycleError, TopologicalSorter
from typing import Any

from pydantic_core import from_json

from osa.connectors.formats.json import cause_of
from osa.definitions.items import SOURCE, Exploration, Item, Reference, Use, name_space, parse_item
from osa.engine.problems import Problem, located, unknown

FORMAT = 1
MAX_ITEMS = 2000  # an import keeps every other edit waiting
MAX_CHAIN = 50


def load_bundle(text: bytes | str) -> Any:
    """The JSON of a bundle's file."""
    data = text.encode(errors="surrogatepass") if isinstance(text, str) else text
    try:
        return from_json(data.removeprefix(codecs.BOM_UTF8), allow_inf_nan=False)
    except ValueError as error:
        raise Problem(f"The bundle is not valid JSON in UTF-8: {cause_of(error)}.") from None


def parse_bundle(document: object, exists: Callable[[str, str], bool] = lambda space, name: False) -> list[Item]:
    """The bundle's items, each after those that it uses.

    `exists(name_space, name)` tells which items outside the bundle may be used.
    """
    items = parse_items(document)
    places: dict[Use, int] = {}
    for index, item in enumerate(items):
        first = places.setdefault((name_space(item.kind), item.name), index)
        if first != index:
            message = (
                f"The bundle has two items called “{item.name}” ({items[first].kind} and {item.kind}). Rename one."
            )
            raise Problem(message, path=("items", index, "name"))
    for index, item in enumerate(items):
        with located("items", index, prefix=f"{item.kind.capitalize()} “{item.name}”: "):
            _check_uses(item, {use: items[places[use]] for use in item.uses() if use in places}, places, exists)
    graph = {index: [places[use] for use in item.uses() if use in places] for index, item in enumerate(items)}
    try:
        order = list(TopologicalSorter(graph).static_order())
    except CycleError as error:
        circle = " → ".join(f"“{items[index].name}”" for index in error.args[1])
        raise Problem(f"An exploration cannot read its own results: {circle}.", path=("items",)) from None
    lengths: dict[int, int] = {}
    for index in order:
        lengths[index] = isinstance(items[index], Exploration) + max((lengths[i] for i in graph[index]), default=0)
        with located("items", index):
            check_chain(items[index].name, lengths[index])
    return [items[index] for index in order]


def check_chain(name: str, length: int) -> None:
    """`length` counts the explorations in the longest row of which each reads the one before."""
    if length > MAX_CHAIN:
        raise Problem(
            f"“{name}” would be in a chain of more than {MAX_CHAIN} explorations that read each other. "
            "Put the stages of several into one.",
            code="limit",
        )


def parse_items(document: object) -> list[Item]:
    """The bundle's items as they are listed, each checked by itself."""
    if not isinstance(document, dict) or not isinstance(document.get("items"), list):
        raise Problem('A bundle is a JSON object like {"format": 1, "items": […]}.', path=("items",))
    if document.get("format") != FORMAT:
        found = f"is in format {json.dumps(document['format'])}" if "format" in document else "names no format"
        raise Problem(f'The bundle {found}, and this release reads "format": {FORMAT}.', path=("format",))
    if len(document["items"]) > MAX_ITEMS:
        raise Problem(f"A bundle holds at most {MAX_ITEMS:,} items.", code="limit", path=("items",))
    items = []
    for index, settings in enumerate(document["items"]):
        name = settings.get("name") if isinstance(settings, dict) else None
        with located("items", index, prefix=f"Item “{name}”: " if name else f"Item {index + 1}: "):
            items.append(parse_item(settings))
    return items


def _check_uses(item: Item, found: dict[Use, Item], places: dict[Use, int], exists: Callable[[str, str], bool]) -> None:
    for space, name in item.uses():
        if (space, name) not in found and not exists(space, name):
            what = "stream or reference" if space == SOURCE else space
            raise unknown(what, name, (other for there, other in places if there == space and other != item.name))
    if isinstance(item, Exploration) and isinstance(found.get((SOURCE, item.source)), Reference):
        raise Problem(f"“{item.source}” is a reference, and an exploration starts from a stream.", path=("source",))
