"""The job of a published exploration. Its results and its position are committed together: exactly once."""

import time
from collections.abc import Iterator
from functools import partial

import polars as pl

from osa.catalog import lookup
from osa.eventlog import logs
from osa.eventlog.database import sharing_a_commit
from osa.eventlog.leases import Lease
from osa.eventlog.models import Log, Reader, Snapshot
from osa.runtime import origins, wiring
from osa.runtime.course import Course
from osa.runtime.names import log_name
from osa.runtime.turns import Steps, Wait

SNAPSHOT_AFTER_SECONDS = 1.0  # of computing; a restart replays about this much
SNAPSHOT_SHARE = 0.1  # a snapshot that costs more than this share of the computing is taken less often


def explore(lease: Lease) -> Steps:
    reader = Reader.objects.get(job=lease.job, role=wiring.SOURCE)
    exploring = None
    lease.follow([reader.log.name])
    while True:
        source = logs.head(reader.log_id)
        if source.schema is None:
            yield Wait()
            continue
        if exploring is None or exploring.course.source_identity != source.identity:
            exploring = _Exploring(lease, reader, source)
            yield from exploring.replay(source)
        yield from exploring.catch_up(source)
        if source.ended:
            return
        yield Wait(origins.keep_time(source, exploring.course.run.next_deadline()))


class _Exploring:
    def __init__(self, lease: Lease, reader: Reader, source: Log) -> None:
        self._lease, self._reader = lease, reader
        self._results = Log.objects.get(name=log_name(lease.job.spec["item"]))
        self._snapshot_due = SNAPSHOT_AFTER_SECONDS
        self.course = Course(lease.job.spec, source, reader)
        schema = self.course.plan.schema
        if self._results.schema != schema:
            with lease.commit(), logs.changing(self._results.pk) as results:
                results.fields = schema.as_json()
            lookup.set_fields(lease.job.spec["item"], schema)

    def replay(self, source: Log) -> Iterator[None]:
        """Goes up to the reader's position with the output thrown away: it has been given, or is not wanted."""
        for _ in self.course.go(source, (self._reader.position, self._reader.clock)):
            self._lease.check()
            yield
        self.course.late = 0
        self._snapshot_if_due()

    def catch_up(self, source: Log) -> Iterator[None]:
        for results in self.course.go(source, (source.events, source.clock)):
            sharing_a_commit(partial(self._commit, results))
            self._snapshot_if_due()
            if self.course.position < source.events:
                yield
        if source.ended:
            self._commit(self.course.run.step(end=True)[-1], end=True)

    def _commit(self, results: pl.DataFrame, *, end: bool = False) -> None:
        course, reader = self.course, self._reader
        with self._lease.commit(), logs.changing(self._results.pk) as log:
            logs.append(log, results, course.plan.schema, clock=course.clock)
            reader.position, reader.clock = course.position, course.clock
            reader.late, course.late = reader.late + course.late, 0
            reader.save(update_fields=["position", "clock", "late"])
            if end:
                log.ended, self._lease.job.active = True, False
                Snapshot.objects.filter(reader=reader).delete()

    def _snapshot_if_due(self) -> None:
        course = self.course
        if not course.plan.needs_order or course.seconds < self._snapshot_due:
            return
        began, data = time.perf_counter(), course.run.snapshot()
        with self._lease.commit():
            place = {"position": course.position, "clock": course.clock}
            Snapshot(reader=self._reader, identity=course.identity, data=data, **place).save()
        self._snapshot_due = course.seconds + max(
            SNAPSHOT_AFTER_SECONDS, (time.perf_counter() - began) / SNAPSHOT_SHARE
        )
