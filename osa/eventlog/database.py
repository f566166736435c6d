"""Transactions on the event log's database, and the wall clock that stamps them."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from django.db import DatabaseError, transaction

ALIAS = "eventlog"

# SQLite has one writer at a time, and makes the others sleep and try again. Queueing here is fairer and quicker.
_turn = threading.RLock()
_waiting: deque[tuple[Callable[[], Any], Future[Any]]] = deque()
T = TypeVar("T")


@contextmanager
def writing() -> Iterator[None]:
    """One transaction, on the disk when the block ends. Inside another, it joins that one."""
    with _turn, transaction.atomic(using=ALIAS, savepoint=False):
        yield


def sharing_a_commit(work: Callable[[], T]) -> T:
    """Does `work` in one transaction with that of the other threads that wait, so that the disk is synced once.

    It may run on one of their threads. If it raises, it alone is undone.
    """
    outcome: Future[T] = Future()
    _waiting.append((work, outcome))
    with _turn:
        if not outcome.done():
            _commit_together([_waiting.popleft() for _ in range(len(_waiting))])
    return outcome.result()


def _commit_together(group: list[tuple[Callable[[], Any], Future[Any]]]) -> None:
    answers: list[Callable[[], None]] = []
    try:
        with writing():
            for work, outcome in group:
                try:
                    with transaction.atomic(using=ALIAS):
                        answers.append(partial(outcome.set_result, work()))
                except Exception as error:
                    answers.append(partial(outcome.set_exception, error))
            if transaction.get_rollback(ALIAS):  # a full disk, say, undoes more than the work that met it
                raise DatabaseError("The transaction was rolled back.")
    except BaseException as error:
        answers = [partial(outcome.set_exception, error) for _, outcome in group]
    for answer in answers:
        answer()


def now() -> int:
    return time.time_ns() // 1000
