"""What the steps that hold rows are made of: the rows themselves, totals by instant, and lists of rows."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import polars as pl

from osa.engine.operators import base
from osa.engine.operators.held import HeldEvents
from osa.engine.operators.kernels import grown, no_ints
from osa.engine.operators.kernels import relations as kernels
from osa.engine.operators.relations.changes import signs_of, too_many_rows
from osa.engine.operators.slots import Slots
from osa.engine.plan.relations import SIGN, Input, Leaving


def gains_of(changes: pl.DataFrame) -> pl.DataFrame:
    gained = signs_of(changes) > 0
    return changes if gained.all() else changes.filter(pl.Series(gained))


class Rows:
    """Numbers a relation's rows as they are gained, and knows which of them each loss is."""

    def __init__(self, input: Input) -> None:
        self._input = input
        self._held, self._identities = HeldEvents(), Slots(input.telling)
        self._row_of, self._is_present = no_ints(), np.empty(0, bool)
        self.count = self._lost = 0

    @property
    def size(self) -> int:
        return self._held.size + self._identities.size + 8 * self.count

    def locate(self, changes: pl.DataFrame) -> np.ndarray:
        """The row of each change."""
        signs = signs_of(changes)
        gained = signs > 0
        if self._input.leaving is Leaving.ANYHOW:
            identities, rows = self._identities.of(changes), np.empty(len(signs), np.int64)
            self._row_of = grown(self._row_of, self._identities.count)
            kernels.locate(identities, signs, self.count, self._row_of, rows)
        else:
            gains = np.cumsum(gained)
            rows = np.where(gained, gains + (self.count - 1), np.arange(self._lost, self._lost + len(signs)) - gains)
        lost = rows[~gained]
        self.count += len(rows) - len(lost)
        self._lost += len(lost)
        self._is_present = grown(self._is_present, self.count, True)
        self._is_present[lost] = False
        return rows

    def hold(self, changes: pl.DataFrame) -> tuple[np.ndarray, pl.DataFrame]:
        """Keeps the values of the gains too. Gives the row of each change, and the gains."""
        gains = gains_of(changes)
        if len(gains):
            self._held.add(pl.DataFrame([column for column in gains.get_columns() if column.name != SIGN]))
        return self.locate(changes), gains

    def take(self, rows: np.ndarray, names: Collection[str]) -> list[pl.Series]:
        """The values of these rows in those of its fields that are named. Row -1 has nulls."""
        if self._held.count:
            return self._held.take(rows, names).get_columns()
        return [each.clear(len(rows)) for each in self._input.schema.empty().get_columns() if each.name in names]

    def present(self) -> np.ndarray:
        return np.flatnonzero(self._is_present[: self.count])

    def as_gains(self, rows: np.ndarray) -> pl.DataFrame:
        """Changes that would bring these rows back."""
        if not len(rows):
            return pl.DataFrame()
        return self._held.take(rows).hstack([pl.Series(SIGN, np.ones(len(rows), np.int64))])


class Entries(NamedTuple):
    """One for each slot and instant with a change, in the order of their first changes."""

    firsts: np.ndarray
    lasts: np.ndarray
    before: np.ndarray  # the slot's total
    after: np.ndarray
    earlier: np.ndarray  # the slot's entry before this one, counted over all calls, or -1


class Totals:
    """A total for each slot, as it stands between instants."""

    def __init__(self) -> None:
        self._table, self._entries = no_ints(2), 0

    def settle(self, slots: np.ndarray, times: np.ndarray, amounts: np.ndarray) -> Entries:
        if (known := len(self._table)) <= (highest := slots.max(initial=-1)):
            self._table = grown(self._table, highest + 1)
            self._table[known:] = (0, -1)
        entries = np.empty((len(Entries._fields), len(slots)), np.int64)
        count = kernels.settle(slots, times, amounts, self._entries, self._table, entries)
        self._entries += count
        return Entries(*entries[:, :count])

    def start(self, slots: np.ndarray, totals: np.ndarray) -> None:
        """Takes on saved totals. Each makes an entry."""
        self.settle(slots, np.zeros_like(slots), totals)

    @property
    def totals(self) -> np.ndarray:
        return self._table[:, kernels.TOTAL]

    @property
    def latest_entries(self) -> np.ndarray:
        return self._table[:, kernels.ENTRY]


class Lists:
    """Lists of rows, each in the order in which its rows came."""

    def __init__(self) -> None:
        self._ends, self._links = no_ints(2), no_ints(2)

    def visit(
        self, lists: np.ndarray, rows: np.ndarray, signs: np.ndarray, probes: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Makes each change and then reads the list that it probes. Gives each row found, after the change's index."""
        self._ends = grown(self._ends, max(lists.max(), probes.max()) + 1, -1)
        self._links = grown(self._links, rows.max() + 1)
        lists, parts, start, total, room = lists.copy(), [], 0, 0, 2 * len(rows)
        while start < len(rows):
            if not room:
                raise too_many_rows()
            askers, found = np.empty((2, room), np.int64)
            rest = (lists[start:], rows[start:], signs[start:], probes[start:])
            done, count = kernels.visit(*rest, self._ends, self._links, askers, found)
            parts.append((askers[:count] + start, found[:count]))
            start, total, left = start + done, total + count, base.MAX_ROWS_AT_ONCE - total
            lists[start : start + 1] = -1  # that change is made, and only its probe is left
            room = min(4 * room, left - count) if room < left else 0
        return np.concatenate([each for each, _ in parts]), np.concatenate([each for _, each in parts])

    def read(
        self, lists: np.ndarray, rows: np.ndarray, signs: np.ndarray, after: np.ndarray, probes: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Makes the changes, and reads each probe `after` so many of them. Gives each row found, after its probe."""
        count, unused = len(rows), np.full(len(probes), -1)
        order = np.argsort(np.concatenate([np.arange(1, count + 1), after]), kind="stable")
        lists, rows, signs = (np.concatenate([each, unused])[order] for each in (lists, rows, signs))
        askers, found = self.visit(lists, rows, signs, np.concatenate([np.full(count, -1), probes])[order])
        return order[askers] - count, found
