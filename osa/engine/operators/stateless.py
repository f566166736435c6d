"""The operators that treat each event by itself."""

import polars as pl

from osa.engine.operators.base import Operator, arranged, columns_of
from osa.engine.plan import nodes


class Filter(Operator):
    def __init__(self, node: nodes.Filter) -> None:
        self._node = node

    def push(self, events: pl.DataFrame) -> pl.DataFrame:
        return events.filter(self._node.condition.evaluate(events))


class Assign(Operator):
    def __init__(self, node: nodes.Assign) -> None:
        self._node = node

    def push(self, events: pl.DataFrame) -> pl.DataFrame:
        when = self._node.when
        holds = when.evaluate(events).fill_null(False) if when else None
        columns = columns_of(events)
        for each in self._node.assignments:
            dtype = each.field.type.dtype
            values = each.formula.evaluate(events).cast(dtype)
            if holds is not None:
                old = columns[each.replaces].cast(dtype) if each.replaces else values.clear(len(values))
                values = values.zip_with(holds, old)
            columns[each.field.name] = values
            events = pl.DataFrame(columns)
        return arranged(columns, self._node.schema)


class Select(Operator):
    def __init__(self, node: nodes.Select) -> None:
        self._sources = dict(zip(node.schema.names, node.sources, strict=True))

    def push(self, events: pl.DataFrame) -> pl.DataFrame:
        columns = columns_of(events)
        return pl.DataFrame({name: columns[source] for name, source in self._sources.items() if source in columns})
