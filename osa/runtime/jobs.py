"""Runs one job under its lease. Whatever goes wrong in it is noted on that job alone."""

import logging
from collections.abc import Callable

from osa.engine.problems import Problem
from osa.eventlog.leases import Lease, LeaseLost
from osa.runtime import deliver, explore, sources
from osa.runtime.turns import take_turns

logger = logging.getLogger(__name__)

_WORK: dict[str, Callable[[Lease], None]] = {
    "play": sources.play,
    "generate": sources.generate,
    "explore": lambda lease: take_turns(lease, explore.explore(lease)),
    "deliver": lambda lease: take_turns(lease, deliver.deliver(lease)),
}


def run(lease: Lease) -> None:
    error = None
    try:
        lease.follow(())
        _WORK[lease.job.spec["work"]](lease)
    except LeaseLost:
        pass
    except Problem as problem:
        error = problem.message
    except OSError as failure:
        error = f"A file could not be read or written: {failure.strerror}."
    except BaseException:  # a panic in Polars is no Exception
        error = "It stopped on a fault in the program, which the server's log describes."
        if lease.is_held():  # else it merely found its logs gone
            logger.exception("%s failed", lease.job.name)
    finally:
        lease.release(error)
