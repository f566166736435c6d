"""Gives each key a slot for its state, and a new one when it has been silent for long enough to start anew."""

import numpy as np
import polars as pl

from osa.engine.operators.base import State, times_of
from osa.engine.operators.kernels import grown, keyed, no_ints
from osa.engine.operators.keys import Keys
from osa.engine.schema import Schema


class Slots:
    def __init__(self, by: Schema, forget_after: int | None = None) -> None:
        self._by, self._silence = by, forget_after
        self._keys = Keys([field.type for field in by])
        self._count = 0
        self._current, self._code_of, self._seen = no_ints(), no_ints(), no_ints()

    @property
    def count(self) -> int:
        """Every slot is below this."""
        return self._keys.count if self._silence is None else self._count

    @property
    def size(self) -> int:
        return self._keys.size + 24 * self._count

    def of(self, events: pl.DataFrame) -> np.ndarray:
        """The slot of each event."""
        codes = self._keys.slots([events.get_column(name) for name in self._by.names], len(events))
        return codes if self._silence is None else self._renewed(codes, times_of(events))

    def columns(self, slots: np.ndarray) -> list[pl.Series]:
        """The key of each slot."""
        return self._keys.columns(slots if self._silence is None else self._code_of[slots])

    def forgotten_at(self, slots: np.ndarray) -> np.ndarray:
        """When each slot's key starts anew, unless another of its events comes first."""
        return np.full(len(slots), keyed.FOR_EVER) if self._silence is None else self._seen[slots] + self._silence

    def forgotten(self, slots: np.ndarray, clock: int) -> np.ndarray:
        return self.forgotten_at(slots) <= clock

    def snapshot(self, slots: np.ndarray) -> State:
        """The keys of these slots, which may repeat. All others are left out."""
        used = np.bincount(slots) > 0
        kept = np.flatnonzero(used)
        keys = {str(index): column for index, column in enumerate(self.columns(kept))}
        seen = np.zeros_like(kept) if self._silence is None else self._seen[kept]
        return {
            "keys": pl.DataFrame({"seen": seen} | keys),
            "slots": pl.DataFrame({"key": (np.cumsum(used) - 1)[slots]}),
        }

    def restore(self, state: State) -> np.ndarray:
        """Enters a snapshot's keys in these slots, which are new. Gives the slot of each that was saved."""
        seen, *keys = state["keys"].get_columns()
        codes = self._keys.slots(keys, len(seen))
        slots = codes if self._silence is None else self._renewed(codes, seen.to_numpy())
        return slots[state["slots"]["key"].to_numpy()]

    def _renewed(self, codes: np.ndarray, times: np.ndarray) -> np.ndarray:
        assert self._silence is not None
        self._current = grown(self._current, self._keys.count, -1)
        self._code_of, self._seen = (grown(each, self._count + len(codes)) for each in (self._code_of, self._seen))
        slots = np.empty(len(codes), np.int64)
        self._count = keyed.renew(
            codes, times, self._silence, self._count, self._current, self._code_of, self._seen, slots
        )
        return slots
