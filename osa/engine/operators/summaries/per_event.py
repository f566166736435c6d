"""Gives each event the summaries of its key's recent events: by time, by count, or all so far."""

import numpy as np
import polars as pl

from osa.engine.operators.base import State, times_of
from osa.engine.operators.summaries.cells import CellOperator
from osa.engine.operators.summaries.chains import Runs
from osa.engine.plan import windows


class PerEventSummary(CellOperator):
    """Each event has a cell of its own."""

    def push(self, events: pl.DataFrame) -> pl.DataFrame:
        times = times_of(events)
        slots, cells = self.gather(events, times, times)
        results = events.hstack(self.tallies(Runs(slots, self._firsts(slots, cells), cells)))
        self.tidy()
        return results

    def advance(self, clock: int) -> None:
        self.clock = max(self.clock, clock)

    def needed(self) -> np.ndarray:
        chains, window = self.chains, self.node.window
        cells = np.arange(chains.count)
        if isinstance(window, windows.Sliding):
            return cells[chains.since[cells] > self.clock - window.size.micros]
        return cells[cells >= chains.cursor[chains.slot_of[cells]]]

    def snapshot(self) -> State:
        if not isinstance(self.node.window, windows.Running):
            return super().snapshot()
        chains = self.chains  # nothing ever leaves, so each key's cells can become one
        heads = chains.heads()
        slots = chains.slot_of[heads]
        run_of_slot = np.empty(len(chains.head), np.int64)
        run_of_slot[slots] = np.arange(len(slots))
        return self.saved(Runs(slots, heads, chains.tail[slots]), run_of_slot[chains.slot_of[: chains.count]])

    def _firsts(self, slots: np.ndarray, cells: np.ndarray) -> np.ndarray:
        chains, window = self.chains, self.node.window
        if isinstance(window, windows.Sliding):
            return chains.seek(slots, chains.since, chains.since[cells] - window.size.micros + 1)
        if isinstance(window, windows.Rows):
            return chains.seek(slots, chains.rank, chains.rank[cells] - window.size + 1)
        return chains.head[slots]
