"""Gives whole events of each window as it closes: the best few, or those that lie far from their cluster."""

import numpy as np
import polars as pl

from osa.engine.formulas import Tally
from osa.engine.operators.base import as_times, columns_of, ordered_bits, runs
from osa.engine.operators.held import HeldEvents
from osa.engine.operators.kernels import clusters, grown, keyed, no_ints
from osa.engine.operators.summaries.accumulator import Accumulator
from osa.engine.operators.summaries.chains import Chains, Runs
from osa.engine.operators.summaries.periods import ADVICE, PeriodSummary
from osa.engine.plan import keyed as nodes
from osa.engine.schema import EVENT_TIME


class _Best(Accumulator):
    """Holds each cell's best events. Without an argument to rank them by, the earlier is the better."""

    def __init__(self, node: nodes.Best, chains: Chains) -> None:
        super().__init__(Tally("", "best", (node.merit,) if node.merit else ()), chains)
        self._node, self.held = node, HeldEvents()
        self._merits, self._better, self._worst, self._counts = (no_ints() for _ in range(4))

    @property
    def size(self) -> int:
        return self.held.size + 16 * self.held.count

    def read(self, events: pl.DataFrame) -> list[pl.Series]:
        return events.get_columns()

    def add(self, slots: np.ndarray, cells: np.ndarray, arguments: list[pl.Series]) -> None:
        events = pl.DataFrame(arguments)
        row = self.held.add(events)
        self._merits, self._better = (grown(each, self.held.count) for each in (self._merits, self._better))
        self._worst, self._counts = grown(self._worst, self.chains.count, -1), grown(self._counts, self.chains.count, 0)
        self._merits[row : self.held.count] = self._merits_of(events)
        keyed.keep_best(cells, row, self._node.most, self._merits, self._worst, self._counts, self._better)

    def over(self, runs: Runs) -> pl.Series:
        """For each event chosen, in order: its run, its id and its rank."""
        owners, rows = self._candidates(runs)
        order = np.lexsort((rows, ~self._merits[rows], owners))
        ranks = np.arange(len(owners)) - np.searchsorted(owners, np.arange(len(runs.slots)))[owners] + 1
        kept = ranks <= self._node.most
        return pl.DataFrame({"run": owners[kept], "row": rows[order[kept]], "rank": ranks[kept]}).to_struct()

    def snapshot(self, runs: Runs, renumbered: np.ndarray) -> pl.DataFrame:
        cells, rows = self._candidates(runs)
        order = np.argsort(rows)
        return pl.DataFrame([pl.Series("\x1fcell", cells[order]), *self.held.take(rows[order]).get_columns()])

    def restore(self, state: pl.DataFrame) -> None:
        cells, *columns = state.get_columns()
        if columns:
            self.add(no_ints(), cells.to_numpy(), columns)

    def _candidates(self, of: Runs) -> tuple[np.ndarray, np.ndarray]:
        """The rows that the cells of each run hold, with that run."""
        lengths = self.chains.rank[of.lasts] - self.chains.rank[of.firsts] + 1
        run_of_cell, cells = runs(of.firsts, lengths, ADVICE)
        keyed.walk(of.firsts, lengths, self.chains.after, cells)
        owners, rows = runs(cells, self._counts[cells], ADVICE)
        keyed.walk(self._worst[cells], self._counts[cells], self._better, rows)
        return run_of_cell[owners], rows

    def _merits_of(self, events: pl.DataFrame) -> np.ndarray | int:
        """Integers in the order of the values."""
        if not self._node.merit:
            return 0
        merits = ordered_bits(self._node.merit.evaluate(events))
        return ~merits if self._node.lowest else merits


class BestOfWindow(PeriodSummary):
    def __init__(self, node: nodes.Best) -> None:
        self._best_node = node
        super().__init__(node, node.window)

    def new_accumulators(self) -> list[Accumulator]:
        self._best = _Best(self._best_node, self.chains)
        return [self._best]

    def window_rows(
        self, slots: np.ndarray, starts: np.ndarray, ends: np.ndarray, tallies: list[pl.Series]
    ) -> pl.DataFrame:
        run, rows, ranks = (column.to_numpy() for column in tallies[0].struct.unnest().get_columns())
        bounds = {
            nodes.START: as_times(starts[run]),
            nodes.END: as_times(ends[run]),
            EVENT_TIME: as_times(ends[run] - 1),
        }
        columns = columns_of(self._best.held.take(rows)) | bounds | {nodes.RANK: pl.Series(ranks)}
        if self._best_node.clustering:
            columns |= _clustered(self._best_node.clustering, columns, np.cumsum(np.bincount(run)))
        return pl.DataFrame(columns)


def _clustered(clustering: nodes.Clustering, columns: dict[str, pl.Series], ends: np.ndarray) -> dict[str, pl.Series]:
    points = np.column_stack([columns[name].to_numpy() for name in clustering.fields]).astype(np.float64)
    centres, sizes = np.zeros((clustering.count, points.shape[1])), np.zeros(clustering.count)
    labels, distances, spreads = np.zeros(len(points), np.int64), np.empty(len(points)), np.empty(len(points))
    clusters.cluster(ends, points, centres, sizes, labels, distances, spreads)
    return {
        nodes.CLUSTER: pl.Series(labels + 1),
        nodes.DISTANCE: pl.Series(distances),
        nodes.SPREAD: pl.Series(spreads),
    }
