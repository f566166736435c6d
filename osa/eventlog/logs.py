"""Makes logs and appends to them. An append stamps the clock and the late events, once, for all readers."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import polars as pl

from osa.engine.clock import StreamClock
from osa.engine.problems import Problem
from osa.engine.schema import EVENT_TIME, FieldType, Schema
from osa.eventlog import batches
from osa.eventlog.batches import MAX_EVENTS, MERGE_EVERY, Events
from osa.eventlog.database import now, writing
from osa.eventlog.models import FORMAT, Batch, Log, Receipt
from osa.eventlog.notices import announce


def find(name: str) -> Log | None:
    return Log.objects.filter(name=name).first()


def head(log_id: int) -> Log:
    return Log.objects.get(pk=log_id)


def create(name: str, schema: Schema | None, about: dict[str, Any]) -> Log:
    """An empty log. Whichever had the name is retired."""
    with writing():
        rename(name, None)
        announce(name)
        return Log.objects.create(name=name, fields=None if schema is None else schema.as_json(), about=about)


def rename(name: str, new: str | None) -> None:
    """With no new name, the log is retired: `sweep` deletes it once nothing reads it."""
    with writing():
        Log.objects.filter(name=name).update(name=new)
        announce(name)
        announce(new)


def sweep() -> None:
    with writing():
        Log.objects.filter(name=None, reader=None).delete()


def check_format() -> None:
    if Log.objects.filter(format__gt=FORMAT).exists():
        raise Problem("The data folder was written by a newer release of Open Stream Analytics. Upgrade to open it.")


@contextmanager
def changing(log_id: int) -> Iterator[Log]:
    """The log's head, for this writer alone. It is saved, with all that was appended, as the block ends."""
    with writing():
        log = Log.objects.select_for_update().get(pk=log_id)
        yield log
        log.save(force_update=True)
        announce(log.name)


def append_source(log: Log, frame: pl.DataFrame, schema: Schema, arrival: int | None) -> None:
    """Appends a source's events, which move its clock. `arrival` is None for those of a file."""
    clock = stream_clock(log)
    log.fields = schema.as_json()
    for part in frame.iter_slices(MAX_EVENTS):
        late = clock.stamp(part[EVENT_TIME], arrival)
        _add(log, Events(log.events, part, schema, late, clock.value), arrival or now(), "")
    advance(log, clock.value)
    log.clock_state = clock.state()


def append(log: Log, frame: pl.DataFrame, schema: Schema, *, clock: int | None = None, origin: str = "") -> None:
    """Appends events whose writer knows the clock that follows them, or else the rows of a reference."""
    log.fields = schema.as_json()
    for part in frame.iter_slices(MAX_EVENTS):
        late = None if log.clock is None else part[EVENT_TIME].to_physical() < log.clock
        _add(log, Events(log.events, part, schema, late, log.clock), now(), origin)
    advance(log, clock)


def advance(log: Log, clock: int | None) -> None:
    """Moves the clock for a writer that knows that nothing earlier will follow. It never goes back."""
    if clock is not None and (log.clock is None or clock > log.clock):
        log.clock = clock


def _add(log: Log, events: Events, arrived_at: int, origin: str) -> None:
    latest = batches.store(log, events, arrived_at, origin).latest
    if latest is not None and (log.newest is None or latest > log.newest):
        log.newest = latest
    log.events, log.arrived_at = events.stop, arrived_at
    log.late += 0 if events.late is None else int(events.late.sum())
    log.appends += 1
    if log.appends % MERGE_EVERY == 0:
        batches.merge_tail(log)


def stream_clock(log: Log) -> StreamClock:
    return StreamClock(log.tolerance, log.clock_state)


def idle(log_id: int) -> None:
    """Moves a quiet source's clock on at the pace of the wall clock."""
    with changing(log_id) as log:
        clock = stream_clock(log)
        if clock.idle(now()):
            log.clock, log.clock_state = clock.value, clock.state()


def keep_up(log_id: int, time: int) -> None:
    """Moves the clock of a source that has had no event."""
    with changing(log_id) as log:
        if not log.events:
            clock = stream_clock(log)
            clock.keep_up(time)
            log.clock, log.clock_state = clock.value, clock.state()


def arrival_times(log: Log, count: int) -> pl.Series:
    """The `event_time` of events that bring none. It is never late, even if the wall clock was set back."""
    time = max(now(), log.clock or 0)
    return pl.repeat(time, count, dtype=pl.Int64, eager=True).cast(FieldType.TIMESTAMP.dtype).alias(EVENT_TIME)


def retime(log: Log, times_of: Callable[[Events, int], pl.Series]) -> None:
    """Gives every event a new time, from its batch and arrival, and stamps them all again. Positions stay."""
    fields, log.era = log.fields, log.era + 1
    log.events = log.late = 0
    log.newest = log.clock = log.clock_state = None
    clock = stream_clock(log)
    for key in list(Batch.objects.filter(log=log).order_by("stop").values_list("pk", flat=True)):
        batch = Batch.objects.get(pk=key)
        old = batches.unpack(batch)
        times = times_of(old, batch.arrived_at).alias(EVENT_TIME)
        late = clock.stamp(times, batch.arrived_at)
        batch.delete()
        log.appends = 0  # the batches after this one are still to be read, so none may be merged yet
        _add(log, Events(old.start, old.frame.with_columns(times), old.schema, late, clock.value), batch.arrived_at, "")
    log.fields, log.clock, log.clock_state = fields, clock.value, clock.state()


def withdraw(log: Log, origin: str) -> bool:
    """Removes the batches whose origin starts so, leaving a gap in the positions. Tells whether there were any."""
    return Batch.objects.filter(log=log, origin__startswith=origin).delete()[0] > 0


def receipt(log: Log, key: str) -> dict[str, int] | None:
    return Receipt.objects.filter(log=log, key=key).values_list("answer", flat=True).first()


def keep_receipt(log: Log, key: str, answer: dict[str, int]) -> None:
    Receipt.objects.create(log=log, key=key, answer=answer, at=now())
