"""Whole events that an operator has to give out later."""

from collections.abc import Collection

import numpy as np
import polars as pl

_MERGED = 65_536  # a batch of more events is large enough as it is


class HeldEvents:
    """Numbers events as they are added. Neighbouring batches of like size are merged, so that they stay few."""

    def __init__(self, events: pl.DataFrame | None = None) -> None:
        self.count = self.size = 0
        self._batches: list[pl.DataFrame] = []
        if events is not None and events.width:
            self.add(events)

    def add(self, events: pl.DataFrame) -> int:
        """Gives the id of the first of them."""
        first = self.count
        self.count += len(events)
        self.size += int(events.estimated_size())
        while self._batches and len(self._batches[-1]) <= min(2 * len(events), _MERGED):
            events = pl.concat([self._batches.pop(), events], rechunk=True)
        self._batches.append(events)
        return first

    def all(self) -> pl.DataFrame:
        return pl.concat(self._batches, rechunk=False) if self._batches else pl.DataFrame()

    def take(self, ids: np.ndarray, only: Collection[str] | None = None) -> pl.DataFrame:
        """The events with these ids; -1 gives a row of nulls. It has no columns until a batch has been added."""
        if not self._batches:
            return pl.DataFrame()
        events = self.all()
        if only is not None:
            events = pl.DataFrame([column for column in events.get_columns() if column.name in only])
        index = pl.Series(ids)
        if len(ids) and ids.min() < 0:
            index = index.zip_with(pl.Series(ids >= 0), index.clear(1))
        return events.gather(index) if events.width else events
