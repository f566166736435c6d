"""Keeps the first few rows of a relation, or of each group those up to a quantile, however rows leave."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from osa.engine.operators.base import State, ordered_bits, times_of
from osa.engine.operators.kernels import grown, heaps, no_ints
from osa.engine.operators.keys import Codes
from osa.engine.operators.relations.changes import Holding, in_turn, signs_of, stamped
from osa.engine.operators.relations.rows import Rows
from osa.engine.plan import relations
from osa.engine.plan.relations import Leaving
from osa.engine.schema import FieldType


class Division:
    """The arrays of `kernels.heaps.divide`."""

    def __init__(self, ways: Sequence[int], most: int = 0, fraction: float = 0.0) -> None:
        self._ways, self._most, self._fraction = np.array(ways, np.int64), most, fraction
        self._keys, self._nodes, self._heaps = no_ints(len(ways)), no_ints(3), no_ints(4)
        self.texts, self.count = Codes(FieldType.TEXT), 0

    @property
    def size(self) -> int:
        return self.texts.size + 8 * (len(self._ways) + 3) * self.count

    def add(self, keys: Sequence[np.ndarray]) -> None:
        """Takes the keys of the next rows."""
        new = slice(self.count, self.count + len(keys[0]))
        self._keys, self._nodes, self.count = grown(self._keys, new.stop), grown(self._nodes, new.stop), new.stop
        for lane, key in enumerate(keys):
            self._keys[new, lane] = key

    def divide(
        self, slots: np.ndarray, rows: np.ndarray, signs: np.ndarray, lasts: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Gives the `tops` and the `moves`."""
        self._heaps = grown(self._heaps, slots.max() + 1, -1)
        tops, moves = np.empty((len(lasts), 3), np.int64), np.empty((2 * len(rows) if self._most else 0, 3), np.int64)
        order = (self._keys, self._ways, self.texts.offsets, self.texts.text)
        changes = (slots, rows, signs, lasts)
        count = heaps.divide(self._most, self._fraction, *changes, *order, self._nodes, self._heaps, tops, moves)
        return tops, moves[:count]

    def are_first(self, rows: np.ndarray) -> np.ndarray:
        return self._nodes[rows, heaps.SIDE] == 0


class Top(Holding):
    def __init__(self, node: relations.Top) -> None:
        self._node = node
        self._clear()

    @property
    def size(self) -> int:
        return self._rows.size + self._division.size

    def push(self, events: pl.DataFrame) -> pl.DataFrame:
        rows, signs, causes = self._moves(events).T
        times = times_of(events)[causes]
        order = in_turn(times, signs)
        columns = self._rows.take(rows[order], self._node.schema.names)
        self.tidy()
        return stamped(self._node.schema, columns, times[order], signs[order])

    def snapshot(self) -> State:
        rows = self._rows.present()
        if self._node.input.leaving is Leaving.NEVER:  # then a row that is beaten never comes back
            rows = rows[self._division.are_first(rows)]
        return {"rows": self._rows.as_gains(rows)} if len(rows) else {}

    def restore(self, state: State) -> None:
        self._clear()
        if state:
            self._moves(state["rows"], at_once=True)

    def _clear(self) -> None:
        ways = [(0, (sort.field.type.dtype == pl.String) * (1 - 2 * sort.descending)) for sort in self._node.sorts]
        self._rows = Rows(self._node.input)
        self._division = Division([way for pair in ways for way in pair], self._node.rows)

    def _moves(self, changes: pl.DataFrame, at_once: bool = False) -> np.ndarray:
        rows, gains = self._rows.hold(changes)
        self._division.add([key for sort in self._node.sorts for key in self._keys(sort, gains)])
        times = times_of(changes)
        lasts = np.append(no_ints() if at_once else np.flatnonzero(times[1:] != times[:-1]), len(times) - 1)
        return self._division.divide(np.zeros_like(rows), rows, signs_of(changes), lasts)[1]

    def _keys(self, sort: relations.Sort, gains: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        values = gains.get_column(sort.field.name)
        nulls = values.is_null().to_numpy() != sort.nulls_first
        if values.dtype == pl.String:
            return nulls, self._division.texts.encode(values)
        return nulls, ~ordered_bits(values) if sort.descending else ordered_bits(values)
