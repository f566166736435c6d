"""Pairs the events of two merged inputs that have the same key and are close in time."""

import numpy as np
import polars as pl

from osa.engine.operators.base import Growing, State, arranged, as_times, columns_of, runs, times_of
from osa.engine.operators.held import HeldEvents
from osa.engine.operators.kernels import grown, keyed, no_ints
from osa.engine.operators.keys import Keys
from osa.engine.operators.summaries.chains import Chains
from osa.engine.plan import keyed as nodes
from osa.engine.plan.nodes import INPUT
from osa.engine.schema import EVENT_TIME

_OWN = 0


class Join(Growing):
    """Each event is a cell, in the chain of its key and side: twice the key's slot, plus the side.

    It gives results only as the clock advances, when it has whole instants and so can put their pairs in order.
    """

    advice = "Use a shorter time, match on more fields, or filter events out before the join."

    def __init__(self, node: nodes.Join) -> None:
        self._node = node
        self._clear()

    @property
    def size(self) -> int:
        return self._keys.size + self._chains.size + self._held.size

    def push(self, events: pl.DataFrame) -> None:
        first, times = self._chains.count, times_of(events)
        chains, found = self._enter(events)
        near = np.flatnonzero(found >= 0)
        near = near[self._chains.since[found[near]] > times[near] - self._node.within]
        starts = self._chains.seek(chains[near] ^ 1, self._chains.since, times[near] - self._node.within + 1)
        counts = self._chains.rank[found[near]] - self._chains.rank[starts] + 1
        owners, earlier = runs(starts, counts, self.advice)
        keyed.walk(starts, counts, self._chains.after, earlier)
        self._pairs.append((earlier, near[owners] + first))

    def advance(self, clock: int) -> pl.DataFrame | None:
        self.clock = max(self.clock, clock)
        parts = [self._matches(), self._unmatched()]
        results = None
        if found := [part for part in parts if part is not None]:
            times, earlier, later = (np.concatenate(each) for each in zip(*found, strict=True))
            order = np.lexsort((earlier, times))
            results = arranged(self._joined(times[order], earlier[order], later[order]), self._node.schema)
        self.tidy()
        return results

    def finish(self) -> pl.DataFrame | None:
        chains = self._chains
        return self.advance(int(chains.since[chains.count - 1]) + self._node.within) if chains.count else None

    def next_deadline(self) -> int | None:
        waiting = self._node.keep_all and self._expired < self._chains.count
        return int(self._chains.since[self._expired]) + self._node.within if waiting else None

    def snapshot(self) -> State:
        kept = np.arange(self._expired, self._chains.count)
        return {"held": self._held.take(kept), "matched": pl.DataFrame({"matched": self._matched[kept]})}

    def restore(self, state: State) -> None:
        self._clear()
        if len(state["held"]):
            self._enter(state["held"])
            self._matched[: self._chains.count] = state["matched"].to_series().to_numpy()

    def _clear(self) -> None:
        self._keys, self._chains, self._held = Keys([key.type for key in self._node.by]), Chains(), HeldEvents()
        self._latest, self._matched = no_ints(), np.empty(0, bool)
        self._expired = 0
        self._pairs: list[tuple[np.ndarray, np.ndarray]] = []

    def _enter(self, events: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Gives each event's chain, and the last cell before it on the other side, or -1."""
        keys, times = [events.get_column(name) for name in self._node.by.names], times_of(events)
        chains = 2 * self._keys.slots(keys, len(events)) + events.get_column(INPUT).to_numpy()
        writes = chains
        for key in keys:
            writes = np.where(key.is_null().to_numpy(), -1, writes) if key.has_nulls() else writes
        self._chains.place(chains, 2 * self._keys.count, times, times)
        self._latest = grown(self._latest, 2 * self._keys.count, -1)
        self._matched = grown(self._matched, self._chains.count, False)
        found = np.empty(len(events), np.int64)
        keyed.recall(chains ^ 1, writes, self._held.add(events), self._latest, found)
        return chains, found

    def _matches(self) -> tuple[np.ndarray, np.ndarray, np.ndarray] | None:
        pairs, self._pairs = self._pairs, []
        if not any(len(earlier) for earlier, _ in pairs):
            return None
        earlier, later = (np.concatenate(each) for each in zip(*pairs, strict=True))
        times = self._chains.since[later]
        if where := self._node.where:
            holds = where.holds(pl.DataFrame(self._joined(times, earlier, later, where.fields)))
            times, earlier, later = times[holds], earlier[holds], later[holds]
        self._matched[earlier] = self._matched[later] = True
        return times, earlier, later

    def _unmatched(self) -> tuple[np.ndarray, np.ndarray, np.ndarray] | None:
        chains, start = self._chains, self._expired
        limit = self.clock - self._node.within
        self._expired += int(np.searchsorted(chains.since[start : chains.count], limit, side="right"))
        due = slice(start, self._expired)
        alone = start + np.flatnonzero(~self._matched[due] & (chains.slot_of[due] & 1 == _OWN))
        if not self._node.keep_all or not len(alone):
            return None
        return chains.since[alone] + self._node.within, alone, np.full(len(alone), -1)

    def _joined(
        self, times: np.ndarray, earlier: np.ndarray, later: np.ndarray, only: frozenset[str] | None = None
    ) -> dict[str, pl.Series]:
        own_first = self._chains.slot_of[earlier] & 1 == _OWN
        columns: dict[str, pl.Series] = {}
        for names, ids in (
            ({name: name for name in self._node.own}, np.where(own_first, earlier, later)),
            (self._node.added, np.where(own_first, later, earlier)),
        ):
            wanted = {name: source for name, source in names.items() if only is None or name in only}
            taken = columns_of(self._held.take(ids, wanted.values()))
            columns |= {name: taken[source] for name, source in wanted.items() if source in taken}
        return columns | {EVENT_TIME: as_times(times)}
