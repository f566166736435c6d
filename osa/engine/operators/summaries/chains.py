"""Each key's cells, linked in time order."""

from typing import NamedTuple

import numpy as np

from osa.engine.operators.kernels import chains, grown, no_ints


class Runs(NamedTuple):
    """Runs of cells, each within one chain. A slot's runs never move back."""

    slots: np.ndarray
    firsts: np.ndarray
    lasts: np.ndarray


class Chains:
    """The arrays that `kernels.chains.place` describes. Only the first `count` cells are in use."""

    def __init__(self) -> None:
        self.count = 0
        self.head, self.tail, self.cursor = no_ints(), no_ints(), no_ints()
        self.slot_of, self.since, self.until, self.rank, self.before, self.after = (no_ints() for _ in range(6))

    @property
    def size(self) -> int:
        return 48 * self.count

    def place(self, slots: np.ndarray, slot_count: int, times: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """The cell of each event. A cell takes its key's events until the `ends` entry of the last that it took."""
        self.head, self.tail, self.cursor = (
            grown(each, slot_count, -1) for each in (self.head, self.tail, self.cursor)
        )
        by_cell = (self.slot_of, self.since, self.until, self.rank, self.before, self.after)
        roomy = [grown(each, self.count + len(slots)) for each in by_cell]
        self.slot_of, self.since, self.until, self.rank, self.before, self.after = roomy
        cells = np.empty(len(slots), np.int64)
        self.count = chains.place(slots, times, ends, self.count, cells, self.head, self.tail, *roomy)
        return cells

    def seek(self, slots: np.ndarray, position: np.ndarray, bounds: np.ndarray) -> np.ndarray:
        """Each slot's first cell whose `position` is at least the bound, or else its last. Bounds never fall."""
        found = np.empty(len(slots), np.int64)
        chains.seek(slots, bounds, position, self.head, self.after, self.cursor, found)
        return found

    def heads(self) -> np.ndarray:
        """Each key's first cell, in the order in which the keys came."""
        return np.sort(self.head[self.head >= 0])
