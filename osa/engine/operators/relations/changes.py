"""Reads and writes the changes of a relation."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np
import polars as pl

from osa.engine.operators import base
from osa.engine.operators.base import Growing, arranged, as_times, times_of
from osa.engine.plan.relations import SIGN
from osa.engine.problems import Problem
from osa.engine.schema import EVENT_TIME, Schema

Times = TypeVar("Times", int, np.ndarray)


class Holding(Growing):
    advice = "Give each stream in the query a window, such as [Range 1 hour], shorten one, or filter events out first."


class Combining(Holding):
    """A step with several inputs, which takes the changes of the same instants from all of them at once."""

    def combine(self, inputs: Sequence[pl.DataFrame | None]) -> pl.DataFrame | None:
        """At least one of them has changes."""
        raise NotImplementedError


def too_many_rows() -> Problem:
    advice = "Use shorter windows or a slide, ISTREAM in place of RSTREAM, or a join on fields that fewer rows share."
    return Problem(f"The query would make more than {base.MAX_ROWS_AT_ONCE:,} rows at once. {advice}", code="limit")


def rounded_up(times: Times, slide: int) -> Times:
    return times if slide == 1 else -(-times // slide) * slide


def signs_of(changes: pl.DataFrame) -> np.ndarray:
    return changes.get_column(SIGN).to_numpy()


def in_turn(times: np.ndarray, signs: np.ndarray) -> np.ndarray:
    """The order that puts changes by their instant, losses first. It is quick where they are a few sorted runs."""
    return np.argsort(2 * times + (signs > 0), kind="stable")


def merged(parts: Iterable[pl.DataFrame]) -> pl.DataFrame:
    changes = pl.concat(parts, how="diagonal", rechunk=True)
    return changes[in_turn(times_of(changes), signs_of(changes))]


def stamped(schema: Schema, columns: Iterable[pl.Series], times: np.ndarray, signs: np.ndarray) -> pl.DataFrame:
    """Changes that have those of these columns which are in the schema."""
    own = {EVENT_TIME: as_times(times), SIGN: pl.Series(signs)}
    return arranged({column.name: column for column in columns} | own, schema)


def losses_and_gains(times: np.ndarray, lost: np.ndarray, gained: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of entries at these times, some lose a row and some gain one. Gives each change's entry and its sign, in turn."""
    entries, signs = np.concatenate([lost, gained]), np.repeat([-1, 1], [len(lost), len(gained)])
    order = in_turn(times[entries], signs)
    return entries[order], signs[order]
