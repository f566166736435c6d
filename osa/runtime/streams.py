"""Opens a stream's or a reference's log, and keeps it true to the item as that is edited."""

from typing import Any

import polars as pl

from osa.catalog import lookup, uploads
from osa.catalog.models import Item
from osa.connectors.decode import read_file
from osa.engine.schema import EVENT_TIME, Field, FieldType, Schema
from osa.eventlog import aside, leases, logs
from osa.eventlog.batches import Events
from osa.eventlog.database import writing
from osa.eventlog.models import Log
from osa.runtime import frames, jobs, origins, wiring
from osa.runtime.names import job_name, log_name, shelf_name

SMALL_FILE = 16 * 2**20  # loaded before the answer; a larger one is left to a job


def log_of(item: Item) -> Log:
    """The log of a stream or a reference."""
    return logs.find(log_name(item.pk)) or open_log(item)


def open_log(item: Item) -> Log:
    """Does nothing where the log already matches the item."""
    if item.kind == "reference":
        _load_reference(item)
    else:
        _open_stream(item)
    log = Log.objects.get(name=log_name(item.pk))
    if log.schema is not None and log.fields != item.fields:
        lookup.set_fields(item.pk, log.schema)
    return log


def _is_current(log: Log | None, about: dict[str, Any]) -> bool:
    return log is not None and log.about["settings"] == about["settings"]


def _load_reference(item: Item) -> None:
    """Each state of a reference is a log of its own, kept for as long as a replay may need it."""
    about = origins.notes_for(item)
    if _is_current(logs.find(log_name(item.pk)), about):
        return
    decoded = read_file(uploads.resolve(about["file"]), origins.reading(about))
    with writing():
        item.refresh_from_db()
        if origins.settings_of(item) != about["settings"]:
            return  # a later edit loads its own file
        old = logs.find(log_name(item.pk))
        with logs.changing(logs.create(log_name(item.pk), decoded.schema, about).pk) as log:
            logs.append(log, decoded.frame, decoded.schema)
            aside.keep(log, decoded.set_aside)
            log.ended = True
        if old:
            wiring.reference_replaced(old)


def _open_stream(item: Item) -> None:
    name = log_name(item.pk)
    with writing():
        item.refresh_from_db()
        about, old = origins.notes_for(item), logs.find(name)
        if old and _is_current(old, about) and (old.fields or not item.fields):
            return
        was = old.about["type"] if old else None
        if about["type"] == "file":
            if was == "rest":
                logs.rename(name, shelf_name(item.pk))
            if old and old.about["file"] == about["file"]:
                about["corrections"] = old.about.get("corrections", {})
        elif was != about["type"]:
            logs.rename(name, shelf_name(item.pk) if was == "rest" else None)
            if about["type"] == "rest":
                logs.rename(shelf_name(item.pk), name)
        lease = restart(item, about, old)
    if lease:
        jobs.run(lease)


def restart(item: Item, about: dict[str, Any], old: Log | None) -> leases.Lease | None:
    """Starts the stream on these notes, in the caller's transaction. Gives the lease of a load to do at once."""
    name, job = log_name(item.pk), job_name(item.pk)
    kept = None if about["type"] == "file" else logs.find(name)
    with logs.changing((kept or logs.create(name, item.schema, about)).pk) as log:
        if about["type"] == "file":
            stream = origins.declared(about)
            log.tolerance = 0 if stream.source.sort else stream.tolerance_micros
        else:
            _adapt(log, about, item.schema)
    if about["type"] == "rest":
        leases.remove(job)
    else:
        leases.assign(job, {"work": "play" if about["type"] == "file" else "generate", "item": item.pk, "log": log.pk})
    if old:
        wiring.source_changed(old, log)
    small = origins.is_loading(log) and uploads.resolve(about["file"]).stat().st_size <= SMALL_FILE
    return leases.claim(job) if small else None


def _adapt(log: Log, about: dict[str, Any], expected: Schema | None) -> None:
    """A live stream keeps its events through any edit. Later ones are read in the new way.

    Until it has any, its fields are those `expected` from an example.
    """
    before, stream = origins.declared(log.about), origins.declared(about)
    retimed = about["type"] == "rest" and before.time_field != stream.time_field
    if expected and not log.events:
        about["learnt"] = {"shape": _as_sent(expected, stream.time_field).as_json()}
    elif learnt := log.about.get("learnt"):
        about["learnt"] = learnt | ({"time_unit": None} if retimed else {})
    reading = origins.reading(about)
    log.about, log.tolerance = about, stream.tolerance_micros if about["type"] == "rest" else 0
    log.fields = None if reading.shape is None else reading.schema.as_json()

    def times_of(events: Events, arrival: int) -> pl.Series:
        if not stream.time_field:
            return pl.repeat(arrival, events.frame.height, dtype=FieldType.TIMESTAMP.dtype, eager=True)
        times = frames.values_as(events, Field(stream.time_field, FieldType.TIMESTAMP), reading)
        return times.alias(EVENT_TIME).fill_null(events.frame[EVENT_TIME])

    if retimed:
        logs.retime(log, times_of)


def _as_sent(schema: Schema, time_field: str | None) -> Schema:
    """The fields of events as their sender names them, before the stream adds its own `event_time`."""
    if (time_field or "").casefold() == EVENT_TIME:
        return schema
    sent = (field for field in schema if field.name != EVENT_TIME)
    return Schema(field.named(EVENT_TIME) if field.name == f"input_{EVENT_TIME}" else field for field in sent)
