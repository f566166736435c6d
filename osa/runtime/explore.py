"""The job of a published exploration. Its results and its positions are committed together: exactly once."""

import time
from collections.abc import Iterator
from functools import partial

import polars as pl

from osa.catalog import lookup
from osa.engine.problems import Problem
from osa.eventlog import logs
from osa.eventlog.database import sharing_a_commit
from osa.eventlog.leases import Lease
from osa.eventlog.models import Log, Reader, Snapshot
from osa.runtime import readers
from osa.runtime.course import Course
from osa.runtime.names import SOURCE, log_name
from osa.runtime.places import Inputs, Place
from osa.runtime.timekeeping import keep_time
from osa.runtime.turns import Steps, Wait

SNAPSHOT_AFTER_SECONDS = 1.0  # of computing; a restart replays about this much
SNAPSHOT_SHARE = 0.1  # a snapshot that costs more than this share of the computing is taken less often


def explore(lease: Lease) -> Steps:
    own = readers.of_job(lease.job)
    by_name, names = {reader.log.name: reader.log for reader in own}, readers.logs_named_in(lease.job.spec)
    lease.follow(names.values())
    inputs = Inputs({name: by_name[log] for name, log in names.items()})
    exploring = None
    while True:
        inputs = inputs.with_heads({key: logs.head(key) for key in inputs.logs})
        if exploring is None or exploring.course.inputs_identity != inputs.identity:
            if (exploring := _planned(lease, own, inputs)) is None:
                yield Wait()
                continue
            yield from exploring.replay(inputs)
        yield from exploring.catch_up(inputs)
        if not lease.job.active:
            return
        yield Wait(keep_time(inputs.logs.values(), exploring.course.run.next_deadline()))


def _planned(lease: Lease, own: list[Reader], inputs: Inputs) -> "_Exploring | None":
    """None while it has to wait for an input to be published, or to have the fields that it reads."""
    fieldless = [log.fields is None for log in inputs.logs.values()]
    if all(fieldless) or not all(log.about for log in inputs.logs.values()):
        return None
    try:
        return _Exploring(lease, own, inputs)
    except Problem:
        if any(fieldless):
            return None
        raise


class _Exploring:
    def __init__(self, lease: Lease, own: list[Reader], inputs: Inputs) -> None:
        self._lease, self._readers = lease, own
        self._source = next(reader for reader in own if reader.role == SOURCE)
        self._results = Log.objects.get(name=log_name(lease.job.spec["item"]))
        self._snapshot_due = SNAPSHOT_AFTER_SECONDS
        self._read = {reader.log_id: Place.of(reader) for reader in own}
        self.course = Course(lease.job.spec, inputs, self._read, self._source)
        schema = self.course.plan.schema
        if self._results.schema != schema:
            with lease.commit(), logs.changing(self._results.pk) as results:
                results.fields = schema.as_json()
            lookup.set_fields(lease.job.spec["item"], schema)

    def replay(self, inputs: Inputs) -> Iterator[None]:
        """Goes up to the readers' places with the output thrown away: it has been given, or is not wanted."""
        for _ in self.course.go(inputs, self._read):
            self._lease.check()
            yield
        self.course.late = 0
        self._snapshot_if_due()

    def catch_up(self, inputs: Inputs) -> Iterator[None]:
        heads = inputs.places
        for results in self.course.go(inputs, heads):
            sharing_a_commit(partial(self._commit, results))
            if not self._lease.job.active:
                return
            self._snapshot_if_due()
            if self.course.places != heads:
                yield

    def _commit(self, results: pl.DataFrame) -> None:
        course, progress = self.course, self.course.run.progress
        with self._lease.commit(), logs.changing(self._results.pk) as log:
            logs.append(log, results, course.plan.schema, clock=progress.known)
            for reader in self._readers:
                place, late = course.places[reader.log_id], course.late if reader is self._source else 0
                if late or place != Place.of(reader):
                    (reader.position, reader.clock, reader.ended), reader.late = place, reader.late + late
                    reader.save(update_fields=["position", "clock", "ended", "late"])
            course.late = 0
            if progress.ended:
                log.ended, self._lease.job.active = True, False
                Snapshot.objects.filter(reader=self._source).delete()

    def _snapshot_if_due(self) -> None:
        course = self.course
        if not course.plan.needs_order or course.seconds < self._snapshot_due:
            return
        began, data = time.perf_counter(), course.run.snapshot()
        with self._lease.commit():
            Snapshot(reader=self._source, identity=course.identity, places=course.places, data=data).save()
        self._snapshot_due = course.seconds + max(
            SNAPSHOT_AFTER_SECONDS, (time.perf_counter() - began) / SNAPSHOT_SHARE
        )
