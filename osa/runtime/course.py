"""Takes a published plan along its logs. The same path gives new results, replays and warm starts."""

import time
from collections.abc import Iterator
from typing import Any

import polars as pl

from osa.engine.stages import build_plan
from osa.eventlog import batches, logs
from osa.eventlog.models import Log, Reader, Snapshot
from osa.runner.run import Run
from osa.runtime import frames
from osa.runtime.places import Inputs, Place, Places, clock_at, events_schema


def _stored(stored: dict[str, list[Any]]) -> Places:
    return {int(key): Place(*place) for key, place in stored.items()}


def _has_reached(here: Places, there: Places) -> bool:
    return not any(here[key].is_before(place) for key, place in there.items())


class Course:
    """A run, at places from which going on to its readers' gives exactly the state that it had there."""

    def __init__(self, spec: dict[str, Any], inputs: Inputs, read: Places, source: Reader) -> None:
        self._tables, self._references, self._given = spec["tables"], spec["references"], spec["given"]
        self._changes = [_stored(tables["from"]) for tables in self._tables]
        self._schemas = {name: frames.schema_of(self._reference(name, -1)) for name in self._references}
        streams = {name: events_schema(log) for name, log in inputs.named.items()}
        self.plan = build_plan(
            spec["stages"],
            streams[None],
            time_zone=spec["time_zone"],
            references=self._schemas.__getitem__,
            streams=streams.get,
        )
        self._fields = inputs.needed(self.plan)
        self.inputs_identity = inputs.identity
        self.identity = repr((spec["stages"], spec["time_zone"], inputs.identity, self._schemas))
        self.seconds = 0.0  # spent computing, which a replay would have to spend again
        self.late = 0  # events left out

        self.places, state = {key: Place(self._first_needed(log, read)) for key, log in inputs.logs.items()}, None
        snapshot = Snapshot.objects.filter(reader=source, identity=self.identity).defer("data").first()
        if snapshot and _has_reached(_stored(snapshot.places), self.places):
            self.places, state = _stored(snapshot.places), bytes(snapshot.data)
        self._in_force = sum(_has_reached(self.places, change) for change in self._changes) - 1
        self.run = self._new_run(state)

    def _first_needed(self, log: Log, read: Places) -> int:
        """The events before this position bear only on results that have been given."""
        reach, clock, position = self.plan.reach, clock_at(read.values()), read[log.pk].position
        if reach is None:
            return 0
        if self.plan.needs_order:
            position = 0 if clock is None else min(position, batches.position_of(log, clock - reach))
        return position if self._given is None else max(position, batches.position_of(log, self._given - reach))

    def _new_run(self, snapshot: bytes | None) -> Run:
        held = {name: self._reference(name, self._in_force) for name in self._schemas}
        return Run(self.plan, {name: frames.table(log, self._schemas[name]) for name, log in held.items()}, snapshot)

    def _reference(self, name: str, index: int) -> Log:
        return logs.head(self._tables[index]["logs"][str(self._references[name])])

    def go(self, inputs: Inputs, there: Places) -> Iterator[pl.DataFrame]:
        """The results on the way there, a move at a time. `places` says where each move ended."""
        for index in range(self._in_force + 1, len(self._changes)):
            if not _has_reached(there, self._changes[index]):
                break
            yield from self._go(inputs, self._changes[index])
            self._in_force = index
            self.run = self._new_run(self.run.snapshot())
        yield from self._go(inputs, there)

    def _go(self, inputs: Inputs, there: Places) -> Iterator[pl.DataFrame]:
        for move in inputs.moves(self.places, there, self._fields):
            began, late_before = time.perf_counter(), self.run.late
            steps = inputs.take(self.run, move)
            self.places[move.log_id] = move.to
            self.late += (self.run.late - late_before) // max(len(steps), 1)
            self.seconds += time.perf_counter() - began
            results = pl.concat([step[-1] for step in steps] or [self.plan.schema.empty()])
            yield frames.since(results, None if self._given is None else self._given + 1)
