"""Lays out a match's programs, and the values that they read, for the kernel that interprets them."""

import numpy as np
import polars as pl

from osa.engine.operators.kernels import match_conditions, no_ints
from osa.engine.operators.keys import Codes
from osa.engine.plan.match import Match
from osa.engine.schema import FieldType

_WIDTH = 6


class Programs:
    def __init__(self, node: Match) -> None:
        self._node = node
        self.texts = Codes(FieldType.TEXT)
        bounds: list[tuple[int, ...]] = []
        code: list[tuple[int, ...]] = []
        for variable in node.variables:
            first = len(node.variables) + len(code)
            code += [(getattr(match_conditions, name), *arguments) for name, *arguments in variable.program]
            bounds.append((first, first + len(variable.program), 0, 0))
        self.code = np.zeros((len(bounds) + len(code), _WIDTH), np.int64)
        self.code[:, :4] = bounds + code

    def operands(self, events: pl.DataFrame) -> np.ndarray:
        columns = [formula.evaluate(events) for formula in self._node.operands]
        return self._lanes(columns) if columns else no_ints(0)

    def initial_cells(self) -> np.ndarray:
        columns = [pl.Series([cell.initial], dtype=cell.type.dtype) for cell in self._node.cells]
        return self._lanes(columns)[:, 0] if columns else no_ints()

    def saved_texts(self, cells: np.ndarray) -> dict[str, pl.Series]:
        """Codes mean nothing to another run, so a snapshot holds the cells' texts as well."""
        return {
            f"text {index}": self.texts.decode(cells[:, 2 * index])
            for index, cell in enumerate(self._node.cells)
            if cell.type.dtype == pl.String
        }

    def restore_texts(self, cells: np.ndarray, saved: pl.DataFrame) -> None:
        for index in range(len(self._node.cells)):
            if f"text {index}" in saved:
                cells[:, 2 * index] = self.texts.encode(saved[f"text {index}"])

    def _lanes(self, columns: list[pl.Series]) -> np.ndarray:
        """Two rows for each column: its bits, and whether it has a value."""
        lanes = np.empty((2 * len(columns), len(columns[0])), np.int64)
        for index, column in enumerate(columns):
            lanes[2 * index] = self.texts.encode(column) if column.dtype == pl.String else bits_of(column)
            lanes[2 * index + 1] = column.is_not_null().to_numpy() if column.has_nulls() else 1
        return lanes


def bits_of(column: pl.Series) -> np.ndarray:
    """Equal values have equal bits. Null has those of zero."""
    if column.dtype == pl.Float64:
        return (column.fill_null(0).to_numpy() + 0.0).view(np.int64)
    return column.to_physical().cast(pl.Int64).fill_null(0).to_numpy()
