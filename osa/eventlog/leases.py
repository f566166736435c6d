"""Says which jobs should run, and lets one holder at a time write for each."""

import threading
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from typing import Any

from django.db.models import F, QuerySet

from osa.engine.durations import SECOND
from osa.eventlog.database import now, writing
from osa.eventlog.models import Job, Worker
from osa.eventlog.notices import Watch, announce, patience

ANY_JOB = "jobs"  # the topic that says a job may need a holder
HEARTBEAT = 2 * SECOND
LEASE = 8 * SECOND
LONGEST_PAUSE = 300 * SECOND

_THIS_WORKER = uuid.uuid4().hex
_resigned = threading.Event()


class LeaseLost(Exception):
    """The job was changed, stopped or given to another holder. Whoever gets this just stops."""


def find(name: str) -> Job | None:
    return Job.objects.filter(name=name).first()


def assign(name: str, spec: dict[str, Any] | None = None, *, active: bool = True) -> Job:
    """Starts a job, or stops it, with a new spec or its last. Its holder so far can write no more."""
    with writing():
        job, _ = Job.objects.select_for_update().get_or_create(name=name)
        job.spec = job.spec if spec is None else spec
        job.active, job.fence, job.holder = active, job.fence + 1, ""
        job.error, job.failures, job.retry_at = None, 0, 0
        job.save()
        announce(name)
        announce(ANY_JOB)
        return job


def remove(name: str) -> None:
    with writing():
        Job.objects.filter(name=name).delete()
        announce(name)


def beat() -> None:
    """Renews all the leases of this process with one write."""
    with writing():
        Worker.objects.update_or_create(name=_THIS_WORKER, defaults={"seen_at": now()})


def depose_others() -> None:
    """Ends the leases of all other processes, for a server that knows it is the only one."""
    with writing():
        Worker.objects.exclude(name=_THIS_WORKER).delete()


def enlist() -> None:
    _resigned.clear()


def resign() -> None:
    """Ends the leases of this process, and wakes its jobs so that they find out. It takes no more until it enlists."""
    with writing():
        _resigned.set()
        held = Job.objects.filter(holder=_THIS_WORKER)
        for name in held.values_list("name", flat=True):
            announce(name)
        held.update(holder="", fence=F("fence") + 1)
        Worker.objects.filter(name=_THIS_WORKER).delete()


def unheld() -> QuerySet[Job]:
    """The jobs that should be running now and are not."""
    alive = Worker.objects.filter(seen_at__gt=now() - LEASE).values("name")
    return Job.objects.filter(active=True, retry_at__lte=now()).exclude(holder__in=alive).exclude(holder=_THIS_WORKER)


def claim(name: str) -> "Lease | None":
    with writing():
        if _resigned.is_set() or not unheld().filter(name=name).update(holder=_THIS_WORKER, fence=F("fence") + 1):
            return None
        beat()
        return Lease(Job.objects.get(name=name))


class Lease:
    """The right to write for a job, until its fence moves on."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._woken = threading.Event()
        self._watch = Watch(self._woken.set)

    def _row(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, fence=self.job.fence)

    @contextmanager
    def commit(self) -> Iterator[None]:
        """A transaction that is refused if the lease is lost. It saves changes to `job.state` and `job.active`."""
        with writing():
            if not self._row().update(fence=self.job.fence):  # which also locks the row
                raise LeaseLost
            before = deepcopy(self.job.state), self.job.active
            yield
            if (self.job.state, self.job.active) != before:
                self._row().update(state=self.job.state, active=self.job.active)

    def is_held(self) -> bool:
        return self._row().exists()

    def check(self) -> None:
        if not self.is_held():
            raise LeaseLost

    def follow(self, topics: Iterable[str | None]) -> None:
        """Names the logs whose changes end a `wait`."""
        self._watch.follow([self.job.name, *filter(None, topics)])
        self.check()

    def wait(self, until: int | None = None) -> None:
        """Sleeps until a notice comes, or else until that wall time. The notice may be that the lease is lost."""
        self._woken.wait(patience(None if until is None else min(max(until - now(), 0) / SECOND, 3600)))
        self._woken.clear()

    def recovered(self) -> None:
        """Says that the job has caught up, so that whatever failed is over."""
        if self.job.error:
            with writing():
                self._row().update(error=None, failures=0)
            self.job.error, self.job.failures = None, 0

    def release(self, error: str | None = None) -> None:
        """Lets go. After an error the job is tried again, with a pause that doubles each time."""
        self._watch.follow(())
        with writing():
            if error is None:
                self._row().update(holder="", error=None, failures=0)
            else:
                pause = min(SECOND << min(self.job.failures, 20), LONGEST_PAUSE)
                self._row().update(holder="", error=error, failures=self.job.failures + 1, retry_at=now() + pause)
            announce(ANY_JOB)
