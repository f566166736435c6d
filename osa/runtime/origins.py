"""The notes kept with a log on where its events come from."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from osa.catalog import lookup
from osa.catalog.models import Item
from osa.connectors.reading import Decoded, Reading
from osa.connectors.values.elements import settled
from osa.definitions import Reference, Stream, parse_item
from osa.engine.schema import Field, FieldType, Schema
from osa.eventlog.models import Log

_LABELS = ("name", "description", "tags", "shape")


def settings_of(item: Item) -> dict[str, Any]:
    """All that decides a stream's events or a reference's rows. An edit that leaves it alone changes nothing."""
    shape = lookup.shape_of(item)
    definition = {key: value for key, value in item.definition.items() if key not in _LABELS}
    return {"definition": definition, "shape": None if shape is None else shape.as_json()}


def notes_for(item: Item) -> dict[str, Any]:
    """`type`, `file` and `pace` pass on to the logs of the explorations that read it."""
    source = item.definition["source"]
    pace = (source.get("speed") or (1 if source.get("loop") else None)) if source["type"] == "file" else 1
    return {"settings": settings_of(item), "type": source["type"], "file": source.get("path"), "pace": pace}


def notes_for_results(source: Log, inputs: Collection[Log]) -> dict[str, Any]:
    kind, paces = "file" if all(map(is_file, inputs)) else "live", (log.about.get("pace") for log in inputs)
    return {"type": kind, "file": source.about.get("file"), "pace": max(filter(None, paces), default=None)}


def declared(about: dict[str, Any]) -> Any:
    """The `Stream` or `Reference` that the notes were made for."""
    return parse_item(about["settings"]["definition"] | {"name": "source"})


def reading(about: dict[str, Any]) -> Reading:
    item: Stream | Reference = declared(about)
    learnt = about.get("learnt", {})
    if isinstance(item, Stream) and not item.time_unit:
        item = item.model_copy(update={"time_unit": learnt.get("time_unit")})
    named = about["settings"]["shape"]
    shape = named or learnt.get("shape")
    if shape is None:
        return item.reading(None, inferred=True)
    seen = Schema.from_json(learnt.get("shape") or ())
    given = item.reading(Schema.from_json(shape), inferred=not named)
    fields = Schema(_as_seen(field, seen, given.widen) for field in given.shape or ())
    return replace(given, shape=fields, undecided=frozenset(() if named else learnt.get("undecided", ())))


def _as_seen(field: Field, seen: Schema, widen: frozenset[str]) -> Field:
    """The data may have widened an integer, and adds to what a shape says of a list's elements."""
    if field.type is FieldType.INTEGER and field.name.casefold() in widen and field.name in seen:
        return replace(field, type=FieldType.NUMBER) if seen[field.name].type is FieldType.NUMBER else field
    if field.type is not FieldType.LIST or field.name not in seen:
        return field
    return replace(field, elements=settled(field.elements, seen[field.name].elements))


def learn(about: dict[str, Any], decoded: Decoded) -> None:
    """Notes what the data has shown, so that what comes next is read in the same way."""
    shape = decoded.reading.shape
    about["learnt"] = {
        "shape": shape.as_json() if shape else None,
        "time_unit": decoded.reading.time_unit,
        "undecided": sorted(decoded.reading.undecided),
    }


def is_file(log: Log) -> bool:
    return log.about.get("type") == "file"


def is_loading(log: Log) -> bool:
    return is_file(log) and not log.about["pace"] and not log.ended


def is_whole(log: Log) -> bool:
    """Whether all that it will ever hold is there, or is on its way as fast as it can come."""
    return log.ended or is_loading(log)


def starts_with_file(log: Log) -> bool:
    """Whether it is a file's, or holds the results of an exploration whose source is. Those are read from the start."""
    return log.about.get("file") is not None
