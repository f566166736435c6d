"""Runs stages that are not published over a log's history, for the preview and for downloads."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from osa.catalog import lookup
from osa.definitions import SOURCE
from osa.engine.durations import Duration
from osa.engine.plan import Plan
from osa.engine.problems import Problem, located
from osa.engine.schema import EVENT_TIME, Schema
from osa.engine.stages import Outline, outline
from osa.eventlog import batches, logs
from osa.eventlog.batches import Events
from osa.eventlog.models import Log
from osa.runner.run import Run
from osa.runtime import history, streams
from osa.runtime.names import log_name


@dataclass(frozen=True)
class Draft:
    """Stages, with the logs that their names stand for."""

    log: Log
    time_zone: str
    outline: Outline
    references: dict[str, Log]

    @classmethod
    def of(cls, source_name: str, stages: Sequence[dict[str, Any]], time_zone: str | None) -> "Draft":
        with located("source"):
            source = lookup.named(SOURCE, source_name)
            if source.kind == "reference":
                raise Problem(f"“{source.name}” is a reference, and an exploration starts from a stream.")
            log = streams.log_of(source) if source.kind == "stream" else logs.find(log_name(source.pk))
            if log is None or not log.about:
                raise Problem(f"Publish “{source.name}” first: only then does it give results.", code="not_published")
        references: dict[str, Log] = {}

        def reference_schema(name: str) -> Schema:
            references[name] = streams.log_of(lookup.named("reference", name))
            return references[name].schema or Schema()

        zone, schema = time_zone or lookup.time_zone_of(source), log.schema or Schema.of_events([])
        return cls(log, zone, outline(stages, schema, time_zone=zone, references=reference_schema), references)

    @property
    def logs(self) -> list[Log]:
        return [self.log, *self.references.values()]

    def run(self, plan: Plan) -> Run:
        return Run(plan, {name: history.table(self.references[name]) for name in plan.references})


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


def since(frame: pl.DataFrame, time: int | None) -> pl.DataFrame:
    if time is None:
        return frame
    kept = frame[EVENT_TIME].to_physical() >= time
    return frame if kept.all() else frame.filter(kept)


def replay(run: Run, log: Log, pages: Iterable[Events], earliest: int | None) -> Iterator[list[pl.DataFrame]]:
    """Steps through the pages, which end at the log's head. The clock waits for every event, so none is late."""
    for page in pages:
        to_come = batches.earliest_from(log, page.stop)
        clock = log.clock if to_come is None or log.clock is None else min(to_come, log.clock)
        yield run.step(since(page.frame, earliest), clock=clock)
    yield run.step(clock=log.clock, end=log.ended)
