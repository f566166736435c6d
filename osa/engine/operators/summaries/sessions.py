"""Summarizes each spell of a key's activity, once it has been followed by a long enough pause."""

from collections import deque

import numpy as np
import polars as pl

from osa.engine.operators.base import State, times_of
from osa.engine.operators.summaries.cells import CellOperator
from osa.engine.operators.summaries.chains import Runs
from osa.engine.plan import nodes, windows


class SessionSummary(CellOperator):
    """Each session is a cell."""

    def __init__(self, node: nodes.Summary, window: windows.Session) -> None:
        super().__init__(node)
        self._gap = window.gap.micros
        # Batches of ends, in order, and their cells. An entry is out of date once its session has gone on.
        self._endings: deque[tuple[np.ndarray, np.ndarray]] = deque()

    def push(self, events: pl.DataFrame) -> None:
        ends = times_of(events) + self._gap
        cells = self.gather(events, self.slots.of(events), ends)
        current = self.chains.until[cells] == ends
        self._endings.append((ends[current], cells[current]))

    def advance(self, clock: int) -> pl.DataFrame | None:
        self.clock = max(self.clock, clock)
        ended = []
        while self._endings and self._endings[0][0][0] <= clock:
            ends, cells = self._endings.popleft()
            cut = np.searchsorted(ends, clock, side="right")
            ended.append(cells[:cut][self.chains.until[cells[:cut]] == ends[:cut]])
            if cut < len(ends):
                self._endings.appendleft((ends[cut:], cells[cut:]))
        results = self._rows(self._by_end(np.unique(np.concatenate(ended)))) if ended else None
        self.tidy()
        return results

    def finish(self) -> pl.DataFrame | None:
        return self.advance(self.clock + self._gap)

    def next_deadline(self) -> int | None:
        return int(self._endings[0][0][0]) if self._endings else None

    def needed(self) -> np.ndarray:
        return np.flatnonzero(self.chains.until[: self.chains.count] > self.clock)

    def restore(self, state: State) -> None:
        super().restore(state)
        cells = self._by_end(np.arange(self.chains.count))
        self._endings = deque([(self.chains.until[cells], cells)] if len(cells) else [])

    def _by_end(self, cells: np.ndarray) -> np.ndarray:
        return cells[np.argsort(self.chains.until[cells], kind="stable")]

    def _rows(self, cells: np.ndarray) -> pl.DataFrame:
        chains = self.chains
        slots = chains.slot_of[cells]
        return self.window_rows(
            slots, chains.since[cells], chains.until[cells], self.tallies(Runs(slots, cells, cells))
        )
