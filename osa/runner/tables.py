"""The file of a stream or reference in `osa run`. It is decoded once, and only as far as it matters."""

from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path

import polars as pl

from osa.connectors.decode import read_file, read_start
from osa.connectors.file import FileSource
from osa.connectors.reading import Decoded
from osa.definitions import Item, Reference, Stream
from osa.engine.clock import StreamClock
from osa.engine.problems import Problem, located
from osa.engine.schema import EVENT_TIME, FieldType, Schema
from osa.runner.feeds import Batch, Feed


def about(item: Item) -> AbstractContextManager[None]:
    return located(prefix=f"{item.kind.capitalize()} “{item.name}”: ")


class Table:
    def __init__(self, item: Stream | Reference, folder: Path, shape: Schema | None) -> None:
        if not isinstance(item.source, FileSource):
            raise Problem(f"`osa run` reads only files, and the source of “{item.name}” is “{item.source.type}”.")
        self.item, self._sorted = item, item.source.sort
        self.played = 0
        self.late: list[pl.Series] = []  # the times of the events that were left out
        self._path, self._reading = folder / item.source.path, item.reading(shape)
        self._decoded: Decoded | None = None
        with about(item):
            self._start = read_start(self._path, self._reading) if isinstance(item, Stream) and not shape else None

    @property
    def is_guessed(self) -> bool:
        """Whether its schema is that of its first rows alone, or has lists or integers that the data may yet change."""
        has_lists = any(field.type is FieldType.LIST for field in self._reading.shape or ())
        return (self._start is not None or has_lists or bool(self._reading.widen)) and self._decoded is None

    @property
    def shows_no_types(self) -> bool:
        return self._reading.shape is None and self._decoded is not None and self._decoded.frame.is_empty()

    @property
    def schema(self) -> Schema:
        if self._decoded is None and self._start is not None:
            return self._start.schema
        return self._reading.schema if self._decoded is None and self._reading.shape else self.read().schema

    def read(self, only: set[str] | None = None) -> Decoded:
        """The first call decodes it."""
        if self._decoded is None:
            reading = self._reading
            if self._start and only is not None and only != set(self._start.schema.names):
                reading = replace(reading, shape=self._start.reading.shape, inferred=True, guessed=True)
            with about(self.item):
                self._decoded = read_file(self._path, reading, only=only if reading.shape else None)
        return self._decoded

    def feed(self, size: int, *, drop_late: bool) -> Feed:
        assert isinstance(self.item, Stream)
        everything, clock = self.read().frame, StreamClock(self.item.tolerance_micros)
        for events in everything.iter_slices(size):
            times = events[EVENT_TIME]
            self.played += len(events)
            if self._sorted:
                yield Batch(events, times.to_physical()[-1])
                continue
            late = clock.stamp(times, None)
            if drop_late and late.any():
                self.late.append(times.filter(late))
                events = events.filter(~late)
            yield Batch(events, clock.value)
        last = everything[EVENT_TIME].to_physical().max()
        yield Batch(everything.clear(), last if isinstance(last, int) else None, end=True)
