"""Brings other streams in beside a stage's own input, all in time order."""

import numpy as np
import polars as pl

from osa.engine.operators.base import Operator, State, as_times, columns_of, times_of
from osa.engine.operators.order import Order
from osa.engine.plan import nodes
from osa.engine.schema import EVENT_TIME


class Merge(Operator):
    """Its clock is the lowest of its inputs'. Events at that very time wait: another input may still have some."""

    def __init__(self, node: nodes.Merge) -> None:
        self._node = node
        self._orders = [Order() for _ in range(len(node.others) + 1)]
        self._dtypes = {field.name: field.type.dtype for field in node.schema}

    def keep_only(self, wanted: set[str]) -> None:
        """Which columns it gives must not depend on which inputs a batch happens to come from, so it is told."""
        self._dtypes = {name: dtype for name, dtype in self._dtypes.items() if name in wanted}

    def push(self, events: pl.DataFrame) -> None:
        self._orders[0].push(events)

    def push_other(self, stream: str, events: pl.DataFrame) -> None:
        if stream in self._node.others:
            self._orders[list(self._node.others).index(stream) + 1].push(events)

    def advance(self, clock: int) -> pl.DataFrame | None:
        return self._merged([order.advance(clock - 1) for order in self._orders])

    def finish(self) -> pl.DataFrame | None:
        return self._merged([order.finish() for order in self._orders])

    def next_deadline(self) -> int | None:
        deadlines = (order.next_deadline() for order in self._orders)
        return min((deadline + 1 for deadline in deadlines if deadline is not None), default=None)

    def snapshot(self) -> State:
        return {str(index): held for index, order in enumerate(self._orders) for held in order.snapshot().values()}

    def restore(self, state: State) -> None:
        for index, order in enumerate(self._orders):
            order.restore({"held": state[str(index)]} if str(index) in state else {})

    def _merged(self, due: list[pl.DataFrame | None]) -> pl.DataFrame | None:
        parts = [(index, events) for index, events in enumerate(due) if events is not None]
        if not parts:
            return None
        parts = parts[::-1] if self._node.own_last else parts
        times = np.concatenate([times_of(events) for _, events in parts])
        order = np.argsort(times, kind="stable")
        inputs = np.repeat([index for index, _ in parts], [len(events) for _, events in parts])[order]
        columns, start = dict[str, pl.Series](), 0
        for index, events in parts:
            side = self._kept(index, events)
            if len(parts) > 1 and side.width:
                rows = pl.Series((order - start).astype(np.uint32))
                side = side.gather(rows.zip_with(pl.Series(inputs == index), rows.clear(1)))
            columns, start = columns | columns_of(side), start + len(events)
        columns |= {EVENT_TIME: as_times(times[order]), nodes.INPUT: pl.Series(inputs)}
        return pl.DataFrame(
            {
                name: columns[name] if name in columns else pl.Series(dtype=dtype).clear(len(times))
                for name, dtype in self._dtypes.items()
            }
        )

    def _kept(self, index: int, events: pl.DataFrame) -> pl.DataFrame:
        """The columns that it gives of an input's events, under their names in the result."""
        named = {nodes.side_name(index, name) if index else name: each for name, each in columns_of(events).items()}
        return pl.DataFrame({name: each for name, each in named.items() if name in self._dtypes and name != EVENT_TIME})
