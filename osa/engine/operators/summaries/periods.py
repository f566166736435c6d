"""Summarizes each key's events in tumbling and hopping windows, as the clock passes their ends."""

import numpy as np
import polars as pl

from osa.engine.operators.base import NEVER, State, runs, times_of
from osa.engine.operators.kernels.keyed import FOR_EVER
from osa.engine.operators.summaries.cells import CellOperator, padded
from osa.engine.operators.summaries.chains import Runs
from osa.engine.operators.summaries.grids import grid_of
from osa.engine.plan import nodes, windows

ADVICE = "Give results less often, or for fewer groups."


class PeriodSummary(CellOperator):
    """A cell holds a key's events between two neighbouring window bounds, so overlapping windows share it."""

    def __init__(self, node: nodes.Summary, window: windows.Periodic) -> None:
        super().__init__(node)
        self._grid = grid_of(window, node.zone)
        self._open = NEVER  # the first window that has not been given
        self._front = 0  # the first cell that lies in it or after it
        self._deadline: int | None = None

    @property
    def forget_after(self) -> int | None:
        """A key is remembered at least for as long as a window holds its events."""
        return self.node.forget_after and max(self.node.forget_after, windows.reach(self.node.window) or 0)

    def push(self, events: pl.DataFrame) -> None:
        self.gather(events, self.slots.of(events), self._grid.next_bounds(times_of(events)))
        if self._deadline is None:
            self._plan_ahead()

    def advance(self, clock: int) -> pl.DataFrame | None:
        self.clock = max(self.clock, clock)
        due = self._deadline is not None and self._deadline <= clock
        results = self._close(self._grid.first_of(clock)) if due else None
        self.tidy()
        return results

    def finish(self) -> pl.DataFrame | None:
        return None if self._deadline is None else self._close(self._grid.last_of(self.clock) + 1)

    def next_deadline(self) -> int | None:
        return self._deadline

    def needed(self) -> np.ndarray:
        cells = np.arange(self._front, self.chains.count)
        if not self.node.keep_empty:
            return cells
        heads = self.chains.heads()  # a key's first cell says since when it is known
        return np.union1d(heads[self._stops(heads, FOR_EVER) > self._open], cells)

    def snapshot(self) -> State:
        return super().snapshot() | {"open": pl.DataFrame({"open": [self._open]})}

    def restore(self, state: State) -> None:
        super().restore(state)
        self._open, self._front = state["open"].item(), 0
        self._plan_ahead()

    def _plan_ahead(self) -> None:
        """Leaves the cells before the open window behind, and finds when the next result is due."""
        chains, grid = self.chains, self._grid
        if self._open != NEVER:
            self._front += int(np.searchsorted(chains.since[self._front : chains.count], grid.start_of(self._open)))
        earliest = 0 if self.node.keep_empty else self._front
        self._deadline = None
        if earliest < chains.count:
            self._deadline = grid.end_of(max(self._open, grid.first_of(int(chains.since[earliest]))))

    def _close(self, stop: int) -> pl.DataFrame:
        """The results of the windows before `stop`."""
        chains, grid = self.chains, self._grid
        window, firsts = self._beginnings(stop)
        slots, ends = chains.slot_of[firsts], grid.ends(window)
        beyond = chains.seek(slots, chains.since, ends)
        lasts = np.where(chains.since[beyond] < ends, beyond, chains.before[beyond])
        tallies = self.tallies(Runs(slots, firsts, lasts))
        if self.node.keep_empty:
            window, slots, tallies = self._with_empty(stop, window, firsts, tallies)
            ends = grid.ends(window)
        self._open = max(self._open, stop)
        self._plan_ahead()
        return self.window_rows(slots, grid.starts(window), ends, tallies)

    def _beginnings(self, stop: int) -> tuple[np.ndarray, np.ndarray]:
        """For each key with events in a window before `stop`: that window, and the key's first cell in it."""
        chains, front = self.chains, self._front
        since, before = chains.since[front : chains.count], chains.before[front : chains.count] - front
        lasts = self._grid.lasts(since)
        after_previous = np.where(before >= 0, lasts[np.maximum(before, 0)] + 1, self._open)
        starts = np.maximum(np.maximum(self._grid.firsts(since), after_previous), self._open)
        cells, window = runs(starts, np.maximum(np.minimum(lasts + 1, stop) - starts, 0), ADVICE)
        order = np.argsort(window, kind="stable")
        return window[order], cells[order] + front

    def _with_empty(
        self, stop: int, window: np.ndarray, firsts: np.ndarray, tallies: list[pl.Series]
    ) -> tuple[np.ndarray, np.ndarray, list[pl.Series]]:
        """Adds the windows in which a known key has no events. They rank by the key's very first event."""
        chains, heads = self.chains, self.chains.heads()
        starts = np.maximum(self._grid.firsts(chains.since[heads]), self._open)
        counts = np.maximum(self._stops(heads, stop) - starts, 0)
        owners, every_window = runs(starts, counts, f"{ADVICE} Or leave out the periods with no events.")
        shift = np.empty(len(chains.head), np.int64)
        shift[chains.slot_of[heads]] = np.cumsum(counts) - counts - starts
        filled = shift[chains.slot_of[firsts]] + window
        cells, rows = heads[owners], np.full(len(owners), len(firsts))
        cells[filled], rows[filled] = firsts, np.arange(len(firsts))
        order = np.lexsort((cells, every_window))
        return every_window[order], chains.slot_of[cells[order]], padded(self.node.tallies, tallies, rows[order])

    def _stops(self, heads: np.ndarray, stop: int) -> np.ndarray:
        """For each key, `stop` or the first window that ends after it is forgotten, whichever comes first."""
        if self.forget_after is None:
            return np.full(len(heads), stop)
        return np.minimum(self._grid.firsts(self.slots.forgotten_at(self.chains.slot_of[heads])), stop)
