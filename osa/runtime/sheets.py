"""Lays out a log as one CSV table, though the fields of its events may differ from batch to batch."""

from collections.abc import Iterable, Iterator
from itertools import chain

import polars as pl

from osa.connectors.formats.writers import csv_bytes
from osa.engine.schema import Field, Schema
from osa.eventlog import batches
from osa.eventlog.batches import Events
from osa.eventlog.models import Log
from osa.runtime import frames


def all_fields(schemas: Iterable[Schema]) -> Schema:
    """A column for each field that any of them has, spelt as it first was."""
    first: dict[str, Field] = {}
    for field in chain.from_iterable(schemas):
        first.setdefault(field.name.casefold(), field)
    return Schema.of_events(first.values())


def columns_of(log: Log) -> Schema:
    return all_fields(batches.schemas(log) or [frames.schema_of(log)])


def under(columns: Schema, events: Events) -> tuple[pl.DataFrame, Schema]:
    """The events in those columns. Each value keeps its own type, since all become text."""
    schema = Schema([*columns, *(field for field in events.schema if field.name in columns)])
    return frames.conform(events, schema), schema


def csv_of(log: Log, columns: Schema) -> Iterator[bytes]:
    yield csv_bytes(columns.empty(), columns)
    for runs in batches.pages(log, 0, log.events):
        for events in runs:
            yield csv_bytes(*under(columns, events), header=False)
