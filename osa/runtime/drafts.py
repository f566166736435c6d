"""Runs stages that are not published over their inputs' history, for the preview and for downloads."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from osa.catalog import lookup
from osa.catalog.models import Item
from osa.definitions import SOURCE
from osa.engine.durations import Duration
from osa.engine.plan import Plan
from osa.engine.problems import Problem, located
from osa.engine.schema import Schema
from osa.engine.stages import Outline, outline
from osa.eventlog import batches, logs
from osa.eventlog.batches import Events
from osa.eventlog.models import Log
from osa.runner.run import Run
from osa.runtime import frames, history, streams
from osa.runtime.names import log_name
from osa.runtime.places import Inputs, Move, Place, by_clock, events_schema


@dataclass(frozen=True)
class Draft:
    """Stages, with the logs that their names stand for."""

    inputs: Inputs
    time_zone: str
    outline: Outline
    references: dict[str, Log]
    seen: dict[str, str | None]  # each log that the outline rests on, with its identity unless it was not there

    @classmethod
    def of(cls, source_name: str, stages: Sequence[dict[str, Any]], time_zone: str | None) -> "Draft":
        found: dict[str, Log] = {}
        seen: dict[str, str | None] = {}

        def log_of(item: Item) -> Log:
            if item.name not in found:
                log = streams.log_of(item) if item.kind != "exploration" else current(log_name(item.pk))
                seen[log_name(item.pk)] = log.identity if log else None
                if log is None:
                    raise lookup.not_published(item)
                found[item.name] = log
            return found[item.name]

        def reference(name: str) -> Schema:
            return frames.schema_of(log_of(lookup.named("reference", name)))

        def stream(name: str) -> Schema | None:
            item = lookup.stream_named(name)
            return None if item is None else events_schema(log_of(item))

        with located("source"):
            source = lookup.named(SOURCE, source_name)
            if source.kind == "reference":
                raise Problem(f"“{source.name}” is a reference, and an exploration starts from a stream.")
            log = log_of(source)
        zone = time_zone or lookup.time_zone_of(source)
        planned = outline(stages, events_schema(log), time_zone=zone, references=reference, streams=stream)
        inputs = Inputs({None: log} | {name: found[name] for name in planned.plan.streams})
        return cls(inputs, zone, planned, {name: found[name] for name in planned.plan.references}, seen)

    def run(self) -> Run:
        return Run(self.outline.plan, {name: history.table(log) for name, log in self.references.items()})


def current(name: str) -> Log | None:
    """The log of that name, unless it only stands in for the results of an exploration that was never published."""
    log = logs.find(name)
    return log if log and log.about else None


def history_length(text: str) -> int | None:
    """None for all of it."""
    try:
        return None if text == "all" else Duration.parse(text).micros
    except ValueError as error:
        raise Problem(f"Check “history”: {error}, or all.", path=("history",)) from None


def history_start(log: Log, length: int | None) -> int | None:
    return None if length is None or log.newest is None else log.newest - length


def lead_in(plan: Plan, start: int | None) -> int | None:
    """How early to begin reading for the results from `start` on to be whole. None for the log's beginning."""
    return None if start is None or plan.reach is None else start - plan.reach


def replay(
    run: Run, inputs: Inputs, pages: Mapping[int, Iterable[Events]], earliest: int | None
) -> Iterator[list[pl.DataFrame]]:
    """Steps through each log's pages, which end at its head. The clock waits for every event, so none is late.

    A log that is still empty is taken to have ended, so that it holds nothing back.
    """

    def moves(log: Log) -> Iterator[Move]:
        for page in pages[log.pk]:
            to_come = batches.earliest_from(log, page.stop)
            clock = log.clock if to_come is None or log.clock is None else min(to_come, log.clock)
            yield Move(log.pk, Place(page.stop, clock), frames.since(page.frame, earliest))
        yield Move(log.pk, Place.at_head(log) if log.events else Place(ended=True))

    for move in by_clock(*map(moves, inputs.logs.values())):
        yield from inputs.take(run, move)
