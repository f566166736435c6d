"""Puts events in time order, holding each until the clock reaches it."""

import heapq
from itertools import count

import numpy as np
import polars as pl

from osa.engine.operators.base import Operator, State, check_state, times_of
from osa.engine.schema import EVENT_TIME

_END_OF_TIME = 2**63 - 1


class Order(Operator):
    """Holds sorted batches in a heap by their earliest time, so that a step touches only those that are due."""

    def __init__(self) -> None:
        self._arrivals = count()
        self.restore({})

    def push(self, events: pl.DataFrame) -> None:
        events = in_time_order(events)
        self._hold(next(self._arrivals), times_of(events), events, events.estimated_size() / len(events))

    def advance(self, clock: int) -> pl.DataFrame | None:
        due = []
        while self._held and self._held[0][0] <= clock:
            _, arrival, times, events, row_size = heapq.heappop(self._held)
            self._size -= len(times) * row_size
            cut = int(np.searchsorted(times, clock, side="right"))
            due.append((arrival, events[:cut]))
            if cut < len(times):
                self._hold(arrival, times[cut:], events[cut:], row_size)
        check_state(int(self._size), "Lower the stream's tolerance, or filter events out before this stage.")
        return _merged(due) if due else None

    def finish(self) -> pl.DataFrame | None:
        return self.advance(_END_OF_TIME)

    def next_deadline(self) -> int | None:
        return self._held[0][0] if self._held else None

    def snapshot(self) -> State:
        return {"held": _merged([(arrival, events) for _, arrival, _, events, _ in self._held])} if self._held else {}

    def restore(self, state: State) -> None:
        self._held: list[tuple[int, int, np.ndarray, pl.DataFrame, float]] = []
        self._size = 0.0
        if "held" in state:
            self.push(state["held"])

    def _hold(self, arrival: int, times: np.ndarray, events: pl.DataFrame, row_size: float) -> None:
        heapq.heappush(self._held, (int(times[0]), arrival, times, events, row_size))
        self._size += len(times) * row_size


def _merged(batches: list[tuple[int, pl.DataFrame]]) -> pl.DataFrame:
    """Equal times keep the order in which they arrived."""
    if len(batches) == 1:
        return batches[0][1]
    batches.sort(key=lambda batch: batch[0])
    return in_time_order(pl.concat([events for _, events in batches], rechunk=True))


def in_time_order(events: pl.DataFrame) -> pl.DataFrame:
    return events if events.get_column(EVENT_TIME).is_sorted() else events.sort(EVENT_TIME, maintain_order=True)
