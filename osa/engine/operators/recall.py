"""Gives each event fields of an earlier event of its key."""

import numpy as np
import polars as pl

from osa.engine.formulas.values import from_local, local
from osa.engine.operators.base import Growing, State, as_times, times_of
from osa.engine.operators.held import HeldEvents
from osa.engine.operators.kernels import grown, keyed, no_ints
from osa.engine.operators.keys import Keys
from osa.engine.operators.slots import Slots
from osa.engine.plan import keyed as nodes
from osa.engine.schema import FieldType


class _Recalling(Growing):
    def __init__(self, node: nodes.Recall) -> None:
        self.node = node
        self.clear()

    def clear(self) -> None:
        self.slots, self.held = Slots(self.node.by, self.node.forget_after), HeldEvents()
        self.latest = no_ints()

    @property
    def size(self) -> int:
        return self.slots.size + self.held.size + self.latest.nbytes

    def hold(self, events: pl.DataFrame) -> int:
        return self.held.add(
            pl.DataFrame({name: events.get_column(field) for name, field in self.node.recalled.items()})
        )

    def recalled(self, events: pl.DataFrame, rows: np.ndarray) -> pl.DataFrame:
        results = events.hstack(self.held.take(rows))
        self.clock = int(times_of(events)[-1])
        self.tidy()
        return results


class Latest(_Recalling):
    """From the key's last event that was to be remembered."""

    def push(self, events: pl.DataFrame) -> pl.DataFrame:
        slots, remember = self.slots.of(events), self.node.remember
        writes = np.where(remember.holds(events), slots, -1) if remember else slots
        self.latest = grown(self.latest, self.slots.count, -1)
        rows = np.empty(len(slots), np.int64)
        keyed.recall(slots, writes, self.hold(events), self.latest, rows)
        return self.recalled(events, rows)

    def snapshot(self) -> State:
        slots = np.flatnonzero(self.latest >= 0)
        slots = slots[~self.slots.forgotten(slots, self.clock)]
        return self.slots.snapshot(slots) | {"held": self.held.take(self.latest[slots])}

    def restore(self, state: State) -> None:
        self.clear()
        slots, self.held = self.slots.restore(state), HeldEvents(state["held"])
        self.latest = grown(self.latest, self.slots.count, -1)
        self.latest[slots] = np.arange(len(slots))


class Ago(_Recalling):
    """From the key's last event at exactly a given length of time before. `latest` is by slot and time."""

    def clear(self) -> None:
        super().clear()
        self._moments = Keys([FieldType.INTEGER, FieldType.INTEGER])

    @property
    def size(self) -> int:
        return super().size + self._moments.size

    def push(self, events: pl.DataFrame) -> pl.DataFrame:
        slots, times = pl.Series(self.slots.of(events)), times_of(events)
        self._enter([slots, pl.Series(times)], self.hold(events))
        found = self._moments.slots([slots, self._earlier(times)], len(times), add=False)
        return self.recalled(events, np.where(found >= 0, self.latest[found], -1))

    def snapshot(self) -> State:
        moments = np.flatnonzero(self.latest >= 0)
        slots, times = self._moments.columns(moments)
        kept = times.to_numpy() >= self.clock - (self.node.look_back or 0)
        held = self.held.take(self.latest[moments[kept]])
        return self.slots.snapshot(slots.to_numpy()[kept]) | {"held": held, "times": times.filter(kept).to_frame()}

    def restore(self, state: State) -> None:
        self.clear()
        self.held = HeldEvents(state["held"])
        self._enter([pl.Series(self.slots.restore(state)), state["times"].to_series()], 0)

    def _enter(self, moments: list[pl.Series], row: int) -> None:
        codes = self._moments.slots(moments, len(moments[0]))
        self.latest = grown(self.latest, self._moments.count, -1)
        np.maximum.at(self.latest, codes, np.arange(row, row + len(codes)))

    def _earlier(self, times: np.ndarray) -> pl.Series:
        ago, zone = self.node.ago, self.node.zone
        assert ago
        if not ago.follows_calendar:
            return pl.Series(times - ago.micros)
        nudge = int(ago.unit == "mo")  # so that one month's last moment leads to the last of the month before
        earlier = from_local(local(pl.lit(as_times(times + nudge)), zone).dt.offset_by(f"-{ago}"), zone)
        return pl.select(earlier.to_physical() - nudge).to_series()
