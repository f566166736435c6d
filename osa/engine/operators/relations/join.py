"""Joins two relations: each change of one side meets the rows that the other side has with the same key."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from osa.engine.operators.base import State, times_of
from osa.engine.operators.kernels import grown, no_ints
from osa.engine.operators.keys import Keys
from osa.engine.operators.relations.changes import Combining, in_turn, signs_of, stamped
from osa.engine.operators.relations.rows import Lists, Rows, Totals
from osa.engine.plan import relations
from osa.engine.plan.relations import SIGN
from osa.engine.schema import EVENT_TIME

_PRESENT = 2**40  # a row's total is this while it is present, plus the number of its partners
_COUNTED = {"inner": (), "left": (0,), "right": (1,), "full": (0, 1), "semi": (0,), "mark": (0,)}


class _Changes(NamedTuple):
    """Of both sides. A member is twice its row plus its side, and a list twice its key plus its side, or -1."""

    members: np.ndarray
    lists: np.ndarray
    times: np.ndarray
    signs: np.ndarray


class _Results(NamedTuple):
    causes: np.ndarray  # the change that made each
    signs: np.ndarray
    left: np.ndarray
    right: np.ndarray
    marks: np.ndarray


class Join(Combining):
    def __init__(self, node: relations.Join) -> None:
        self._node = node
        self._shown = set(node.schema.names) - {EVENT_TIME, SIGN}
        self._turns = (1, 0) if node.sides[1].is_kept else (0, 1)  # a side that is not kept has to come second
        self._clear()

    @property
    def size(self) -> int:
        return self._keys.size + sum(rows.size + 56 * rows.count for rows in self._rows)

    def combine(self, inputs: Sequence[pl.DataFrame | None]) -> pl.DataFrame:
        node = self._node
        parts = [self._entered(side, given) for side in self._turns if (given := inputs[side]) is not None]
        changes = parts[0]
        if len(parts) > 1:
            changes = _Changes(*map(np.concatenate, zip(*parts, strict=True)))
            order = in_turn(changes.times, changes.signs)
            changes = _Changes(*(each[order] for each in changes))
        results = self._pairs(changes)
        if counted := _COUNTED[node.kind]:
            found = [results] * (node.kind not in ("semi", "mark"))
            found += [self._by_partners(side, changes, results) for side in counted]
            results = _Results(*map(np.concatenate, zip(*found, strict=True)))
            order = np.argsort(results.causes, kind="stable")
            order = order[in_turn(changes.times[results.causes[order]], results.signs[order])]
            results = _Results(*(each[order] for each in results))
        columns = [*self._rows[0].take(results.left, self._shown), pl.Series(node.mark, results.marks)]
        if node.kind not in ("semi", "mark"):
            columns += self._rows[1].take(results.right, self._shown)
        self.tidy()
        return stamped(node.schema, columns, changes.times[results.causes], results.signs)

    def snapshot(self) -> State:
        state = {}
        for side, rows in enumerate(self._rows):
            if self._node.sides[side].is_kept and len(present := rows.present()):
                state[f"rows {side}"] = rows.as_gains(present)
                if side in _COUNTED[self._node.kind]:
                    state[f"totals {side}"] = pl.DataFrame({"total": self._partners[side].totals[present]})
        return state

    def restore(self, state: State) -> None:
        self._clear()
        for side in (0, 1):
            if f"rows {side}" in state:
                gains = self._entered(side, state[f"rows {side}"])
                self._lists.visit(gains.lists, gains.members, gains.signs, np.full(len(gains.signs), -1))
            if totals := state.get(f"totals {side}", pl.DataFrame()).get_columns():
                self._partners[side].start(np.arange(len(totals[0])), totals[0].to_numpy())

    def _clear(self) -> None:
        self._keys, self._lists = Keys(self._node.key_types), Lists()
        self._rows = [Rows(side.input) for side in self._node.sides]
        self._list_of, self._partners = [no_ints(), no_ints()], [Totals(), Totals()]

    def _entered(self, side: int, changes: pl.DataFrame) -> _Changes:
        rows, gains = self._rows[side].hold(changes)
        if len(gains):
            formulas = zip(self._node.sides[side].keys, self._node.key_types, strict=True)
            keys = [formula.evaluate(gains).cast(type_.dtype) for formula, type_ in formulas]
            lists = 2 * self._keys.slots(keys, len(gains)) + side
            for key in filter(pl.Series.has_nulls, keys):
                lists[key.is_null().to_numpy()] = -1
            count = self._rows[side].count
            self._list_of[side] = grown(self._list_of[side], count)
            self._list_of[side][count - len(gains) : count] = lists
        return _Changes(2 * rows + side, self._list_of[side][rows], times_of(changes), signs_of(changes))

    def _pairs(self, changes: _Changes) -> _Results:
        lists, condition = changes.lists, self._node.condition
        probes = lists ^ 1  # -1 stays below zero
        for side, each in enumerate(self._node.sides):
            lists = lists if each.is_kept else np.where(changes.members & 1 == side, -1, lists)
        causes, others = self._lists.visit(lists, changes.members, changes.signs, probes)
        own, other_is_right = changes.members[causes], (others & 1).astype(bool)
        left, right = np.where(other_is_right, own, others) >> 1, np.where(other_is_right, others, own) >> 1
        if condition and len(causes):
            values = self._rows[0].take(left, condition.fields) + self._rows[1].take(right, condition.fields)
            holds = np.flatnonzero(condition.holds(pl.DataFrame(values)))
            causes, left, right = causes[holds], left[holds], right[holds]
        return _Results(causes, changes.signs[causes], left, right, np.ones(len(causes), bool))

    def _by_partners(self, side: int, changes: _Changes, pairs: _Results) -> _Results:
        """The changes to the results that depend on whether a row of this side has any partner."""
        own = np.flatnonzero(changes.members & 1 == side)
        causes = np.concatenate([own, pairs.causes])
        order = np.argsort(causes, kind="stable")
        rows = np.concatenate([changes.members[own] >> 1, pairs.right if side else pairs.left])[order]
        amounts, causes = np.concatenate([changes.signs[own] * _PRESENT, pairs.signs])[order], causes[order]
        entries = self._partners[side].settle(rows, changes.times[causes], amounts)
        # -1 for a row that is not there, 0 for one that is alone, 1 for one that has a partner
        before, after = np.sign(entries.before - _PRESENT), np.sign(entries.after - _PRESENT)
        lowest, highest = {"semi": (1, 1), "mark": (0, 1)}.get(self._node.kind, (0, 0))
        lost, gained = (np.flatnonzero((before != after) & (s >= lowest) & (s <= highest)) for s in (before, after))
        firsts = entries.firsts[np.concatenate([lost, gained])]
        marks = np.concatenate([before[lost], after[gained]]) > 0
        signs, none = np.repeat([-1, 1], [len(lost), len(gained)]), np.full(len(firsts), -1)
        if side:
            return _Results(causes[firsts], signs, none, rows[firsts], marks)
        return _Results(causes[firsts], signs, rows[firsts], none, marks | (self._node.kind == "full"))
