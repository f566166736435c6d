"""Summarizes groups whose rows leave in the order in which they came, or never, with the stages' accumulators."""

import numpy as np
import polars as pl

from osa.engine.operators.base import State
from osa.engine.operators.kernels import grown, no_ints
from osa.engine.operators.kernels import relations as kernels
from osa.engine.operators.relations.changes import signs_of
from osa.engine.operators.relations.rows import Entries, gains_of
from osa.engine.operators.slots import Slots
from osa.engine.operators.summaries.cells import accumulator_for, padded
from osa.engine.operators.summaries.chains import Chains, Runs
from osa.engine.plan import relations
from osa.engine.plan.relations import Leaving


class Queued:
    """Each row is a cell, so a group at an instant is a run of its chain. A snapshot merges rows that never leave."""

    def __init__(self, node: relations.Summarize) -> None:
        self._node, self._chains = node, Chains()
        self._accumulators = [accumulator_for(tally, self._chains) for tally in node.tallies]
        self._ends, self._runs, self._lost = no_ints(2), no_ints(0), 0

    @property
    def size(self) -> int:
        return self._chains.size + sum(each.size for each in self._accumulators)

    def enter(self, changes: pl.DataFrame, groups: Slots) -> np.ndarray:
        """Gives the slot of each change."""
        gains = gains_of(changes)
        slots = groups.of(gains)
        cells = self._follow(signs_of(changes), slots, groups.count)
        for each in self._accumulators if len(gains) else ():
            each.add(slots, cells, each.read(gains))
        return self._runs[0]

    def tallies(self, entries: Entries) -> list[pl.Series]:
        """Each tally at each entry of the changes that were just entered."""
        if not self._accumulators:
            return []
        is_filled = entries.after > 0
        runs = Runs(*self._runs.take(entries.lasts[is_filled], axis=1))
        values = [each.over(runs) for each in self._accumulators]
        if is_filled.all():
            return values
        return padded(self._node.tallies, values, np.where(is_filled, np.cumsum(is_filled) - 1, len(runs.slots)))

    def snapshot(self) -> tuple[np.ndarray, State]:
        """The slot of each cell that is still needed, and those cells."""
        chains = self._chains
        if self._node.input.leaving is Leaving.NEVER:
            is_used = chains.head >= 0
            slots = np.flatnonzero(is_used)
            runs = Runs(slots, chains.head[slots], chains.tail[slots])
            renumbered = (np.cumsum(is_used) - 1)[chains.slot_of[: chains.count]]
        else:
            cells = np.arange(self._lost, chains.count)
            runs, renumbered = Runs(chains.slot_of[cells], cells, cells), np.arange(chains.count) - self._lost
        return runs.slots, {f"tally {n}": each.snapshot(runs, renumbered) for n, each in enumerate(self._accumulators)}

    def restore(self, slots: np.ndarray, state: State) -> None:
        self._follow(np.ones_like(slots), slots, slots.max() + 1)
        for index, each in enumerate(self._accumulators):
            each.restore(state[f"tally {index}"])

    def _follow(self, signs: np.ndarray, slots: np.ndarray, slot_count: int) -> np.ndarray:
        """Takes changes, whose gains are in these slots. Gives the cells of those."""
        chains, gained, no_times = self._chains, self._chains.count, np.zeros_like(slots)
        cells = chains.place(slots, slot_count, no_times, no_times)
        self._ends, self._runs = grown(self._ends, slot_count, -1), np.empty((3, len(signs)), np.int64)
        kernels.follow(signs, gained, self._lost, chains.slot_of, chains.after, self._ends, self._runs)
        self._lost += len(signs) - len(slots)
        return cells
