"""Starts and stops this process's Celery worker, and the supervisor that queues each job with no live lease."""

import logging
import signal
import threading
from typing import Any

from celery import current_app
from django.conf import settings
from django.db import connections

from osa.engine.durations import SECOND
from osa.engine.problems import Problem
from osa.eventlog import leases, logs
from osa.eventlog.database import now
from osa.eventlog.notices import Watch, patience
from osa.runner.run import warm
from osa.runtime import items
from osa.runtime.tasks import run_job

MAX_JOBS = 1024  # in one process: each is a thread
QUEUE_AGAIN = 10 * SECOND  # a message that no worker has taken by then may have been lost

logger = logging.getLogger(__name__)


class _Service:
    def __init__(self, *, with_worker: bool) -> None:
        self._stopping = False
        self._woken = threading.Event()
        self._queued: dict[tuple[str, int], int] = {}
        self._worker: Any = None
        self._supervisor = threading.Thread(target=self._supervise, name="supervisor", daemon=True)
        leases.enlist()
        if with_worker:
            self._worker = current_app.WorkController(
                pool_cls="threads",
                concurrency=MAX_JOBS,
                without_heartbeat=True,
                without_mingle=True,
                without_gossip=True,
            )
            threading.Thread(target=self._worker.start, name="worker", daemon=True).start()
        self._supervisor.start()

    def _supervise(self) -> None:
        beaten = 0
        with Watch(self._woken.set) as watch:
            watch.follow([leases.ANY_JOB])
            while not self._stopping:
                try:
                    if now() - beaten >= leases.HEARTBEAT:
                        leases.beat()
                        beaten = now()
                    self._queue()
                except Exception:
                    logger.exception("The jobs could not be checked")
                self._woken.wait(patience(1))
                self._woken.clear()
        connections.close_all()

    def _queue(self) -> None:
        wanted = leases.unheld().values_list("name", "fence")
        self._queued = {job: self._queued.get(job, 0) for job in wanted}
        for job, queued_at in self._queued.items():
            if now() - queued_at > QUEUE_AGAIN:
                run_job.delay(job[0])
                self._queued[job] = now()

    def stop(self) -> None:
        self._stopping = True
        self._woken.set()
        self._supervisor.join()
        leases.resign()
        if self._worker:
            self._worker.stop()


_running: list[_Service] = []


def start() -> None:
    """For a web server. Without a broker it is the only process, and so runs the jobs itself."""
    logs.check_format()
    if not settings.BROKER_URL:
        leases.depose_others()
    _running.append(_Service(with_worker=not settings.BROKER_URL))
    for task in (items.reconcile, warm):
        threading.Thread(target=task, name=task.__name__, daemon=True).start()


def stop() -> None:
    while _running:
        _running.pop().stop()


def work() -> None:
    """Runs jobs until the process is told to stop."""
    if not settings.BROKER_URL:
        raise Problem("A separate worker needs a broker. Set OSA_BROKER_URL, or let `osa serve` run the jobs itself.")
    logs.check_format()
    told = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: told.set())
    _running.append(_Service(with_worker=True))
    warm()
    told.wait()
    stop()
