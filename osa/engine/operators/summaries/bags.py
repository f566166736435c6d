"""Keeps the tallies that need the values themselves: distinct counts, quantiles and lists."""

from abc import abstractmethod

import numpy as np
import polars as pl
import pyarrow as pa

from osa.engine.formulas import Tally
from osa.engine.formulas.values import as_json
from osa.engine.operators.base import MAX_ROWS_AT_ONCE
from osa.engine.operators.kernels import bags as kernels
from osa.engine.operators.kernels import grown, no_ints
from osa.engine.operators.keys import Codes
from osa.engine.operators.summaries.accumulator import Accumulator, numbers
from osa.engine.operators.summaries.chains import Chains, Runs
from osa.engine.problems import Problem
from osa.engine.schema import FieldType


class _Bag(Accumulator):
    """Holds a row of 64 bits for each event; what they mean is the subclass's to say."""

    def __init__(self, tally: Tally, chains: Chains) -> None:
        super().__init__(tally, chains)
        self._count = 0
        self._stored, self._cell_of, self._after = no_ints(), no_ints(), no_ints()
        self._first_row, self._last_row = no_ints(), no_ints()
        self._tail, self._spans = no_ints(), no_ints(kernels.SPAN_WIDTH)

    @abstractmethod
    def _store(self, slots: np.ndarray, values: pl.Series) -> np.ndarray: ...

    @abstractmethod
    def _load(self, stored: np.ndarray) -> pl.Series: ...

    @property
    def size(self) -> int:
        return 48 * self._count

    def add(self, slots: np.ndarray, cells: np.ndarray, arguments: list[pl.Series]) -> None:
        self._append(slots, cells, arguments[0])

    def snapshot(self, runs: Runs, renumbered: np.ndarray) -> pl.DataFrame:
        cells = renumbered[self._cell_of[: self._count]]
        kept = np.flatnonzero(cells >= 0)
        return pl.DataFrame({"cell": cells[kept], "value": self._load(self._stored[kept])})

    def restore(self, state: pl.DataFrame) -> None:
        cells = state["cell"].to_numpy()
        self._append(self.chains.slot_of[cells], cells, state["value"])

    def _append(self, slots: np.ndarray, cells: np.ndarray, values: pl.Series) -> None:
        start, end = self._count, self._count + len(cells)
        self._stored, self._cell_of, self._after = (
            grown(each, end) for each in (self._stored, self._cell_of, self._after)
        )
        self._first_row, self._last_row = (
            grown(each, self.chains.count, -1) for each in (self._first_row, self._last_row)
        )
        self._tail, self._spans = (grown(each, len(self.chains.head), -1) for each in (self._tail, self._spans))
        self._stored[start:end], self._cell_of[start:end] = self._store(slots, values), cells
        kernels.link(slots, cells, start, self._tail, self._after, self._first_row, self._last_row)
        self._count = end

    def _rows(self, runs: Runs) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The first and last row of each run, and the links between."""
        return self._first_row[runs.firsts], self._last_row[runs.lasts], self._after


class Distinct(_Bag):
    def __init__(self, tally: Tally, chains: Chains) -> None:
        super().__init__(tally, chains)
        self._values, self._pairs = Codes(self.type), Codes()
        self._latest = no_ints()

    @property
    def size(self) -> int:
        return super().size + self._values.size + self._pairs.size

    def over(self, runs: Runs) -> pl.Series:
        self._latest = grown(self._latest, self._pairs.count, -1)
        results = np.empty(len(runs.slots), np.int64)
        kernels.count_distinct(runs.slots, *self._rows(runs), self._stored, self._spans, self._latest, results)
        return pl.Series(results)

    def snapshot(self, runs: Runs, renumbered: np.ndarray) -> pl.DataFrame:
        return super().snapshot(runs, renumbered).unique(maintain_order=True)

    def _store(self, slots: np.ndarray, values: pl.Series) -> np.ndarray:
        codes = self._values.encode(values)
        return np.where(codes, self._pairs.encode_bits(slots << 32 | codes), -1)

    def _load(self, stored: np.ndarray) -> pl.Series:
        return self._values.decode(self._pairs.decode_bits(np.maximum(stored, 0)) & 0xFFFFFFFF)


class Quantile(_Bag):
    def __init__(self, tally: Tally, chains: Chains) -> None:
        super().__init__(tally, chains)
        self._nodes = no_ints(kernels.NODE_WIDTH)

    def over(self, runs: Runs) -> pl.Series:
        self._nodes = grown(self._nodes, self._count)
        results, values = np.empty(len(runs.slots)), self._stored.view(np.float64)
        kernels.quantile(self.tally.fraction, runs.slots, *self._rows(runs), values, self._spans, self._nodes, results)
        return numbers(results)

    def _store(self, slots: np.ndarray, values: pl.Series) -> np.ndarray:
        return values.to_physical().cast(pl.Float64).to_numpy().view(np.int64)

    def _load(self, stored: np.ndarray) -> pl.Series:
        return numbers(stored.view(np.float64))


def as_lists(ends: np.ndarray, texts: pl.Series) -> pl.Series:
    """A list of the JSON texts between each two `ends`. An empty one is null."""
    lists = pl.Series(pa.LargeListArray.from_arrays(ends, texts.to_arrow()))
    return ("[" + lists.list.join(",") + "]").replace("[]", None)


class Listed(_Bag):
    """Holds each value as its JSON text."""

    def __init__(self, tally: Tally, chains: Chains) -> None:
        super().__init__(tally, chains)
        self._texts = Codes(FieldType.TEXT)

    @property
    def size(self) -> int:
        return super().size + self._texts.size

    def add(self, slots: np.ndarray, cells: np.ndarray, arguments: list[pl.Series]) -> None:
        self._append(slots, cells, pl.select(as_json(pl.lit(arguments[0]), self.type)).to_series())

    def over(self, runs: Runs) -> pl.Series:
        listed, ends = np.empty(MAX_ROWS_AT_ONCE, np.int64), np.zeros(len(runs.slots) + 1, np.int64)  # filled lazily
        size = kernels.spread(*self._rows(runs), self._stored, listed, ends[1:])
        if size < 0:
            message = f"The lists would hold more than {MAX_ROWS_AT_ONCE:,} values at once. Use a shorter window."
            raise Problem(message, code="limit")
        return as_lists(ends, self._load(listed[:size]))

    def _store(self, slots: np.ndarray, values: pl.Series) -> np.ndarray:
        return self._texts.encode(values)

    def _load(self, stored: np.ndarray) -> pl.Series:
        return self._texts.decode(stored)
