"""A stream's clock: how far its time is taken to be complete, and which events come too late for it."""

import numpy as np
import polars as pl

from osa.engine.durations import HOUR, MINUTE, SECOND

FUTURE_LIMIT = 5 * MINUTE

_NEVER = -(2**62)
_BACK_FILL = HOUR
_AUTO_RANGE = (SECOND, 5 * MINUTE)
_AUTO_MARGIN = 4  # the automatic tolerance is the delay seen, plus this part of it
_AUTO_FADE = 10  # and it shrinks by this part of the event time that passes


class StreamClock:
    """Judges each event by the clock that the events before it left, so batching changes nothing."""

    def __init__(self, tolerance: int | None, state: dict[str, int] | None = None) -> None:
        """A tolerance of None follows the delays seen lately."""
        self._tolerance = tolerance
        state = state or {}
        self._value = state.get("value", _NEVER)
        self._highest = state.get("highest", _NEVER)
        self._reached = state.get("reached", _NEVER)  # the highest time, held back by the wall clock
        self._reached_at = state.get("reached_at", _NEVER)  # the wall time of that; never in a back-fill
        self._allowance = state.get("allowance", _NEVER)  # the automatic tolerance, before it fades

    def state(self) -> dict[str, int]:
        names = ("value", "highest", "reached", "reached_at", "allowance")
        return {name: getattr(self, f"_{name}") for name in names}

    @property
    def value(self) -> int | None:
        return None if self._value == _NEVER else self._value

    def stamp(self, times: pl.Series, arrival: int | None) -> pl.Series:
        """Says which of these events are late, and moves the clock. A file's events have no arrival time."""
        if times.is_empty():
            return pl.Series("late", dtype=pl.Boolean)
        stamps = times.to_physical().to_numpy()
        highest = np.maximum(np.maximum.accumulate(stamps), self._highest)
        reached = highest if arrival is None else np.minimum(highest, arrival)
        reached = np.maximum(reached, self._reached)
        clocks = np.maximum.accumulate(np.concatenate([[self._value], reached - self._tolerances(stamps, reached)]))
        if arrival is not None and stamps.max() >= self._highest:
            self._reached_at = arrival if arrival - highest[-1] <= _BACK_FILL else _NEVER
        elif arrival is not None and self._reached_at != _NEVER:
            self._reached_at = arrival  # the source is not quiet, so the pace counts from now
        self._value, self._highest, self._reached = int(clocks[-1]), int(highest[-1]), int(reached[-1])
        return pl.Series("late", stamps < clocks[:-1])

    def idle(self, now: int) -> bool:
        """Goes on at the wall clock's pace while the source is quiet. Says whether the clock moved."""
        if self._reached_at == _NEVER or now <= self._reached_at:
            return False
        self._reached += now - self._reached_at
        self._reached_at = now
        before = self._value
        self._value = max(before, self._reached - self._tolerance_now())
        return self._value > before

    def keep_up(self, time: int) -> None:
        """Takes time to be complete this far, on the evidence of other streams."""
        self._value = max(self._value, time)

    def wall_time_of(self, time: int) -> int | None:
        """When `idle` will have reached `time`, if no event comes. None where only an event moves the clock."""
        if self._reached_at == _NEVER:
            return None
        return self._reached_at + max(time + self._tolerance_now() - self._reached, 0)

    def _tolerances(self, stamps: np.ndarray, reached: np.ndarray) -> np.ndarray | int:
        if self._tolerance is not None:
            return self._tolerance
        delays = np.clip(reached - stamps, 0, _AUTO_RANGE[1])
        faded = reached // _AUTO_FADE
        allowances = np.maximum(np.maximum.accumulate(delays + delays // _AUTO_MARGIN + faded), self._allowance)
        self._allowance = int(allowances[-1])
        return np.clip(allowances - faded, *_AUTO_RANGE)

    def _tolerance_now(self) -> int:
        if self._tolerance is not None:
            return self._tolerance
        return int(np.clip(self._allowance - self._reached // _AUTO_FADE, *_AUTO_RANGE))
