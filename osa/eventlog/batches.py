"""Packs events into stored batches, reads them back by position, and merges small ones."""

import io
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
import polars as pl
from django.db.models import F, Max, Min, QuerySet, Sum
from django.db.models.functions import Least

from osa.engine.schema import EVENT_TIME, Schema
from osa.eventlog.models import Batch, Log

MAX_EVENTS = 65_536
PAGE_EVENTS = 4 * MAX_EVENTS
MERGE_EVERY = 64
_SMALL = MAX_EVENTS // (2 * MERGE_EVERY)


@dataclass(frozen=True)
class Events:
    """A run of a log's events, from position `start`."""

    start: int
    frame: pl.DataFrame
    schema: Schema
    late: pl.Series | None = None
    clock: int | None = None  # after the last of them, where the log recorded it

    @property
    def stop(self) -> int:
        return self.start + self.frame.height

    def between(self, start: int, stop: int) -> "Events":
        start, stop = max(start, self.start), min(stop, self.stop)
        part = slice(start - self.start, stop - self.start)
        late = None if self.late is None else self.late[part]
        return Events(start, self.frame[part], self.schema, late, self.clock if stop == self.stop else None)


def joined(runs: list[Events]) -> Events:
    """Neighbouring runs of one schema, as one."""
    if len(runs) == 1:
        return runs[0]
    late = None
    if any(run.late is not None for run in runs):
        marks = [np.zeros(run.frame.height, bool) if run.late is None else run.late.to_numpy() for run in runs]
        late = pl.Series(np.concatenate(marks))
    return replace(runs[-1], start=runs[0].start, frame=pl.concat([run.frame for run in runs], rechunk=True), late=late)


def store(log: Log, events: Events, arrived_at: int, origin: str) -> Batch:
    data = io.BytesIO()
    events.frame.rechunk().write_ipc_stream(data, compression="lz4")
    times = events.frame[EVENT_TIME].to_physical() if EVENT_TIME in events.frame.columns else pl.Series(dtype=pl.Int64)
    late = events.late
    return Batch.objects.create(
        log=log,
        start=events.start,
        stop=events.stop,
        earliest=times.min(),  # type: ignore[misc]
        latest=times.max(),
        arrived_at=arrived_at,
        clock=events.clock,
        origin=origin,
        fields=events.schema.as_json(),
        late=np.packbits(late.to_numpy()).tobytes() if late is not None and late.any() else None,
        data=data.getvalue(),
    )


def unpack(batch: Batch, only: Collection[str] | None = None) -> Events:
    """`only` names the fields to decode, in lower case."""
    fields = list(enumerate(Schema.from_json(batch.fields)))
    kept = [(index, field) for index, field in fields if only is None or field.name.casefold() in only] or fields
    frame = pl.read_ipc_stream(io.BytesIO(batch.data), columns=[index for index, _ in kept] if kept != fields else None)
    late = None
    if batch.late:
        late = pl.Series(np.unpackbits(np.frombuffer(batch.late, np.uint8), count=frame.height).astype(bool))
    return Events(batch.start, frame, Schema(field for _, field in kept), late, batch.clock)


def pages(log: Log, start: int, stop: int, only: Collection[str] | None = None) -> Iterator[list[Events]]:
    """The events between two positions, a bounded number at a time. The runs of a page differ in schema."""
    while start < stop:
        limit = min(stop, start + PAGE_EVENTS)
        found = Batch.objects.filter(log=log, stop__gt=start, stop__lt=limit + MAX_EVENTS, start__lt=limit)
        runs = [unpack(batch, only).between(start, stop) for batch in found.order_by("stop")]
        if runs:
            yield [joined(list(alike)) for _, alike in groupby(runs, lambda run: run.schema)]
        start = max(limit, runs[-1].stop) if runs else limit


def position_of(log: Log, time: int) -> int:
    """A position before which every event is earlier than `time`."""
    first = _known(log).filter(latest__gte=time).order_by("stop").values_list("start", flat=True).first()
    return log.events if first is None else first


def earliest_from(log: Log, position: int) -> int | None:
    """A time that no event from this position on is earlier than. None if there is no such event."""
    if position >= log.events:
        return None
    return _known(log).filter(stop__gt=position).aggregate(time=Min("earliest"))["time"]


def latest_before(log: Log, position: int) -> int | None:
    """A time that no event before this position is later than. None if there is no such event."""
    if not position:
        return None
    return Batch.objects.filter(log=log, start__lt=position).aggregate(time=Max("latest"))["time"]


def first_arrival(log: Log) -> int:
    """When the first of its batches was complete."""
    return _known(log).order_by("stop").values_list("arrived_at", flat=True).first() or log.created_at


def schemas(log: Log) -> list[Schema]:
    """Each schema that its batches have, the oldest first."""
    found = _known(log).values_list("fields").annotate(first=Min("stop")).order_by("first")
    return [Schema.from_json(fields) for fields, _ in found]


def count(log: Log) -> int:
    """How many events it holds, which is fewer than its last position if some were withdrawn."""
    return _known(log).aggregate(count=Sum(Least("stop", log.events) - F("start")))["count"] or 0


def start_of_last(log: Log, count: int) -> int:
    """The position from which it holds that many events."""
    for start, stop in _known(log).order_by("-stop").values_list("start", "stop")[:count]:
        count -= min(stop, log.events) - start
        if count <= 0:
            return start - count
    return 0


def _known(log: Log) -> QuerySet[Batch]:
    return Batch.objects.filter(log=log, start__lt=log.events)


def merge_tail(log: Log) -> None:
    """Joins the small batches at the end of the log, since reading costs more for each batch than for each event."""
    newest = Batch.objects.filter(log=log).order_by("-stop").defer("data")[: 2 * MERGE_EVERY]
    first = None
    for batch in newest:
        alike = (batch.fields, batch.origin) == (newest[0].fields, newest[0].origin)
        if batch.stop - batch.start > _SMALL or not alike or (first and first.start != batch.stop):
            break
        first = batch
    if first and first != newest[0]:
        tail = Batch.objects.filter(log=log, stop__gte=first.stop).order_by("stop")
        events = joined([unpack(batch) for batch in tail])
        tail.delete()
        store(log, events, newest[0].arrived_at, first.origin)
