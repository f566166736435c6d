"""Settles what a value alone cannot tell: its decimal mark, and the order of its day and month."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import polars as pl

from osa.connectors.spelling import Spelling, TimeUnit
from osa.engine.problems import Problem

Votes = Callable[[pl.Series], tuple[int, int]]  # how many values can only be read one way, and how many only the other


@dataclass(frozen=True)
class Habits:
    """How the writer of an input spells values."""

    spelling: Spelling
    time_zone: str = "UTC"
    time_unit: TimeUnit | None = None
    separator: str | None = None
    first_cells: Sequence[str] = ()

    def settle(self, votes: Votes, values: pl.Series) -> bool | None:
        """Decided for the whole column: by its own values, or else by those of the columns beside it."""
        yes, no = votes(values)
        if yes == no == 0 and self.first_cells:
            yes, no = votes(pl.Series(self.first_cells, dtype=pl.String))
        return None if yes == no else yes > no


@dataclass(frozen=True)
class Question:
    """Values that could be read in two ways, and the setting that says which."""

    rows: pl.Series
    setting: str
    advice: str  # follows the value in a sentence

    def problem(self, place: str, field: str, value: str) -> Problem:
        message = f"{place.capitalize()}: “{value}” in “{field}” {self.advice}"
        return Problem(message, code="ambiguous", path=("source", self.setting))


@dataclass(frozen=True)
class Typed:
    values: pl.Series
    question: Question | None = None
