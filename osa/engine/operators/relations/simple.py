"""The steps that hold no rows of their input."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from osa.engine.operators.base import Operator, State, arranged, columns_of, times_of
from osa.engine.operators.relations.changes import Combining, merged, stamped
from osa.engine.plan import relations
from osa.engine.plan.nodes import INPUT
from osa.engine.plan.relations import SIGN


class Pick(Operator):
    def __init__(self, node: relations.Pick) -> None:
        self._node = node

    def push(self, events: pl.DataFrame) -> pl.DataFrame:
        return arranged(columns_of(events), self._node.schema).filter(events.get_column(INPUT) == self._node.input)


class Project(Operator):
    def __init__(self, node: relations.Project) -> None:
        self._fields = [
            (field.name, field.type.dtype, node.sources.get(field.name, field.name)) for field in node.schema
        ]

    def push(self, events: pl.DataFrame) -> pl.DataFrame:
        columns = {}
        for name, dtype, source in self._fields:
            values = events.get_column(source) if isinstance(source, str) else source.evaluate(events)
            columns[name] = values if values.dtype == dtype else values.cast(dtype)
        return pl.DataFrame(columns)


class Number(Operator):
    def __init__(self, node: relations.Number) -> None:
        self._node, self._count = node, 0

    def push(self, events: pl.DataFrame) -> pl.DataFrame:
        columns = columns_of(events) | {SIGN: pl.Series(np.ones(len(events), np.int64))}
        if self._node.serial in self._node.schema:
            columns[self._node.serial] = pl.Series(np.arange(self._count, self._count + len(events)))
            self._count += len(events)
        return arranged(columns, self._node.schema)

    def snapshot(self) -> State:
        return {"count": pl.DataFrame({"count": [self._count]})} if self._count else {}

    def restore(self, state: State) -> None:
        self._count = state["count"].item() if state else 0


class Reference(Operator):
    """Gives its rows at the first event. Restored beside other rows, it swaps them at the next event."""

    def __init__(self, node: relations.Reference, table: pl.DataFrame) -> None:
        self._node = node
        columns = {name: table.get_column(source) for name, source in node.sources.items() if name in node.schema}
        self._rows = pl.DataFrame({node.serial: np.arange(len(table))} | columns)
        self._given = self._rows.clear()

    def push(self, events: pl.DataFrame) -> pl.DataFrame | None:
        if self._given is self._rows:
            return None
        signs = np.repeat([-1, 1], [len(self._given), len(self._rows)])
        rows, self._given = pl.concat([self._given, self._rows], rechunk=True), self._rows
        return stamped(self._node.schema, rows.get_columns(), np.full(len(rows), times_of(events)[0]), signs)

    def snapshot(self) -> State:
        return {"given": self._given}

    def restore(self, state: State) -> None:
        self._given = self._rows if state["given"].equals(self._rows) else state["given"]


class Union(Combining):
    def __init__(self, node: relations.Union) -> None:
        self._nothing = node.schema.empty()

    def combine(self, inputs: Sequence[pl.DataFrame | None]) -> pl.DataFrame:
        return merged([self._nothing, *(changes for changes in inputs if changes is not None)])
