"""Reads a log's events in one schema, whichever they were stored in."""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from osa.connectors.decode import read_body
from osa.connectors.formats.raw import nulls
from osa.connectors.formats.writers import json_lines
from osa.connectors.reading import Reading
from osa.engine.schema import EVENT_TIME, Field, FieldType, Schema
from osa.eventlog import batches
from osa.eventlog.batches import Events
from osa.eventlog.models import Log

_AS_STORED = Reading()


def read(log: Log, start: int, stop: int, schema: Schema) -> Iterator[Events]:
    """The events between two positions, a page at a time. Only the schema's fields are decoded."""
    for runs in batches.pages(log, start, stop, {name.casefold() for name in schema.names}):
        yield batches.joined([replace(run, frame=conform(run, schema), schema=schema) for run in runs])


def conform(events: Events, schema: Schema) -> pl.DataFrame:
    """A field that the events lack is null, and so is a value that does not fit its field's new type."""
    if events.schema == schema:
        return events.frame
    return pl.DataFrame([values_as(events, field) for field in schema])


def values_as(events: Events, field: Field, reading: Reading = _AS_STORED) -> pl.Series:
    if field.name not in events.schema:
        return nulls(field.type, events.frame.height).alias(field.name)
    stored = events.schema[field.name]
    values = events.frame[stored.name].alias(field.name)
    if stored.type == field.type or (stored.type, field.type) == (FieldType.INTEGER, FieldType.NUMBER):
        return values.cast(field.type.dtype)
    # As though they were sent again. The row numbers keep a null from being read as an empty row.
    row = Field("row", FieldType.INTEGER)
    numbered = pl.DataFrame({"row": pl.int_range(len(values), eager=True), "value": values})
    body = json_lines(numbered, Schema([row, Field("value", stored.type)]))
    reading = replace(reading, shape=Schema([row, Field("value", field.type)]), inferred=False, timed=False)
    return (
        read_body(body, "application/x-ndjson", replace(reading, time_field=None), 0).frame["value"].alias(field.name)
    )


def table(log: Log, schema: Schema) -> pl.DataFrame:
    """All of a log at once, as a reference's rows are needed."""
    return pl.concat([schema.empty(), *(events.frame for events in read(log, 0, log.events, schema))], rechunk=True)


def since(frame: pl.DataFrame, time: int | None) -> pl.DataFrame:
    if time is None:
        return frame
    kept = frame[EVENT_TIME].to_physical() >= time
    return frame if kept.all() else frame.filter(kept)


def schema_of(log: Log) -> Schema:
    return log.schema or Schema()
