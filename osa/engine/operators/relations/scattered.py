"""Summarizes groups whose rows may leave in any order. Nothing is ever subtracted from a sum."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np
import polars as pl

from osa.engine.formulas import Tally
from osa.engine.formulas.values import as_json
from osa.engine.operators.base import State, ordered_bits, times_of
from osa.engine.operators.held import HeldEvents
from osa.engine.operators.kernels import grown, no_ints, states
from osa.engine.operators.kernels import relations as kernels
from osa.engine.operators.keys import Codes
from osa.engine.operators.relations.changes import signs_of
from osa.engine.operators.relations.ranking import Division
from osa.engine.operators.relations.rows import Entries, Lists, Rows, Totals
from osa.engine.operators.slots import Slots
from osa.engine.operators.summaries.accumulator import numbers
from osa.engine.operators.summaries.bags import as_lists
from osa.engine.operators.summaries.chains import Chains, Runs
from osa.engine.operators.summaries.states import States
from osa.engine.plan import relations
from osa.engine.schema import FieldType


class _Changes(NamedTuple):
    slots: np.ndarray
    rows: np.ndarray
    signs: np.ndarray
    times: np.ndarray


class _Keeper(Protocol):
    @property
    def size(self) -> int: ...

    def after(self, changes: _Changes, arguments: list[pl.Series], lasts: np.ndarray) -> pl.Series:
        """Takes changes with their values. Gives the summary of the group of each of `lasts`, after that change."""


class Scattered:
    """A snapshot is the rows present, which a restore gains anew."""

    _changes: _Changes  # those that were just entered

    def __init__(self, node: relations.Summarize) -> None:
        self._node, self._rows, self._forest, self._slot_of = node, Rows(node.input), _Forest(), no_ints()
        self._keepers: list[_Keeper] = [
            _BAGS[tally.kind](tally) if tally.kind in _BAGS else _Climbing(tally, self._forest)
            for tally in node.tallies
        ]

    @property
    def size(self) -> int:
        return self._rows.size + 56 * self._rows.count + sum(each.size for each in self._keepers)

    def enter(self, changes: pl.DataFrame, groups: Slots) -> np.ndarray:
        """Gives the slot of each change."""
        rows, gains = self._rows.hold(changes)
        return self._enter(changes, rows, groups.of(gains))

    def tallies(self, entries: Entries) -> list[pl.Series]:
        """Each tally at each entry of the changes that were just entered."""
        return [
            keeper.after(self._changes, [each.evaluate(self._values) for each in tally.arguments], entries.lasts)
            for keeper, tally in zip(self._keepers, self._node.tallies, strict=True)
        ]

    def needed_share(self) -> float:
        return len(self._rows.present()) / max(self._rows.count, 1)

    def snapshot(self) -> tuple[np.ndarray, State]:
        rows = self._rows.present()
        return self._slot_of[rows], {"rows": self._rows.as_gains(rows)}

    def restore(self, slots: np.ndarray, state: State) -> None:
        self._enter(state["rows"], self._rows.hold(state["rows"])[0], slots)
        self._changes = self._changes._replace(times=np.zeros_like(slots))
        self.tallies(Totals().settle(slots, self._changes.times, self._changes.signs))

    def _enter(self, changes: pl.DataFrame, rows: np.ndarray, slots: np.ndarray) -> np.ndarray:
        new = slice(self._rows.count - len(slots), self._rows.count)
        self._slot_of = grown(self._slot_of, new.stop)
        self._slot_of[new] = slots
        self._forest.add(slots, new)
        self._values, self._changes = changes, _Changes(self._slot_of[rows], rows, signs_of(changes), times_of(changes))
        return self._changes.slots


class _Forest:
    """A balanced tree of each group's rows, in the order in which they came: see `kernels.branch`."""

    def __init__(self) -> None:
        self.trees, self.nodes, self.forks, self.count = no_ints(3), no_ints(3), no_ints(), 0

    def add(self, slots: np.ndarray, rows: slice) -> None:
        self.count, self.forks = 2 * rows.stop, np.arange(2 * rows.start + 1, 2 * rows.stop, 2)
        self.trees, self.nodes = grown(self.trees, slots.max(initial=0) + 1, -1), grown(self.nodes, self.count)
        kernels.branch(slots, rows.start, self.trees, self.nodes)


