"""Where tumbling and hopping windows lie in time. Windows are numbered; window 0 is the first of 1970."""

from abc import ABC, abstractmethod
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl

from osa.engine.durations import DAY
from osa.engine.formulas.values import from_local
from osa.engine.plan import windows

_FIRST_MONDAY = 4  # days after 1970-01-01


class Grid(ABC):
    @abstractmethod
    def starts(self, window: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def ends(self, window: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def firsts(self, times: np.ndarray) -> np.ndarray:
        """The first window that ends after each time."""

    @abstractmethod
    def lasts(self, times: np.ndarray) -> np.ndarray:
        """The last window that starts at or before each time."""

    def next_bounds(self, times: np.ndarray) -> np.ndarray:
        """The next start or end of any window, after each time."""
        return np.minimum(self.starts(self.lasts(times) + 1), self.ends(self.firsts(times)))

    def start_of(self, window: int) -> int:
        return int(self.starts(np.array([window]))[0])

    def end_of(self, window: int) -> int:
        return int(self.ends(np.array([window]))[0])

    def first_of(self, time: int) -> int:
        return int(self.firsts(np.array([time]))[0])

    def last_of(self, time: int) -> int:
        return int(self.lasts(np.array([time]))[0])


def grid_of(window: windows.Periodic, zone: str) -> Grid:
    return _Calendar(window, zone) if windows.follows_calendar(window) else _Fixed(window, zone)


class _Fixed(Grid):
    def __init__(self, window: windows.Periodic, zone: str) -> None:
        self._size, self._every = window.size.micros, window.every.micros
        # The standard offset is the lower of winter's and summer's, in a fixed year so that results never shift.
        offsets = (datetime(2025, month, 1, tzinfo=ZoneInfo(zone)).utcoffset() or timedelta() for month in (1, 7))
        self._origin = -min(offsets) // timedelta(microseconds=1)

    def starts(self, window: np.ndarray) -> np.ndarray:
        return window * self._every + self._origin

    def ends(self, window: np.ndarray) -> np.ndarray:
        return window * self._every + (self._origin + self._size)

    def firsts(self, times: np.ndarray) -> np.ndarray:
        return (times - (self._origin + self._size - self._every)) // self._every

    def lasts(self, times: np.ndarray) -> np.ndarray:
        return (times - self._origin) // self._every


class _Calendar(Grid):
    """Looks windows up in a table, which it makes anew when asked for one beyond it."""

    def __init__(self, window: windows.Periodic, zone: str) -> None:
        self._window, self._zone = window, zone
        every = window.every
        self._unit = "M" if every.unit == "mo" else "D"
        self._step = every.count * (7 if every.unit == "w" else 1)
        self._origin = _FIRST_MONDAY if every.unit == "w" else 0
        self._overlap = window.size.micros // (self._step * DAY * (28 if every.unit == "mo" else 1))
        self._base = 0
        self._starts = self._ends = np.empty(0, np.int64)

    def starts(self, window: np.ndarray) -> np.ndarray:
        self._cover(window)
        return self._starts[window - self._base]

    def ends(self, window: np.ndarray) -> np.ndarray:
        self._cover(window)
        return self._ends[window - self._base]

    def firsts(self, times: np.ndarray) -> np.ndarray:
        self._cover_times(times)
        return np.searchsorted(self._ends, times, side="right") + self._base

    def lasts(self, times: np.ndarray) -> np.ndarray:
        self._cover_times(times)
        return np.searchsorted(self._starts, times, side="right") + (self._base - 1)

    def _cover_times(self, times: np.ndarray) -> None:
        if len(times):
            units = (
                np.array([times.min(), times.max()])
                .astype("datetime64[us]")
                .astype(f"datetime64[{self._unit}]")
                .astype(np.int64)
            )
            self._cover((units - self._origin) // self._step + [-self._overlap - 3, 3])

    def _cover(self, window: np.ndarray) -> None:
        if not len(window) or (self._base <= window.min() and window.max() < self._base + len(self._starts)):
            return
        self._base = int(window.min())
        units = np.arange(self._base, window.max() + 16) * self._step + self._origin
        midnight = pl.lit(pl.Series(units.astype(f"datetime64[{self._unit}]").astype("datetime64[us]")))
        bounds = pl.select(
            start=from_local(midnight, self._zone),
            end=from_local(midnight.dt.offset_by(str(self._window.size)), self._zone),
        )
        self._starts, self._ends = (column.to_physical().to_numpy() for column in bounds.get_columns())
