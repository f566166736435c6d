"""Turns a stream into the changes of a window over it."""

import numpy as np
import polars as pl

from osa.engine.operators.base import NEVER, State, ordered_bits, times_of
from osa.engine.operators.held import HeldEvents
from osa.engine.operators.kernels import grown, heaps, no_ints
from osa.engine.operators.kernels import relations as kernels
from osa.engine.operators.relations.changes import Holding, in_turn, rounded_up, stamped
from osa.engine.operators.slots import Slots
from osa.engine.plan import relations
from osa.engine.plan.relations import SIGN
from osa.engine.schema import EVENT_TIME

_FOR_EVER = -NEVER - 1


class Window(Holding):
    """Each row has a time at which it `enters`, one at which it is `due` to leave, and one at which it `leaves`.

    It leaves before it is due if a later event drives it out. One that leaves no later than it enters is never seen.
    """

    _queues: np.ndarray

    def __init__(self, node: relations.Window) -> None:
        self._node, self._serials = node, 0
        self._shown = set(node.schema.names) - {EVENT_TIME}
        self._clear()

    @property
    def size(self) -> int:
        return self._held.size + self._slots.size + 48 * self._held.count

    def push(self, events: pl.DataFrame) -> None:
        columns = [column for column in events.get_columns() if column.name != SIGN]
        if self._node.serial in self._shown:
            columns.append(pl.Series(self._node.serial, np.arange(self._serials, self._serials + len(events))))
            self._serials += len(events)
        self._add(pl.DataFrame(columns))

    def advance(self, clock: int) -> pl.DataFrame | None:
        """Here the instant of `clock` is complete too."""
        lost, gained = self._reached(clock)
        if not len(lost) + len(gained):
            self.tidy()
            return None
        times = np.concatenate([self._leaves[lost], self._enters[gained]])
        signs = np.repeat([-1, 1], [len(lost), len(gained)])
        order = in_turn(times, signs)
        rows = self._held.take(np.concatenate([lost, gained])[order], self._shown)
        self.tidy()
        return stamped(self._node.schema, rows.get_columns(), times[order], signs[order])

    def next_deadline(self) -> int | None:
        if self._node.range is None or self._expired == self._held.count:
            return None
        entering = self._enters[self._entered] if self._entered < self._held.count else _FOR_EVER
        return int(min(entering, self._due[self._expired]))

    def needed_share(self) -> float:
        return np.count_nonzero(self._leaves[: self._held.count] > self.clock) / max(self._held.count, 1)

    def snapshot(self) -> State:
        rows = np.flatnonzero(self._leaves[: self._held.count] > self.clock)
        state = {"clock": pl.DataFrame({"clock": [self.clock], "serials": [self._serials]})}
        if len(rows):
            state["rows"] = self._held.take(rows)
        if len(rows) and self._node.every > 1:
            slots = self._slots.of(state["rows"])
            queues = self._queues[slots]  # each key's count of events, as it was before the first that is still held
            phases = (queues[:, kernels.PHASE] - queues[:, kernels.LENGTH]) % self._node.every - 1
            state["phases"] = pl.DataFrame({"phase": phases})
        return state

    def restore(self, state: State) -> None:
        self._clear()
        clock, self._serials = state["clock"].row(0)
        if "phases" in state:
            slots = self._slots.of(state["rows"])
            self._queues = grown(self._queues, self._slots.count, -1)
            self._queues[slots, kernels.PHASE] = state["phases"].to_series().to_numpy()
        if "rows" in state:
            self._add(state["rows"])
        self._reached(clock)

    def _clear(self) -> None:
        self._held, self._slots = HeldEvents(), Slots(self._node.by)
        self._enters, self._due, self._leaves = no_ints(), no_ints(), no_ints()
        self._entered = self._expired = 0  # how many rows have come to the time at which they enter, and are due
        self._let_in, self._driven_out = no_ints(), no_ints()  # by events, since the last advance
        self._queues, self._after = no_ints(kernels.PHASE + 1), no_ints()
        self._roots, self._nodes, self._limits = no_ints(), no_ints(heaps.SIDE), no_ints(1)

    def _add(self, events: pl.DataFrame) -> None:
        node, times = self._node, times_of(events)
        new = slice(self._held.add(events), self._held.count)
        self._enters, self._due, self._leaves = (grown(a, new.stop) for a in (self._enters, self._due, self._leaves))
        self._enters[new] = rounded_up(times, node.slide) if node.every == 1 else _FOR_EVER
        self._due[new] = self._leaves[new] = rounded_up(times + node.range, node.slide) if node.range else _FOR_EVER
        if node.is_by_time:
            return
        slots, left = self._slots.of(events), np.empty((new.stop, 2), np.int64)
        count = self._by_count(slots, new, times, left) if node.rows else self._by_level(events, slots, new, left)
        rows, when = left[:count, 0], times[left[:count, 1]]
        early = when < self._due[rows]
        self._leaves[rows[early]] = when[early]
        self._driven_out = np.concatenate([self._driven_out, rows[early]])

    def _by_count(self, slots: np.ndarray, new: slice, times: np.ndarray, left: np.ndarray) -> int:
        node, entered = self._node, np.empty_like(left)
        assert node.rows
        self._queues, self._after = grown(self._queues, self._slots.count, -1), grown(self._after, new.stop)
        kept = (self._queues, self._after)
        entries, exits = kernels.count_off(slots, new.start, node.rows, node.every, *kept, entered, left)
        if node.every > 1:
            rows, events = entered[:entries].T
            self._enters[rows] = times[events]
            self._let_in = np.concatenate([self._let_in, rows])
        return exits

    def _by_level(self, events: pl.DataFrame, slots: np.ndarray, new: slice, left: np.ndarray) -> int:
        assert self._node.level and self._node.limit
        limits = self._node.limit.evaluate(events)
        levels = self._node.level.evaluate(events).cast(limits.dtype)
        self._roots = grown(self._roots, self._slots.count, -1)
        self._nodes, self._limits = grown(self._nodes, new.stop), grown(self._limits, new.stop)
        self._limits[new, 0] = ordered_bits(limits)
        reached = np.where(levels.is_null().to_numpy(), -(2**63), ordered_bits(levels))
        limited = limits.is_not_null().to_numpy().astype(np.int64)
        order = (self._limits, np.zeros(1, np.int64), np.empty(0, np.uint8))
        return heaps.outrun(slots, new.start, reached, limited, *order, self._nodes, self._roots, left)

    def _reached(self, clock: int) -> tuple[np.ndarray, np.ndarray]:
        """Moves on to this instant. Gives the rows lost and those gained on the way."""
        self.clock, count = clock, self._held.count
        gained = self._let_in
        if self._node.every == 1:
            gained = np.arange(self._entered, np.searchsorted(self._enters[:count], clock, side="right"))
            self._entered += len(gained)
        lost = np.arange(self._expired, np.searchsorted(self._due[:count], clock, side="right"))
        self._expired += len(lost)
        if not self._node.is_by_time:
            lost = np.concatenate([lost[self._leaves[lost] == self._due[lost]], self._driven_out])
            self._let_in, self._driven_out = no_ints(), no_ints()
        return lost[self._enters[lost] < self._leaves[lost]], gained[self._enters[gained] < self._leaves[gained]]
