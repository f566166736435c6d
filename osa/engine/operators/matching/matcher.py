"""The operator that finds matches."""

import numpy as np
import polars as pl

from osa.engine.operators.base import NEVER, Growing, State, times_of
from osa.engine.operators.held import HeldEvents
from osa.engine.operators.kernels import match_tables as t
from osa.engine.operators.kernels import no_ints
from osa.engine.operators.matching import measures
from osa.engine.operators.matching.attempts import ADVICE, Attempts
from osa.engine.operators.matching.partners import find_partners
from osa.engine.operators.matching.programs import bits_of
from osa.engine.operators.matching.rules import NO_LIMIT, rules_of
from osa.engine.operators.slots import Slots
from osa.engine.plan.automaton import EXIT
from osa.engine.plan.match import Match

_END_OF_TIME = 2**63 - 1
_ENOUGH = 2**15  # events: fewer wait for `advance`, so that a step runs the kernel once
_SAMPLE = 256


class Matcher(Growing):
    """Takes each instant whole, because its results follow the order of the events that began them, not ended them.

    So the events stamped with its `clock` are still waiting.
    """

    advice = ADVICE
    _waiting_since: int | None

    def __init__(self, node: Match) -> None:
        self._node, self._rules = node, rules_of(node)
        self._patience = int(node.ending != "timer")  # timers alone have no event's results to wait for
        self._clear()

    @property
    def size(self) -> int:
        return self._slots.size + self._attempts.size + self._held.size + self._lagged.size + self._waiting.size

    def push(self, events: pl.DataFrame) -> pl.DataFrame | None:
        results = self.advance(self.clock) if self._waiting.count >= _ENOUGH else None
        times = times_of(events)
        self._waiting.add(events)
        self.clock = max(self.clock, int(times[-1]))
        if self._waiting_since is None:
            self._waiting_since = int(times[0])
        return results

    def advance(self, clock: int) -> pl.DataFrame | None:
        self.clock = max(self.clock, clock)
        deadline = self.next_deadline()
        due = deadline is not None and deadline <= self.clock
        results = self._match(self._take_before(self.clock), self.clock - self._patience) if due else None
        self.tidy()
        return results

    def finish(self) -> pl.DataFrame | None:
        return self._match(
            self._take_before(_END_OF_TIME), self.clock if self._node.ending == "timer" else _END_OF_TIME
        )

    def next_deadline(self) -> int | None:
        deadlines = [] if self._waiting_since is None else [self._waiting_since + 1]
        if self._node.span is not None and (oldest := self._attempts.oldest_time) is not None:
            deadlines.append(oldest + self._node.span + self._patience)
        return min(deadlines, default=None)

    def holds_back(self) -> bool:
        may_grow = any(EXIT in moves and moves != (EXIT,) for moves in self._node.automaton.moves)
        return super().holds_back() or (len(self._attempts.rows) > 0 and (may_grow or self._node.takes_turns))

    def needed_share(self) -> float:
        """Of a sample of its events."""
        attempts = self._attempts
        sample = attempts.row_of[:: 1 + len(attempts.row_of) // _SAMPLE]
        rows = attempts.rows[sample[sample >= 0]]
        needed = attempts.needs(rows, self._slots.forgotten(rows[:, t.SLOT], self._settled_time))
        return float(needed.sum()) / max(len(sample), 1)

    def snapshot(self) -> State:
        forgotten = self._slots.forgotten(np.arange(self._slots.count), self._settled_time)
        slots, rows, events = self._attempts.needed(forgotten)
        return {
            "clock": pl.DataFrame({"clock": [self.clock]}),
            "waiting": self._waiting.all(),
            "held": self._held.take(events),
            "lagged": self._lagged.take(events),
            **self._slots.snapshot(slots),
            **self._attempts.snapshot(slots, rows, events),
        }

    def restore(self, state: State) -> None:
        self._clear()
        self.clock = state["clock"].item()
        self._wait(state["waiting"])
        self._held, self._lagged = HeldEvents(state["held"]), HeldEvents(state["lagged"])
        slots = self._slots.restore(state)
        self._attempts.add_keys(self._slots.count)
        self._attempts.restore(state, slots)

    @property
    def _settled_time(self) -> int:
        """No event that is still to be matched is earlier."""
        return self.clock if self._waiting_since is None else self._waiting_since

    def _clear(self) -> None:
        self.clock = NEVER
        self._slots = Slots(self._node.by, self._node.forget_after)
        self._attempts = Attempts(self._node, self._rules)
        self._attempts.add_keys(self._slots.count)
        self._held, self._lagged = HeldEvents(), HeldEvents()
        self._wait(pl.DataFrame())

    def _wait(self, events: pl.DataFrame) -> None:
        self._waiting = HeldEvents(events if len(events) else None)
        self._waiting_since = int(times_of(events[:1])[0]) if len(events) else None

    def _take_before(self, time: int) -> pl.DataFrame | None:
        if self._waiting_since is None or self._waiting_since >= time:
            return None
        events = self._waiting.all()
        cut = int(np.searchsorted(times_of(events), time))
        self._wait(events[cut:])
        return events[:cut]

    def _match(self, events: pl.DataFrame | None, until: int) -> pl.DataFrame | None:
        events = None if events is None else self._enter(events)
        found = self._attempts.run(events, no_ints() if events is None else self._fits(events), until, self.clock)
        results = list(measures.results(self._node, found, self._attempts, self._held)) if len(found) else []
        return pl.concat(results) if results else None

    def _enter(self, events: pl.DataFrame) -> pl.DataFrame:
        """Links and holds the events, and gives them with their lags."""
        node, slots = self._node, self._slots.of(events)
        chosen = (
            np.flatnonzero(np.any([each.holds(events) for each in node.only], 0))
            if node.only
            else np.arange(len(events))
        )
        self._attempts.add_keys(self._slots.count)
        self._attempts.link(
            chosen, slots, times_of(events), bits_of(events[node.changing]) if node.changing else no_ints()
        )
        if node.lags:
            self._lagged.add(pl.DataFrame({lag.name: lag.formula.evaluate(events) for lag in node.lags}))
        for back in sorted({lag.back for lag in node.lags}):
            names = {lag.name for lag in node.lags if lag.back == back}
            events = events.hstack(self._lagged.take(self._attempts.earlier(len(events), back), names))
        self._held.add(events)
        return events

    def _fits(self, events: pl.DataFrame) -> np.ndarray:
        """The set of variables whose test each event passes."""
        node = self._node
        fits = np.full(len(events), sum(1 << index for index, each in enumerate(node.variables) if not each.test))
        for index, variable in enumerate(node.variables):
            if variable.test:
                fits |= variable.test.holds(events).astype(np.int64) << index
        if node.partner:
            starting = np.flatnonzero(fits & 1)
            span = NO_LIMIT if node.span is None else node.span
            fits[find_partners(node.partner, span, events, starting, self._attempts, self._held)] |= t.PARTNERED
        return fits
