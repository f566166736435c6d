"""Keeps the newest events of logs decoded between edits, within a bound on memory."""

import threading
from collections import OrderedDict
from dataclasses import dataclass, field, replace

import polars as pl

from osa.eventlog import batches
from osa.eventlog.batches import Events
from osa.eventlog.models import Log
from osa.runtime import frames

EVENTS = 1_000_000
BYTES = 2**30  # for all logs together; one with very wide events gets fewer of them


@dataclass
class _Held:
    identity: str
    pages: list[Events] = field(default_factory=list)
    sizes: list[int] = field(default_factory=list)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def add(self, page: Events) -> None:
        page, size = replace(page, late=None), int(page.frame.estimated_size())
        # Merging neighbours of like size keeps the pages few, and copies each event only a few times.
        while self.pages and self.pages[-1].frame.height <= min(2 * page.frame.height, batches.MAX_EVENTS):
            page, size = batches.joined([self.pages.pop(), page]), size + self.sizes.pop()
        self.pages.append(page)
        self.sizes.append(size)
        while len(self.pages) > 1 and (page.stop - self.pages[1].start >= EVENTS or sum(self.sizes) > BYTES):
            del self.pages[0], self.sizes[0]


_lock = threading.Lock()
_held: OrderedDict[int, _Held] = OrderedDict()


def recent(log: Log) -> list[Events]:
    """The log's newest events, up to this head, in its newest fields."""
    held = _held_for(log)
    with held.lock:
        start = max(log.events - EVENTS, 0)
        if held.pages and held.pages[-1].stop >= start:
            start = held.pages[-1].stop
        else:
            held.pages, held.sizes = [], []
        for page in frames.read(log, start, log.events, frames.schema_of(log)):
            held.add(page)
        pages = [page.between(0, log.events) for page in held.pages if page.start < log.events]
    _trim()
    return pages


def table(log: Log) -> pl.DataFrame:
    """All the rows of a reference."""
    held = _held_for(log)
    with held.lock:
        if not held.pages:
            schema = frames.schema_of(log)
            held.add(Events(0, frames.table(log, schema), schema))
        rows = held.pages[0].frame
    _trim()
    return rows


def _held_for(log: Log) -> _Held:
    with _lock:
        if log.pk not in _held or _held[log.pk].identity != log.identity:
            _held[log.pk] = _Held(log.identity)
        _held.move_to_end(log.pk)
        return _held[log.pk]


def _trim() -> None:
    with _lock:
        while len(_held) > 1 and sum(sum(held.sizes) for held in _held.values()) > BYTES:
            _held.popitem(last=False)
