"""Turns the changes of a relation into a stream: its net gains or losses, or all of it again and again."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from osa.engine.operators.base import NEVER, Operator, State, times_of
from osa.engine.operators.kernels import no_ints
from osa.engine.operators.kernels import relations as kernels
from osa.engine.operators.relations.changes import Combining, signs_of, stamped
from osa.engine.operators.relations.rows import Lists, Rows
from osa.engine.plan import relations
from osa.engine.plan.relations import SIGN
from osa.engine.schema import EVENT_TIME


class Difference(Operator):
    def __init__(self, node: relations.Difference) -> None:
        self._node = node

    def push(self, events: pl.DataFrame) -> pl.DataFrame:
        signs = signs_of(events)
        kept = signs != -self._node.sign
        if kept.any() and signs.min() != signs.max():
            kept[self._cancelled(events, signs)] = False
        return _sorted(events.filter(pl.Series(kept)), self._node.sorts)

    def _cancelled(self, changes: pl.DataFrame, signs: np.ndarray) -> np.ndarray:
        """The gains and losses that are of equal rows at one instant."""
        values, count = pl.DataFrame([changes.get_column(name) for name in self._node.values.names]), len(signs)
        fingerprints, partners = values.hash_rows().to_numpy().view(np.int64), np.full(count, -1)
        room = (np.empty((4 * count + 2, 2), np.int64), np.empty(count, np.int64))
        kernels.pair_off(fingerprints, times_of(changes), signs, *room, partners)
        gains = np.flatnonzero(partners >= 0)
        for column in values.get_columns() if len(gains) else ():
            gains = gains[column.gather(gains).eq_missing(column.gather(partners[gains])).to_numpy()]
        return np.concatenate([gains, partners[gains]])


class Repeat(Combining):
    def __init__(self, node: relations.Repeat) -> None:
        self._node = node
        self._names = {*node.schema.names, *(sort.field.name for sort in node.sorts)} - {EVENT_TIME, SIGN}
        self.restore({})

    @property
    def size(self) -> int:
        return self._rows.size + 16 * self._rows.count

    def combine(self, inputs: Sequence[pl.DataFrame | None]) -> pl.DataFrame | None:
        changes, *windows = inputs
        instants = np.sort(
            np.concatenate([no_ints(), *(times_of(each) for each in windows if each is not None)]), stable=True
        )
        instants = instants[np.diff(instants, prepend=NEVER) > 0]
        askers, rows = self._read(changes, instants)
        columns = self._rows.take(rows, self._names)
        self.tidy()
        results = stamped(self._node.input.schema, columns, instants[askers], np.ones_like(rows))
        return _sorted(results, self._node.sorts)

    def snapshot(self) -> State:
        return {"rows": self._rows.as_gains(rows)} if len(rows := self._rows.present()) else {}

    def restore(self, state: State) -> None:
        self._rows, self._list = Rows(self._node.input), Lists()
        if state:
            self._read(state["rows"], no_ints())

    def _read(self, changes: pl.DataFrame | None, instants: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rows, signs, times = no_ints(), no_ints(), no_ints()
        if changes is not None:
            rows, signs, times = self._rows.hold(changes)[0], signs_of(changes), times_of(changes)
        after = np.searchsorted(times, instants, side="right")
        return self._list.read(np.zeros_like(rows), rows, signs, after, np.zeros_like(instants))


def _sorted(results: pl.DataFrame, sorts: Sequence[relations.Sort]) -> pl.DataFrame:
    """Each instant's rows in the order of an ORDER BY."""
    if not sorts or len(results) < 2:
        return results
    return results.sort(
        [EVENT_TIME, SIGN, *(sort.field.name for sort in sorts)],
        descending=[False, False, *(sort.descending for sort in sorts)],
        nulls_last=[True, True, *(not sort.nulls_first for sort in sorts)],
        maintain_order=True,
    )
