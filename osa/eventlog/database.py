"""Transactions on the event log's database, and the wall clock that stamps them."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

ALIAS = "eventlog"

# SQLite has one writer at a time, and makes the others sleep and try again. Queueing here is fairer and quicker.
_turn = threading.RLock()


@contextmanager
def writing() -> Iterator[None]:
    """One transaction, on the disk when the block ends. Inside another, it joins that one."""
    with _turn, transaction.atomic(using=ALIAS, savepoint=False):
        yield


def now() -> int:
    return time.time_ns() // 1000
