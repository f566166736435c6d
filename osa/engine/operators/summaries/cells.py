"""What all summary operators share: keys, cells and accumulators, and dropping those that no window needs."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from osa.engine.formulas import Tally
from osa.engine.operators.base import NEVER, Growing, State, as_times, times_of
from osa.engine.operators.slots import Slots
from osa.engine.operators.summaries.accumulator import Accumulator
from osa.engine.operators.summaries.bags import Distinct, Listed, Quantile
from osa.engine.operators.summaries.chains import Chains, Runs
from osa.engine.operators.summaries.states import States
from osa.engine.plan import nodes

_BAGS: dict[str, type[Accumulator]] = {"distinct": Distinct, "quantile": Quantile, "list": Listed}


def accumulator_for(tally: Tally, chains: Chains) -> Accumulator:
    return _BAGS.get(tally.kind, States)(tally, chains)


def padded(tallies: Sequence[Tally], values: list[pl.Series], rows: np.ndarray) -> list[pl.Series]:
    """These rows of the tallies' values. The row after their last is that of a window with no events."""
    blanks = [0 if tally.kind in ("count", "distinct") else None for tally in tallies]
    return [each.extend_constant(blank, 1).gather(rows) for each, blank in zip(values, blanks, strict=True)]


class CellOperator(Growing):
    def __init__(self, node: nodes.Summary) -> None:
        self.node = node
        self._clear()

    @property
    def size(self) -> int:
        return self.slots.size + self.chains.size + sum(each.size for each in self._accumulators)

    @property
    def forget_after(self) -> int | None:
        return self.node.forget_after

    def new_accumulators(self) -> list[Accumulator]:
        return [accumulator_for(tally, self.chains) for tally in self.node.tallies]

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
        since, until = self.chains.since[runs.firsts], self.chains.until[runs.lasts]
        cells = {
            "clock": pl.DataFrame({"clock": [self.clock]}),
            "cells": pl.DataFrame({"since": since, "until": until}),
        }
        tallies = {f"tally {index}": each.snapshot(runs, renumbered) for index, each in enumerate(self._accumulators)}
        return self.slots.snapshot(runs.slots) | cells | tallies

    def restore(self, state: State) -> None:
        self._clear()
        self.clock, slots = state["clock"].item(), self.slots.restore(state)
        since, until = (column.to_numpy() for column in state["cells"].get_columns())
        self.chains.place(slots, self.slots.count, since, np.full(len(slots), NEVER))  # so that none merge
        self.chains.until[: len(until)] = until
        for index, each in enumerate(self._accumulators):
            each.restore(state[f"tally {index}"])

    def gather(self, events: pl.DataFrame, slots: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """Adds events to their cells, and gives the cell of each. Each key's events must be in time order."""
        times = times_of(events)
        cells = self.chains.place(slots, self.slots.count, times, ends)
        for each in self._accumulators:
            each.add(slots, cells, each.read(events))
        self.clock = max(self.clock, int(times.max()))
        return cells

    def tallies(self, runs: Runs) -> list[pl.Series]:
        return [each.over(runs).alias(each.tally.name) for each in self._accumulators]

    def window_rows(
        self, slots: np.ndarray, starts: np.ndarray, ends: np.ndarray, tallies: list[pl.Series]
    ) -> pl.DataFrame:
        """A row for each of these windows, stamped with its last microsecond."""
        columns = [*self.slots.columns(slots), as_times(starts), as_times(ends), as_times(ends - 1)]
        return pl.DataFrame(dict(zip(self.node.schema.names, columns, strict=True))).hstack(tallies)

    def _clear(self) -> None:
        self.slots, self.chains = Slots(self.node.by, self.forget_after), Chains()
        self._accumulators = self.new_accumulators()
