"""Finds each event's rows in a reference, through an index that is built once."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from osa.engine.operators.base import Operator, arranged, columns_of, runs
from osa.engine.operators.keys import Keys
from osa.engine.plan import nodes
from osa.engine.schema import column, unnamed


class Lookup(Operator):
    def __init__(self, node: nodes.Lookup, table: pl.DataFrame) -> None:
        self._node = node
        self._keys = Keys([key.type for key in node.keys])
        table = table.filter(*(column(name).is_not_null() for name in node.right))
        slots = self._slots(table, node.right, add=True)
        # Rows are grouped by slot. After them comes a row of nulls, for the last slot: that of unknown keys, -1.
        grouped = table[np.argsort(slots, kind="stable")]
        added = {name: unnamed(grouped, source) for source, name in node.added}
        self._added = {name: values.extend_constant(None, 1).rechunk() for name, values in added.items()}
        self._counts = np.bincount(slots, minlength=self._keys.count + 1)
        self._starts = np.where(self._counts, np.cumsum(self._counts) - self._counts, len(table))
        if node.keep_all:
            self._counts = np.maximum(self._counts, 1)
        self._one_each = bool((self._counts == 1).all())

    def push(self, events: pl.DataFrame) -> pl.DataFrame:
        slots = self._slots(events, [key.name for key in self._node.keys], add=False)
        rows = self._starts[slots]
        if not self._one_each:
            advice = f"Match on fields that fewer rows of {self._node.reference} share."
            owners, rows = runs(rows, self._counts[slots], advice)
            events = events[owners]
        added = {name: values.gather(rows) for name, values in self._added.items()}
        return arranged(columns_of(events) | added, self._node.schema)

    def _slots(self, rows: pl.DataFrame, names: Sequence[str], add: bool) -> np.ndarray:
        columns = [rows.get_column(name).cast(key.type.dtype) for name, key in zip(names, self._node.keys, strict=True)]
        return self._keys.slots(columns, len(rows), add)