class _Climbing(States):
    """Keeps the stages' states at the nodes of the forest, and combines them anew on the way up from each change."""

    def __init__(self, tally: Tally, forest: _Forest) -> None:
        super().__init__(tally, Chains())
        self._forest = forest

    @property
    def size(self) -> int:
        return 8 * self._width * self._forest.count + self._texts.size

    def after(self, changes: _Changes, arguments: list[pl.Series], lasts: np.ndarray) -> pl.Series:
        forest, texts = self._forest, self._texts
        x, y = self._lanes(arguments, len(changes.rows))
        self._states, self._results = grown(self._states, forest.count, 0), np.empty((len(lasts), self._width))
        leaves = (2 * changes.rows, np.where(changes.signs > 0, x, np.nan), y)
        trees = (forest.trees[changes.slots[lasts], kernels.ROOT], forest.forks, forest.nodes)
        states.climb(self._kind, *leaves, lasts, *trees, texts.offsets, texts.text, self._states, self._results)
        return self.over(Runs(lasts, lasts, lasts))

    def _combined(self, runs: Runs) -> np.ndarray:
        return self._results


class _Distinct:
    def __init__(self, tally: Tally) -> None:
        self._values, self._pairs = Codes(tally.arguments[0].type or FieldType.TEXT), Codes()
        self._copies, self._counts = Totals(), Totals()

    @property
    def size(self) -> int:
        return self._values.size + 2 * self._pairs.size

    def after(self, changes: _Changes, arguments: list[pl.Series], lasts: np.ndarray) -> pl.Series:
        codes = self._values.encode(arguments[0])
        pairs = self._pairs.encode_bits(changes.slots << 32 | codes)
        copies = self._copies.settle(pairs, changes.times, changes.signs * (codes > 0))
        amounts = np.zeros_like(pairs)
        amounts[copies.lasts] = np.sign(copies.after) - np.sign(copies.before)
        return pl.Series(self._counts.settle(changes.slots, changes.times, amounts).after)


class _Quantile:
    def __init__(self, tally: Tally) -> None:
        self._fraction, self._values = tally.fraction, np.empty(1)
        self._division = Division([0], fraction=tally.fraction)

    @property
    def size(self) -> int:
        return self._division.size + 8 * self._division.count

    def after(self, changes: _Changes, arguments: list[pl.Series], lasts: np.ndarray) -> pl.Series:
        values, first = arguments[0].to_physical().cast(pl.Float64), self._division.count
        gains = values.filter(pl.Series(changes.signs > 0))
        self._division.add([ordered_bits(gains)])
        self._values = grown(self._values, self._division.count)
        self._values[first : self._division.count] = gains.to_numpy()
        signs = changes.signs * values.is_not_null().to_numpy()
        lower, upper, counts = self._division.divide(changes.slots, changes.rows, signs, lasts)[0].T
        share, below = (counts - 1) * self._fraction % 1, self._values[lower]
        with np.errstate(all="ignore"):
            between = np.where(share > 0, below + (self._values[upper] - below) * share, below)
        return numbers(np.where(counts > 0, between, np.nan))


class _Listed:
    def __init__(self, tally: Tally) -> None:
        self._type = tally.arguments[0].type or FieldType.TEXT
        self._texts, self._lists = HeldEvents(), Lists()

    @property
    def size(self) -> int:
        return self._texts.size + 16 * self._texts.count

    def after(self, changes: _Changes, arguments: list[pl.Series], lasts: np.ndarray) -> pl.Series:
        gains = arguments[0].filter(pl.Series(changes.signs > 0))
        self._texts.add(pl.select(text=as_json(pl.lit(gains), self._type)))
        lists = np.where(arguments[0].is_null().to_numpy(), -1, changes.slots)
        askers, rows = self._lists.read(lists, changes.rows, changes.signs, lasts + 1, changes.slots[lasts])
        order = np.argsort(askers, kind="stable")
        ends = np.searchsorted(askers[order], np.arange(len(lasts) + 1))
        return as_lists(ends, self._texts.take(rows[order]).to_series())


_BAGS: dict[str, Callable[[Tally], _Keeper]] = {"distinct": _Distinct, "quantile": _Quantile, "list": _Listed}
