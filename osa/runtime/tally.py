"""What one stage of a preview has given: its rows, their number, and how they are spread over time."""

from collections import deque
from typing import Any

import numpy as np
import polars as pl

from osa.engine.durations import SECOND
from osa.engine.schema import EVENT_TIME, Schema
from osa.runtime import history
from osa.runtime.moments import iso

BARS = 60
_SMALL = 4096


class Tally:
    def __init__(self, schema: Schema, start: int, stop: int) -> None:
        """The histogram begins by spanning these times, and its bars widen as time goes on."""
        self.schema = schema
        self.total = 0
        self.frames: deque[pl.DataFrame] = deque()  # the newest rows, as many as a history holds
        self._held = 0
        self._start, self._width = start, max((stop - start) // BARS + 1, SECOND // BARS)
        self._bars = np.zeros(2 * BARS, np.int64)

    def add(self, frame: pl.DataFrame) -> None:
        if frame.is_empty():
            return
        self._count(frame[EVENT_TIME].to_physical().to_numpy())
        self.total += frame.height
        self._held += frame.height
        if self.frames and self.frames[-1].height + frame.height <= _SMALL:
            frame = pl.concat([self.frames.pop(), frame], rechunk=True)
        self.frames.append(frame)
        while self._held - self.frames[0].height >= history.EVENTS:
            self._held -= self.frames.popleft().height

    def _count(self, times: np.ndarray) -> None:
        self._reach(int(times.max()))
        self._bars += np.bincount(np.maximum(times - self._start, 0) // self._width, minlength=2 * BARS)

    def _reach(self, time: int) -> None:
        while time >= self._start + 2 * BARS * self._width:
            self._bars = np.pad(self._bars.reshape(BARS, 2).sum(axis=1), (0, BARS))
            self._width *= 2

    def latest(self, count: int) -> pl.DataFrame:
        parts = []
        for frame in reversed(self.frames):
            if count <= 0:
                break
            parts.append(frame.tail(count))
            count -= frame.height
        return pl.concat([self.schema.empty(), *reversed(parts)])

    def histogram(self, newest: int | None) -> dict[str, Any] | None:
        if not self.total or newest is None:
            return None
        self._reach(newest)
        used = max(int(np.flatnonzero(self._bars)[-1]), (newest - self._start) // self._width) + 1
        end = self._start + used * self._width
        return {"start": iso(self._start), "end": iso(end), "counts": self._bars[:used].tolist()}
