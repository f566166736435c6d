"""DISTINCT, EXCEPT and INTERSECT, which all count the copies of each row."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from osa.engine.operators.base import State, arranged, columns_of, runs, times_of
from osa.engine.operators.relations.changes import Combining, in_turn, losses_and_gains, signs_of, stamped
from osa.engine.operators.relations.rows import Totals
from osa.engine.operators.slots import Slots
from osa.engine.plan import relations

_RIGHT = 38  # one total has the left side's count in its low bits, and the right side's from this one on


class Distinct(Combining):
    def __init__(self, node: relations.Distinct) -> None:
        self._node = node
        self._slots, self._counts = Slots(node.by), Totals()

    @property
    def size(self) -> int:
        return self._slots.size + 16 * self._slots.count

    def combine(self, inputs: Sequence[pl.DataFrame | None]) -> pl.DataFrame:
        parts = [(side, changes) for side, changes in enumerate(inputs) if changes is not None]
        slots = np.concatenate([self._slots.of(changes) for _, changes in parts])
        times = np.concatenate([times_of(changes) for _, changes in parts])
        amounts = np.concatenate([signs_of(changes) << _RIGHT * side for side, changes in parts])
        turns = in_turn(times, amounts)
        entries = self._counts.settle(slots[turns], times[turns], amounts[turns])
        before, after = self._copies(entries.before), self._copies(entries.after)
        changed = np.flatnonzero(before != after)
        before, after = before[changed], after[changed]
        owners, copies = runs(np.minimum(before, after), abs(after - before), self.advice)
        firsts, is_gain = turns[entries.firsts[changed[owners]]], (after > before)[owners]
        order, signs = losses_and_gains(times[firsts], np.flatnonzero(~is_gain), np.flatnonzero(is_gain))
        values = pl.concat([arranged(columns_of(changes), self._node.schema) for _, changes in parts], rechunk=True)
        columns = [*values.gather(firsts[order]).get_columns(), pl.Series(self._node.copy, copies[order])]
        self.tidy()
        return stamped(self._node.schema, columns, times[firsts[order]], signs)

    def snapshot(self) -> State:
        slots = np.flatnonzero(self._counts.totals)
        return self._slots.snapshot(slots) | {"counts": pl.DataFrame({"count": self._counts.totals[slots]})}

    def restore(self, state: State) -> None:
        self._slots, self._counts = Slots(self._node.by), Totals()
        self._counts.start(self._slots.restore(state), state["counts"].to_series().to_numpy())

    def _copies(self, totals: np.ndarray) -> np.ndarray:
        if self._node.kind == "distinct":
            return np.minimum(totals, 1)
        left, right = totals & 2**_RIGHT - 1, totals >> _RIGHT
        left = left if self._node.copy else np.minimum(left, 1)
        return np.maximum(left - right, 0) if self._node.kind == "except" else np.minimum(left, right)
