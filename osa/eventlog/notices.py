"""Wakes whoever waits for a log or a job to change. A notice carries nothing: the database has the news."""

import threading
from collections.abc import Callable, Iterable
from functools import partial
from typing import Self

from django.conf import settings
from django.db import transaction

from osa.eventlog.database import ALIAS

POLL_SECONDS = 0.25

_lock = threading.Lock()
_watches: dict[str, set["Watch"]] = {}


class Watch:
    """Calls `wake`, from the writer's thread, after each commit that touches one of its topics."""

    def __init__(self, wake: Callable[[], object]) -> None:
        self.wake = wake
        self._topics: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.follow(())

    def follow(self, topics: Iterable[str]) -> None:
        """Replaces its topics. Read the database after this call, or a change may slip between the two."""
        wanted = set(topics)
        with _lock:
            for topic in self._topics - wanted:
                _watches[topic].discard(self)
                if not _watches[topic]:
                    del _watches[topic]
            for topic in wanted - self._topics:
                _watches.setdefault(topic, set()).add(self)
            self._topics = wanted


def announce(topic: str | None) -> None:
    """Wakes the topic's watchers once the current transaction is committed."""
    if topic:
        transaction.on_commit(partial(_wake, topic), using=ALIAS)


def _wake(topic: str) -> None:
    with _lock:
        for watch in _watches.get(topic, ()):
            watch.wake()


def patience(seconds: float | None) -> float | None:
    """How long to wait for a notice. None come from other processes, so where there are any, it looks again soon."""
    if not settings.BROKER_URL:
        return seconds
    return POLL_SECONDS if seconds is None else min(seconds, POLL_SECONDS)
