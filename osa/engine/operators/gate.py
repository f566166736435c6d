"""Passes the events that raise a key, and those that clear it again."""

import numpy as np
import polars as pl

from osa.engine.operators.base import NEVER, Growing, State, times_of
from osa.engine.operators.kernels import grown, keyed, no_ints
from osa.engine.operators.slots import Slots
from osa.engine.plan import keyed as nodes


class Gate(Growing):
    def __init__(self, node: nodes.Gate) -> None:
        self._node = node
        self._slots, self._until = Slots(node.by, node.forget_after), no_ints()

    @property
    def size(self) -> int:
        return self._slots.size + self._until.nbytes

    def push(self, events: pl.DataFrame) -> pl.DataFrame:
        node, slots, times = self._node, self._slots.of(events), times_of(events)
        raises, clears = (each.holds(events).astype(np.int64) for each in (node.raises, node.clears))
        self._until = grown(self._until, self._slots.count, NEVER)
        changes = np.empty(len(slots), np.int64)
        keyed.gate(slots, times, raises, clears, node.hold or keyed.FOR_EVER, self._until, changes)
        self.clock = int(times[-1])
        self.tidy()
        return events.hstack([pl.Series(nodes.RAISED, changes > 0)]).filter(pl.Series(changes != 0))

    def snapshot(self) -> State:
        slots = np.flatnonzero(self._until > self.clock)
        slots = slots[~self._slots.forgotten(slots, self.clock)]
        return self._slots.snapshot(slots) | {"raised": pl.DataFrame({"until": self._until[slots]})}

    def restore(self, state: State) -> None:
        self._slots = Slots(self._node.by, self._node.forget_after)
        slots = self._slots.restore(state)
        self._until = np.full(self._slots.count, NEVER)
        self._until[slots] = state["raised"]["until"].to_numpy()
