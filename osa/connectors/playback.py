"""Plays a file's events at a chosen speed, and in a loop. It only counts: the caller keeps the time."""

from bisect import bisect_right
from math import ceil

import polars as pl

from osa.engine.durations import SECOND
from osa.engine.schema import EVENT_TIME, FieldType, Schema, column


class Playback:
    """Positions count events from the start, over all rounds. `elapsed` is wall time since the start."""

    def __init__(self, events: pl.DataFrame, schema: Schema, *, speed: float | None, loop: bool) -> None:
        self._events = events
        self._loop = loop and not events.is_empty()
        self._speed = speed or (1.0 if self._loop else None)
        # The highest time so far sets the pace, so that a file played in its own order never goes backwards.
        times = events[EVENT_TIME].to_physical()
        self._offsets = (times.cum_max() - times[0]).rechunk() if len(times) else times
        span = int(times.max() - times.min()) if len(times) else 0  # type: ignore[operator, arg-type]
        # A round lasts the file's span and one usual gap more, so that its first event follows the last in step.
        self._round = span + (span // (times.n_unique() - 1) if span else SECOND)
        self._shifted = [field.name for field in schema if field.type is FieldType.TIMESTAMP]

    def due(self, elapsed: int) -> int:
        """How many events are due."""
        if self._speed is None:
            return self._events.height
        played = int(elapsed * self._speed)
        rounds, within = divmod(played, self._round) if self._loop and played >= 0 else (0, played)
        return rounds * self._events.height + bisect_right(self._offsets, within)

    def elapsed_at(self, position: int) -> int | None:
        """When the event at this position is due; None if the file has ended before it."""
        if not self._loop and position >= self._events.height:
            return None
        if self._speed is None:
            return 0
        rounds, row = divmod(position, self._events.height)
        elapsed = ceil((rounds * self._round + self._offsets[row]) / self._speed)
        while self.due(elapsed) <= position:  # a float's last digit
            elapsed += 1 + elapsed // 2**50
        return elapsed

    def events(self, start: int, stop: int) -> pl.DataFrame:
        """The events at these positions. Each round moves all of their timestamps on together."""
        if not self._loop or stop <= self._events.height:
            return self._events.slice(start, max(stop - start, 0))
        positions = pl.int_range(start, stop, eager=True)
        shift = (positions // self._events.height * self._round).cast(FieldType.DURATION.dtype)
        return self._events[positions % self._events.height].with_columns(
            column(name) + shift for name in self._shifted
        )
