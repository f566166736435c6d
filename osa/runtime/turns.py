"""Lets a few jobs compute at a time, in the order that they asked.

One append can wake hundreds. All at once, they would crowd out the requests and only slow each other down.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from django.db import connections

from osa.eventlog.leases import Lease


@dataclass(frozen=True)
class Wait:
    """For a notice, or else until this wall time."""

    until: int | None = None


# A job that yields None to let others have a turn, or a Wait when it has caught up. No transaction spans a yield.
Steps = Iterator[Wait | None]

_threads = ThreadPoolExecutor(4, "turn")


def take_turns(lease: Lease, steps: Steps) -> None:
    """The job's own thread only waits, so an idle job holds no database connection."""

    def turn(woken: bool) -> Wait | bool | None:
        if woken:
            lease.check()
        step = next(steps, False)
        if step:
            lease.recovered()
        return step

    connections.close_all()
    step = None
    while (step := _threads.submit(turn, step is not None).result()) is not False:
        if isinstance(step, Wait):
            lease.wait(step.until)
