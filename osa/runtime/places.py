"""Places in the logs that a run reads, and the moves that take it from one to the next.

What a run has given depends only on the place that it has reached in each log, not on the order of the moves.
"""

import heapq
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from osa.engine.plan import Plan
from osa.engine.schema import EVENT_TIME, Schema
from osa.eventlog.models import Log, Reader
from osa.runner.run import Progress, Run, later, lowest_first
from osa.runtime import frames


class Place(NamedTuple):
    position: int = 0
    clock: int | None = None
    ended: bool = False

    @classmethod
    def at_head(cls, log: Log) -> "Place":
        """Time stops at the last event of a log that has ended."""
        return cls(log.events, later(log.clock, log.newest) if log.ended else log.clock, log.ended)

    @classmethod
    def of(cls, reader: Reader) -> "Place":
        return cls(reader.position, reader.clock, reader.ended)

    def is_before(self, other: "Place") -> bool:
        return self._rank < other._rank

    @property
    def _rank(self) -> tuple[int, bool, tuple[bool, int]]:
        return self.position, self.ended, lowest_first(self.clock)


Places = dict[int, Place]  # by the id of the log


def clock_at(places: Iterable[Place]) -> int | None:
    """The clock of a run that has come so far."""
    return Progress.of_all([Progress(place.clock, ended=place.ended) for place in places]).known


@dataclass(frozen=True)
class Move:
    log_id: int
    to: Place
    events: pl.DataFrame | None = None
    late: pl.Series | None = None


def by_clock(*series: Iterable[Move]) -> Iterator[Move]:
    """The moves in several logs, taking turns so that few events have to wait for the other logs."""
    return heapq.merge(*series, key=lambda move: lowest_first(move.to.clock))


class Inputs:
    """The heads of the logs that a run reads: its source, which is None here, and its other streams by name."""

    def __init__(self, named: Mapping[str | None, Log]) -> None:
        self.logs = {log.pk: log for log in named.values()}
        self.named = {name: self.logs[log.pk] for name, log in named.items()}
        self.source = self.named[None]

    @property
    def identity(self) -> list[str]:
        return [log.identity for log in self.named.values()]

    @property
    def places(self) -> Places:
        return {key: Place.at_head(log) for key, log in self.logs.items()}

    @property
    def ended(self) -> bool:
        return all(log.ended for log in self.logs.values())

    def with_heads(self, heads: Mapping[int, Log]) -> "Inputs":
        return Inputs({name: heads.get(log.pk, log) for name, log in self.named.items()})

    def needed(self, plan: Plan) -> dict[int, Schema]:
        """The fields of each log on which the plan's results depend."""
        names = {key: {EVENT_TIME} for key in self.logs}
        for name, log in self.named.items():
            names[log.pk] |= plan.needed_fields(name)
        return {
            key: Schema(field for field in events_schema(log) if field.name in names[key])
            for key, log in self.logs.items()
        }

    def moves(self, here: Places, there: Places, fields: Mapping[int, Schema]) -> Iterator[Move]:
        """Over the events as they were logged. In a log where `here` is the later place, there are none."""
        return by_clock(*(_moves(log, here[key], there[key], fields[key]) for key, log in self.logs.items()))

    def take(self, run: Run, move: Move) -> list[list[pl.DataFrame]]:
        """The run's steps for a move. There are several if the log is more than one of its inputs."""
        names = [name for name in run.inputs if self.named[name].pk == move.log_id]
        return [run.step(move.events, late=move.late, clock=move.to.clock, end=move.to.ended, stream=n) for n in names]


def events_schema(log: Log) -> Schema:
    """Until a stream has fields of its own, its events have just their time."""
    return log.schema or Schema.of_events([])


def _moves(log: Log, here: Place, there: Place, fields: Schema) -> Iterator[Move]:
    for events in frames.read(log, here.position, there.position, fields):
        arrived = events.stop == there.position and there.clock is not None
        here = there if arrived else Place(events.stop, later(here.clock, events.clock))
        yield Move(log.pk, here, events.frame, events.late)
    if here.is_before(there):
        yield Move(log.pk, there)
