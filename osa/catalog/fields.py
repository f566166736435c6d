"""Works out the fields of a stream, reference or shape. It may read a file, so it is called before a transaction."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from osa import definitions
from osa.catalog import uploads
from osa.catalog.lookup import named
from osa.catalog.models import Item
from osa.connectors.generator import GeneratorSource
from osa.connectors.reading import Reading
from osa.connectors.rest import RestSource
from osa.connectors.samples import sample, sample_generator
from osa.definitions import Reference, Shape, Stream
from osa.engine.problems import Problem, located
from osa.engine.schema import Field, Schema

_READING_SETTINGS = ("source", "shape", "widen", "time_field", "time_zone", "time_unit")

Json = dict[str, Any]
Fields = list[Json] | None  # as an item stores them


def as_shape(fields: list[Json]) -> Schema:
    """Checks the fields that a wizard sends."""
    with located():
        return Shape.model_validate({"name": "unsaved", "fields": fields}).as_schema()


def named_shape(declared: definitions.Item) -> Schema | None:
    name = getattr(declared, "shape", None)
    with located("shape"):
        return named("shape", name).schema if name else None


def reads_as_before(item: Item, declared: definitions.Item) -> bool:
    """Whether an edit leaves a stream or reference with the fields that it has."""
    if not isinstance(declared, Stream | Reference):
        return False
    if all(isinstance(each.source, RestSource) and not each.shape for each in (item.declared, declared)):
        return True  # they come from its events, which no edit changes
    edited = declared.as_json()
    return all(item.definition.get(key) == edited.get(key) for key in _READING_SETTINGS)


def find(declared: definitions.Item, shape: Schema | None, text: str | None = None) -> Fields:
    """What the item gives. A file that cannot be read as it says is refused here.

    `text` holds examples of a REST stream's events, which give it fields before any arrive.
    """
    if isinstance(declared, Shape):
        return declared.as_schema().as_json()
    if not isinstance(declared, Stream | Reference):
        return shape.as_json() if shape else None
    if uploads.path_in(declared):
        shape = Schema.from_json(sample_of(declared, shape)["fields"])
    elif text and shape is None:  # a field that is null in every example waits for an event to show its type
        example = sample_of(declared, None, text)
        empty = {name for name in (example["rows"] or [{}])[0] if all(row[name] is None for row in example["rows"])}
        shape = Schema.from_json(field for field in example["fields"] if field["name"] not in empty)
    return given_by(declared, shape)


def given_by(declared: Stream | Reference, shape: Schema | None) -> Fields:
    reading = declared.reading(shape)
    if reading.shape is None:
        return None
    if reading.time_field:
        with located("time_field"):
            reading.shape[reading.time_field]
    return reading.schema.as_json()


def sample_of(declared: definitions.Item, shape: Schema | None, text: str | None = None) -> Json:
    """The fields and first rows of the item's file or generator, or else of `text`."""
    if not isinstance(declared, Stream | Reference):
        raise Problem("Only a stream or a reference has data to sample.", path=("kind",))
    if isinstance(declared.source, GeneratorSource):
        return sample_generator(declared.source).as_json()
    if path := uploads.path_in(declared):
        with located("source", "path"):
            file = uploads.resolve(path)
        return _sample_file(file, declared.reading(None), None if shape is None else tuple(shape))
    if not text:
        raise Problem("Paste a few events, as they will be sent.", code="incomplete", path=("sample",))
    return sample(text.encode(), declared.reading(shape)).as_json()


@lru_cache(maxsize=8)  # an upload never changes, and a wizard saves with the settings that it has just sampled
def _sample_file(file: Path, reading: Reading, shape: tuple[Field, ...] | None) -> Json:
    return sample(file, replace(reading, shape=None if shape is None else Schema(shape))).as_json()


def sample_unsaved(definition: Json, own_fields: list[Json] | None = None, sample: str | None = None) -> Json:
    """For a wizard, where the item may have no name yet."""
    declared = definitions.parse_item(definition | {"name": "unsaved"})
    return sample_of(declared, named_shape(declared) if own_fields is None else as_shape(own_fields), sample)
