"""Gives each event the summaries of its key's recent events: by time, by count, or all so far."""

import numpy as np
import polars as pl

from osa.engine.operators.base import State, times_of
from osa.engine.operators.summaries.accumulator import Accumulator, Length
from osa.engine.operators.summaries.cells import CellOperator, accumulator_for, padded
from osa.engine.operators.summaries.chains import Runs
from osa.engine.plan import nodes, windows
from osa.engine.schema import EVENT_TIME


class PerEventSummary(CellOperator):
    """Each event has a cell of its own. A batch is taken key by key, so that a chain's cells lie close in memory."""

    def __init__(self, node: nodes.Summary) -> None:
        super().__init__(node)
        self._used = node.summarized | {EVENT_TIME}

    def push(self, events: pl.DataFrame) -> pl.DataFrame | None:
        slots = self.slots.of(events)
        if self.node.only:
            counted = self.node.only.holds(events)
            events, slots = events.filter(pl.Series(counted)), slots[counted]
            if events.is_empty():
                return None
        order = _by_slot(slots)
        grouped = pl.DataFrame([events.get_column(name) for name in self._used])[order]
        slots = slots[order]
        cells = self.gather(grouped, slots, times_of(grouped))
        runs = Runs(slots, self._firsts(slots, cells), cells)
        if self.node.earlier:
            some = runs.firsts != cells
            runs, order = Runs(slots[some], runs.firsts[some], self.chains.before[cells[some]]), order[some]
        rows = np.full(len(events), len(order))
        rows[order] = np.arange(len(order))
        results = events.hstack(padded(self.node.tallies, self.tallies(runs), rows))
        self.tidy()
        return results

    def advance(self, clock: int) -> None:
        self.clock = max(self.clock, clock)

    def needed(self) -> np.ndarray:
        cells = self._in_windows()
        return cells[_by_slot(self.chains.slot_of[cells])]

    def needed_share(self) -> float:
        if isinstance(self.node.window, windows.Running):
            return self.slots.count / self.chains.count if self.forget_after is None else 0.0
        return len(self._in_windows()) / self.chains.count

    def new_accumulators(self) -> list[Accumulator]:
        merges = isinstance(self.node.window, windows.Running)
        return [
            accumulator_for(tally, self.chains) if merges or tally.arguments else Length(tally, self.chains)
            for tally in self.node.tallies
        ]

    def snapshot(self) -> State:
        if not isinstance(self.node.window, windows.Running):
            return super().snapshot()
        chains = self.chains  # nothing ever leaves, so each key's cells can become one
        heads = chains.heads()
        heads = heads[~self.slots.forgotten(chains.slot_of[heads], self.clock)]
        slots = chains.slot_of[heads]
        run_of_slot = np.full(len(chains.head), -1)
        run_of_slot[slots] = np.arange(len(slots))
        return self.saved(Runs(slots, heads, chains.tail[slots]), run_of_slot[chains.slot_of[: chains.count]])

    def _in_windows(self) -> np.ndarray:
        chains, window = self.chains, self.node.window
        if isinstance(window, windows.Sliding):
            cells = np.flatnonzero(chains.since[: chains.count] > self.clock - window.size.micros)
        else:
            cells = np.flatnonzero(np.arange(chains.count) >= chains.cursor[chains.slot_of[: chains.count]])
        return cells[~self.slots.forgotten(chains.slot_of[cells], self.clock)]

    def _firsts(self, slots: np.ndarray, cells: np.ndarray) -> np.ndarray:
        chains, window = self.chains, self.node.window
        if isinstance(window, windows.Sliding):
            return chains.seek(slots, chains.since, chains.since[cells] - window.size.micros + 1)
        if isinstance(window, windows.Rows):
            return chains.seek(slots, chains.rank, chains.rank[cells] - window.size + (not self.node.earlier))
        return chains.head[slots]


def _by_slot(slots: np.ndarray) -> np.ndarray:
    """A stable argsort, several times faster than NumPy's."""
    return np.sort(slots << 32 | np.arange(len(slots))) & 0xFFFFFFFF
