"""Keeps a row for each group of a relation, and replaces it at each instant at which a summary changes."""

from dataclasses import replace

import numpy as np
import polars as pl

from osa.engine.operators.base import State, times_of
from osa.engine.operators.held import HeldEvents
from osa.engine.operators.relations.changes import Holding, losses_and_gains, signs_of, stamped
from osa.engine.operators.relations.queued import Queued
from osa.engine.operators.relations.rows import Totals
from osa.engine.operators.relations.scattered import Scattered
from osa.engine.operators.slots import Slots
from osa.engine.plan import relations
from osa.engine.plan.relations import Leaving

_DIGITS = 12


class Summarize(Holding):
    """Results are held by entry, so that the loss of a group's row repeats exactly what was gained."""

    def __init__(self, node: relations.Summarize) -> None:
        self._node = node
        self._kept = replace(node, tallies=tuple(tally for tally in node.tallies if tally.arguments))
        self._clear()

    @property
    def size(self) -> int:
        return self._slots.size + self._members.size + self._results.size

    def push(self, events: pl.DataFrame) -> pl.DataFrame:
        node, times = self._node, times_of(events)
        slots = self._members.enter(events, self._slots)
        entries = self._sizes.settle(slots, times, signs_of(events))
        columns = [pl.Series(tally.name, entries.after) for tally in node.tallies if not tally.arguments]
        for tally, values in zip(self._kept.tallies, self._members.tallies(entries), strict=True):
            columns.append(_steady(tally.kind, values).alias(tally.name))
        was, is_ = entries.before > 0, entries.after > 0
        if not len(node.by):
            was, is_ = entries.earlier >= 0, np.ones_like(is_)
        results, earlier = self._with_earlier(pl.DataFrame(columns or {"": is_}), np.where(was, entries.earlier, -1))
        same = was & is_
        for new, old in zip(columns, results.gather(earlier).get_columns(), strict=False):
            same &= new.eq_missing(old).to_numpy()
        times = times[entries.firsts]
        changed, signs = losses_and_gains(times, np.flatnonzero(was & ~same), np.flatnonzero(is_ & ~same))
        results = results.gather(np.where(signs > 0, changed, earlier[changed]))
        causes = pl.Series(entries.firsts[changed])
        keys = [events.get_column(name).gather(causes) for name in node.by.names if name in node.schema]
        self.tidy()
        return stamped(node.schema, keys, times[changed], signs).hstack(results)

    def needed_share(self) -> float:
        return self._members.needed_share() if isinstance(self._members, Scattered) else 0.0

    def snapshot(self) -> State:
        sizes, latest = self._sizes.totals, self._sizes.latest_entries
        groups = np.flatnonzero(sizes if len(self._node.by) else latest >= 0)
        if not len(groups):
            return {}
        slots, members = self._members.snapshot()
        own = {"sizes": pl.DataFrame({"size": sizes[groups]}), "results": self._results.take(latest[groups])}
        return self._slots.snapshot(np.concatenate([groups, slots])) | own | members

    def restore(self, state: State) -> None:
        self._clear()
        if state:
            groups, slots = np.split(self._slots.restore(state), [len(state["sizes"])])
            self._sizes.start(groups, state["sizes"].to_series().to_numpy())
            self._results.add(state["results"])
            if len(slots):
                self._members.restore(slots, state)

    def _with_earlier(self, new: pl.DataFrame, earlier: np.ndarray) -> tuple[pl.DataFrame, np.ndarray]:
        """Holds new results. Gives them followed by the older ones among `earlier`, and where each of those lies."""
        places = earlier - self._results.add(new)
        older = np.flatnonzero((places < 0) & (earlier >= 0))
        places[older] = len(new) + np.arange(len(older))
        return pl.concat([new, self._results.take(earlier[older])], rechunk=True), places.clip(0)

    def _clear(self) -> None:
        self._slots, self._sizes, self._results = Slots(self._node.by), Totals(), HeldEvents()
        anyhow = self._node.input.leaving is Leaving.ANYHOW
        self._members: Queued | Scattered = Scattered(self._kept) if anyhow else Queued(self._kept)


def _steady(kind: str, values: pl.Series) -> pl.Series:
    """The last digits of a spread depend on the order of its terms, and must not count as a change."""
    if kind == "variance":
        return values.round_sig_figs(_DIGITS)
    return values.round(_DIGITS) + 0.0 if kind == "correlation" else values
