"""What the cells ask of the keeper of one tally."""

from abc import ABC, abstractmethod

import numpy as np
import polars as pl

from osa.engine.formulas import Tally
from osa.engine.operators.summaries.chains import Chains, Runs
from osa.engine.schema import FieldType


class Accumulator(ABC):
    def __init__(self, tally: Tally, chains: Chains) -> None:
        self.tally = tally
        self.chains = chains
        self.type = (tally.arguments[0].type if tally.arguments else None) or FieldType.INTEGER

    @property
    @abstractmethod
    def size(self) -> int:
        """About how many bytes it holds."""

    def read(self, events: pl.DataFrame) -> list[pl.Series]:
        """What `add` is to be given of these events."""
        return [argument.evaluate(events) for argument in self.tally.arguments]

    @abstractmethod
    def add(self, slots: np.ndarray, cells: np.ndarray, arguments: list[pl.Series]) -> None:
        """Takes the values of events that were just placed in these cells."""

    @abstractmethod
    def over(self, runs: Runs) -> pl.Series:
        """The summary of each run."""

    @abstractmethod
    def snapshot(self, runs: Runs, renumbered: np.ndarray) -> pl.DataFrame:
        """Its state, with each run made into one cell. `renumbered` gives each cell's run, or -1."""

    @abstractmethod
    def restore(self, state: pl.DataFrame) -> None:
        """Takes on a snapshot, whose cells are already in the chains."""


class Length(Accumulator):
    """Counts events where each has a cell of its own, which takes no state."""

    size = 0

    def add(self, slots: np.ndarray, cells: np.ndarray, arguments: list[pl.Series]) -> None:
        pass

    def over(self, runs: Runs) -> pl.Series:
        return pl.Series(self.chains.rank[runs.lasts] - self.chains.rank[runs.firsts] + 1)

    def snapshot(self, runs: Runs, renumbered: np.ndarray) -> pl.DataFrame:
        return pl.DataFrame()

    def restore(self, state: pl.DataFrame) -> None:
        pass


def numbers(values: np.ndarray) -> pl.Series:
    """These floats, with null for what could not be computed."""
    return pl.Series(np.where(np.isfinite(values), values, np.nan), nan_to_null=True)
