"""Takes a published plan along its log. The same path gives new results, replays and warm starts."""

import time
from collections.abc import Iterator
from typing import Any

import polars as pl

from osa.engine.schema import Schema
from osa.engine.stages import build_plan
from osa.eventlog import batches, logs
from osa.eventlog.models import Log, Reader, Snapshot
from osa.runner.run import Run
from osa.runtime import frames

Place = tuple[int, int | None]  # a position in the log, and the clock there


def _rank(position: int, clock: int | None) -> tuple[int, float]:
    """Puts places in order."""
    return position, float("-inf") if clock is None else clock


class Course:
    """A run, at a place from which going on to the reader's gives exactly the state that it had there."""

    def __init__(self, spec: dict[str, Any], source: Log, reader: Reader) -> None:
        self._tables = spec["tables"]
        self._references = spec["references"]
        self._schemas = {name: frames.schema_of(self._reference(name, -1)) for name in self._references}
        self.plan = build_plan(
            spec["stages"], frames.schema_of(source), time_zone=spec["time_zone"], references=self._schemas.__getitem__
        )
        needed = self.plan.needed_fields()
        self._read = Schema(field for field in self.plan.source if field.name in needed)
        self.source_identity = source.identity
        self.identity = repr((spec["stages"], spec["time_zone"], source.identity, self._schemas))
        self.seconds = 0.0  # spent computing, which a replay would have to spend again
        self.late = 0  # events left out

        self.position, self.clock = self._earliest_needed(source, reader), None
        snapshot = Snapshot.objects.filter(reader=reader, identity=self.identity, position__gte=self.position).first()
        if snapshot:
            self.position, self.clock = snapshot.position, snapshot.clock
        self._in_force = self._tables_due()
        self.run = self._new_run(bytes(snapshot.data) if snapshot else None)

    def _earliest_needed(self, source: Log, reader: Reader) -> int:
        if not self.plan.needs_order:
            return reader.position
        if self.plan.reach is None or reader.clock is None:
            return 0
        return min(reader.position, batches.position_of(source, reader.clock - self.plan.reach))

    def _tables_due(self) -> int:
        here = _rank(self.position, self.clock)
        return sum(_rank(tables["position"], tables["clock"]) <= here for tables in self._tables) - 1

    def _new_run(self, snapshot: bytes | None) -> Run:
        held = {name: self._reference(name, self._in_force) for name in self._schemas}
        return Run(self.plan, {name: frames.table(log, self._schemas[name]) for name, log in held.items()}, snapshot)

    def _reference(self, name: str, index: int) -> Log:
        return logs.head(self._tables[index]["logs"][str(self._references[name])])

    def go(self, source: Log, place: Place) -> Iterator[pl.DataFrame]:
        """The results on the way to `place`, a step at a time. `position` and `clock` say where each step ended."""
        for index in range(self._in_force + 1, len(self._tables)):
            change = self._tables[index]["position"], self._tables[index]["clock"]
            if _rank(*change) > _rank(*place):
                break
            yield from self._go(source, *change)
            self._in_force = index
            self.run = self._new_run(self.run.snapshot())
        yield from self._go(source, *place)

    def _go(self, source: Log, stop: int, clock: int | None) -> Iterator[pl.DataFrame]:
        for events in frames.read(source, self.position, stop, self._read):
            reached = clock if events.stop == stop and clock is not None else events.clock
            yield self._step(events.stop, reached, events.frame, events.late)
        if _rank(stop, clock) > _rank(self.position, self.clock):
            yield self._step(stop, clock)

    def _step(
        self, position: int, clock: int | None, events: pl.DataFrame | None = None, late: pl.Series | None = None
    ) -> pl.DataFrame:
        began, late_before = time.perf_counter(), self.run.late
        if clock is not None and (self.clock is None or clock > self.clock):
            self.clock = clock
        results = self.run.step(events, late=late, clock=self.clock)[-1]
        self.position = position
        self.late += self.run.late - late_before
        self.seconds += time.perf_counter() - began
        return results
