"""Gives a key's latest event when a timer that it set runs out."""

import numpy as np
import polars as pl

from osa.engine.operators.base import Growing, State, as_times, columns_of, times_of
from osa.engine.operators.held import HeldEvents
from osa.engine.operators.kernels import grown, keyed, no_ints
from osa.engine.operators.slots import Slots
from osa.engine.plan import keyed as nodes
from osa.engine.schema import EVENT_TIME


class Timers(Growing):
    """Its arrays are those of `kernels.keyed.time_spells`. The timers before `_fired` have run out."""

    def __init__(self, node: nodes.Timers, expected: pl.DataFrame | None) -> None:
        self._node, self._expected = node, expected
        self._started = False
        self._clear()

    @property
    def size(self) -> int:
        return self._slots.size + self._held.size + 24 * self._count

    def push(self, events: pl.DataFrame) -> pl.DataFrame | None:
        times, when = times_of(events), self._node.when
        if self._expected is not None and not self._started:
            self._expect(self._expected, int(times[0]))
        self._started = True
        holds = when.holds(events).astype(np.int64) if when else np.ones_like(times)
        self._set(self._slots.of(events), times, holds, self._held.add(events))
        return self.advance(int(times[-1]))

    def advance(self, clock: int) -> pl.DataFrame | None:
        self.clock = max(self.clock, clock)
        start = self._fired
        self._fired += int(np.searchsorted(self._due[start : self._count], self.clock, side="right"))
        timers = start + np.flatnonzero(self._slot_of[start : self._fired] >= 0)
        timers = timers[self._slots.forgotten_at(self._slot_of[timers]) > self._due[timers]]
        results = self._results(timers) if len(timers) else None
        self.tidy()
        return results

    def next_deadline(self) -> int | None:
        return int(self._due[self._fired]) if self._fired < self._count else None

    def snapshot(self) -> State:
        timers = np.sort(self._current[self._current >= 0])
        pending = timers >= self._fired
        kept = pending if self._node.when is None else ~self._slots.forgotten(self._slot_of[timers], self.clock)
        timers, pending = timers[kept], pending[kept]
        rows = np.where(pending, self._row_of[timers], -1)
        return self._slots.snapshot(self._slot_of[timers]) | {
            "timers": pl.DataFrame({"due": self._due[timers], "has_row": rows >= 0}),
            "held": self._held.take(rows[rows >= 0]),
            "progress": pl.DataFrame({"clock": [self.clock], "started": [self._started], "fired": [(~pending).sum()]}),
        }

    def restore(self, state: State) -> None:
        self._clear()
        self.clock, self._started, self._fired = state["progress"].row(0)
        self._slot_of, self._held = self._slots.restore(state), HeldEvents(state["held"])
        due, has_row = (column.to_numpy() for column in state["timers"].get_columns())
        self._count, self._due, self._row_of = len(due), due.copy(), np.where(has_row, np.cumsum(has_row) - 1, -1)
        self._current = np.full(self._slots.count, -1)
        self._current[self._slot_of] = np.arange(self._count)

    def _clear(self) -> None:
        self._slots, self._held = Slots(self._node.by, self._node.forget_after), HeldEvents()
        self._count = self._fired = 0
        self._current, self._slot_of, self._due, self._row_of = (no_ints() for _ in range(4))

    def _expect(self, table: pl.DataFrame, time: int) -> None:
        """Times the reference's keys as though each had an event, with no row, just before the first."""
        pairs = zip(self._node.by, self._node.expected_fields, strict=True)
        keys = pl.DataFrame({key.name: table.get_column(name).cast(key.type.dtype) for key, name in pairs})
        self._set(self._slots.of(keys), np.full(len(keys), time), np.ones(len(keys), np.int64), 0)
        self._row_of[: self._count] = -1

    def _set(self, slots: np.ndarray, times: np.ndarray, holds: np.ndarray, row: int) -> None:
        self._current = grown(self._current, self._slots.count, -1)
        by_timer = [grown(each, self._count + len(slots)) for each in (self._slot_of, self._due, self._row_of)]
        self._slot_of, self._due, self._row_of = by_timer
        settings = (row, self._node.length, int(self._node.when is None), self._count)
        self._count = keyed.time_spells(slots, times, holds, *settings, self._current, *by_timer)

    def _results(self, timers: np.ndarray) -> pl.DataFrame:
        columns, due = columns_of(self._held.take(self._row_of[timers])), self._due[timers]
        if self._expected is not None:
            columns |= dict(zip(self._node.by.names, self._slots.columns(self._slot_of[timers]), strict=True))
        times = {nodes.SEEN: columns[EVENT_TIME], nodes.STARTED: as_times(due - self._node.length)}
        return pl.DataFrame(columns | times | {EVENT_TIME: as_times(due)})
