"""Keeps the tallies that need only a few numbers for each cell: counts, sums, chosen values and moments."""

import numpy as np
import polars as pl

from osa.engine.formulas import Tally
from osa.engine.operators.kernels import grown, no_ints
from osa.engine.operators.kernels import states as kernels
from osa.engine.operators.kernels.states import COUNT, PRODUCTS, SQUARES_X, SQUARES_Y, X, Y
from osa.engine.operators.keys import Codes
from osa.engine.operators.summaries.accumulator import Accumulator, numbers
from osa.engine.operators.summaries.chains import Chains, Runs
from osa.engine.schema import FieldType

_KINDS = {
    "count": kernels.FIRST,
    "sum": kernels.SUM,
    "mean": kernels.SUM,
    "first": kernels.FIRST,
    "last": kernels.LAST,
    "min": kernels.MIN,
    "max": kernels.MAX,
    "variance": kernels.MOMENTS,
    "correlation": kernels.MOMENTS,
}
_TEXT_KINDS = _KINDS | {"min": kernels.TEXT_MIN, "max": kernels.TEXT_MAX}
_LOW_BITS = 2**11 - 1  # without these, any 64-bit integer fits in a float


class States(Accumulator):
    def __init__(self, tally: Tally, chains: Chains) -> None:
        super().__init__(tally, chains)
        self._is_text = self.type.dtype == pl.String and tally.kind != "count"
        self._texts = Codes(FieldType.TEXT)
        self._kind = (_TEXT_KINDS if self._is_text else _KINDS)[tally.kind]
        self._width = (PRODUCTS if self._kind == kernels.MOMENTS else Y) + 1
        self._states, self._suffixes, self._rest = (np.empty((0, self._width)) for _ in range(3))
        self._split, self._reached = no_ints(), no_ints()

    @property
    def size(self) -> int:
        return 16 * self._width * self.chains.count + self._texts.size

    def add(self, slots: np.ndarray, cells: np.ndarray, arguments: list[pl.Series]) -> None:
        x, y = self._lanes(arguments, len(cells))
        self._states = grown(self._states, self.chains.count, 0)
        texts = self._texts
        kernels.fold(self._kind, cells, x, y, texts.offsets, texts.text, self._states, np.zeros((1, self._width)))

    def over(self, runs: Runs) -> pl.Series:
        states = self._combined(runs).T
        count, kind = states[COUNT], self.tally.kind
        with np.errstate(all="ignore"):
            if kind == "count":
                return pl.Series(count.astype(np.int64))
            if kind == "mean":
                return numbers((states[X] + states[Y]) / count)
            if kind == "variance":
                return numbers(states[SQUARES_X] / np.maximum(count - 1, 0))
            if kind == "correlation":
                spread = np.sqrt(states[SQUARES_X]) * np.sqrt(states[SQUARES_Y])
                return numbers(np.where(np.isfinite(spread), states[PRODUCTS] / spread, np.nan)).clip(-1, 1)
            return self._values(np.where(count > 0, states[X], np.nan), states[Y])

    def snapshot(self, runs: Runs, renumbered: np.ndarray) -> pl.DataFrame:
        states = self._combined(runs)
        state = pl.DataFrame({"state": pl.Series(states)})
        if self._is_text:
            return state.with_columns(
                text=self._values(np.where(states[:, COUNT] > 0, states[:, X], np.nan), states[:, Y])
            )
        return state

    def restore(self, state: pl.DataFrame) -> None:
        self._states = np.array(state["state"].to_numpy(), order="C").reshape(-1, self._width)
        if self._is_text:
            self._states[:, X] = self._texts.encode(state["text"])

    def _combined(self, runs: Runs) -> np.ndarray:
        chains, texts = self.chains, self._texts
        self._suffixes = grown(self._suffixes, chains.count)
        self._split = grown(self._split, len(chains.head), -1)
        self._reached = grown(self._reached, len(chains.head))
        self._rest = grown(self._rest, len(chains.head))
        results = np.empty((len(runs.slots), self._width))
        kept = (self._states, self._suffixes, self._split, self._reached, self._rest)
        links = (chains.rank, chains.before, chains.after)
        kernels.combine(self._kind, *runs, *links, texts.offsets, texts.text, *kept, results)
        return results

    def _lanes(self, arguments: list[pl.Series], length: int) -> tuple[np.ndarray, np.ndarray]:
        """The values as the kernels' X and Y."""
        zeros = np.zeros(length)
        if not arguments:
            return zeros, zeros
        values = arguments[0]
        if self.tally.kind == "count":
            x = y = zeros
        elif self.type is FieldType.NUMBER:
            return values.to_numpy(), arguments[1].to_numpy() if len(arguments) > 1 else zeros
        elif self._is_text:
            x, y = self._texts.encode(values).astype(np.float64), zeros
        else:
            whole = values.to_physical().cast(pl.Int64)
            bits = (whole.fill_null(0) if whole.has_nulls() else whole).to_numpy()
            x, y = (bits & ~_LOW_BITS).astype(np.float64), (bits & _LOW_BITS).astype(np.float64)
        return np.where(values.is_null().to_numpy(), np.nan, x) if values.has_nulls() else x, y

    def _values(self, x: np.ndarray, y: np.ndarray) -> pl.Series:
        """The inverse of `_lanes`. A sum that has outgrown its type is null."""
        if self.type is FieldType.NUMBER:
            return numbers(x + y)
        if self._is_text:
            return self._texts.decode(np.nan_to_num(x).astype(np.int64))
        carrier = pl.Int128 if self._kind == kernels.SUM else pl.Int64
        whole = pl.Series(x, nan_to_null=True).cast(carrier) + pl.Series(y.astype(np.int64)).cast(carrier)
        return whole.cast(pl.Int64, strict=False).cast(self.type.dtype)
