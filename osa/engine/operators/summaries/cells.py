"""What all summary operators share: keys, cells and accumulators, and dropping those that no window needs."""

import numpy as np
import polars as pl

from osa.engine.operators.base import Operator, State, as_times, check_state, times_of
from osa.engine.operators.keys import Keys
from osa.engine.operators.summaries.accumulator import Accumulator
from osa.engine.operators.summaries.bags import Distinct, Listed, Quantile
from osa.engine.operators.summaries.chains import Chains, Runs
from osa.engine.operators.summaries.states import States
from osa.engine.plan import nodes

NEVER = -(2**62)
SLACK_BYTES = 8 * 1024**2  # below this, dropping old cells costs more than it saves

_BAGS: dict[str, type[Accumulator]] = {"distinct": Distinct, "quantile": Quantile, "list": Listed}


class CellOperator(Operator):
    """Cells are only ever added. When their size has doubled, the operator restores its own snapshot."""

    def __init__(self, node: nodes.Summary) -> None:
        self.node = node
        self.clock = NEVER
        self._clear()

    def needed(self) -> np.ndarray:
        """The cells that a result to come may need, in the order in which to number them anew."""
        raise NotImplementedError

    def snapshot(self) -> State:
        cells = self.needed()
        renumbered = np.full(self.chains.count, -1)
        renumbered[cells] = np.arange(len(cells))
        return self.saved(Runs(self.chains.slot_of[cells], cells, cells), renumbered)

    def saved(self, runs: Runs, renumbered: np.ndarray) -> State:
        """A snapshot in which each of these runs is one cell."""
        used = np.bincount(runs.slots) > 0
        keys = self.keys.columns(np.flatnonzero(used))
        since, until = self.chains.since[runs.firsts], self.chains.until[runs.lasts]
        return {
            "clock": pl.DataFrame({"clock": [self.clock], "keys": [int(used.sum())]}),
            "keys": pl.DataFrame({str(index): column for index, column in enumerate(keys)}),
            "cells": pl.DataFrame({"key": (np.cumsum(used) - 1)[runs.slots], "since": since, "until": until}),
        } | {f"tally {index}": each.snapshot(runs, renumbered) for index, each in enumerate(self._accumulators)}

    def restore(self, state: State) -> None:
        self._clear()
        self.clock, key_count = state["clock"].row(0)
        key, since, until = (column.to_numpy() for column in state["cells"].get_columns())
        slots = self.keys.slots(state["keys"].get_columns(), key_count)[key]
        self.chains.place(slots, self.keys.count, since, np.full(len(slots), NEVER))  # so that none merge
        self.chains.until[: len(until)] = until
        for index, each in enumerate(self._accumulators):
            each.restore(state[f"tally {index}"])
        self._tidy_size = self._size()

    def slots(self, events: pl.DataFrame) -> np.ndarray:
        return self.keys.slots([events.get_column(name) for name in self.node.by.names], len(events))

    def gather(self, events: pl.DataFrame, slots: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """Adds events to their cells, and gives the cell of each. Each key's events must be in time order."""
        times = times_of(events)
        cells = self.chains.place(slots, self.keys.count, times, ends)
        for each in self._accumulators:
            each.add(slots, cells, [argument.evaluate(events) for argument in each.tally.arguments])
        self.clock = max(self.clock, int(times.max()))
        return cells

    def tallies(self, runs: Runs) -> list[pl.Series]:
        return [each.over(runs).alias(each.tally.name) for each in self._accumulators]

    def window_rows(
        self, slots: np.ndarray, starts: np.ndarray, ends: np.ndarray, tallies: list[pl.Series]
    ) -> pl.DataFrame:
        """A row for each of these windows, stamped with its last microsecond."""
        columns = [*self.keys.columns(slots), as_times(starts), as_times(ends), as_times(ends - 1)]
        return pl.DataFrame(dict(zip(self.node.schema.names, columns, strict=True))).hstack(tallies)

    def tidy(self) -> None:
        """Call it when nothing is due."""
        if self._size() > 2 * self._tidy_size + SLACK_BYTES:
            self.restore(self.snapshot())
            check_state(self._tidy_size, "Use a shorter window or fewer groups, or filter events out before it.")

    def _clear(self) -> None:
        self.keys = Keys([field.type for field in self.node.by])
        self.chains = Chains()
        self._accumulators = [_BAGS.get(tally.kind, States)(tally, self.chains) for tally in self.node.tallies]
        self._tidy_size = 0

    def _size(self) -> int:
        return self.keys.size + self.chains.size + sum(each.size for each in self._accumulators)
