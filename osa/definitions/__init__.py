"""The kinds of catalog item, and bundles of them."""

from osa.definitions.items import (
    KINDS,
    SOURCE,
    SOURCE_KINDS,
    Connection,
    Exploration,
    Item,
    Map,
    Reference,
    Shape,
    Stream,
    Target,
    name_space,
    parse_item,
)

__all__ = [
    "KINDS",
    "SOURCE",
    "SOURCE_KINDS",
    "Connection",
    "Exploration",
    "Item",
    "Map",
    "Reference",
    "Shape",
    "Stream",
    "Target",
    "name_space",
    "parse_item",
]
