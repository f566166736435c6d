"""A draft's results, stage by stage: first over recent history, then as events arrive. It writes to no target."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from osa.engine.schema import EVENT_TIME
from osa.eventlog import batches
from osa.eventlog.batches import Events
from osa.eventlog.models import Log
from osa.runtime import drafts, frames, health, hints, history, origins
from osa.runtime.moments import iso
from osa.runtime.tally import Tally


class Preview:
    """For one thread at a time."""

    def __init__(self, draft: drafts.Draft, length: int | None) -> None:
        self.draft, self.log = draft, draft.log
        self._plan = plan = draft.outline.plan
        self._run = draft.run(plan)
        pages = history.recent(self.log)
        self._choose_start(pages, drafts.history_start(self.log, length))
        earliest = drafts.lead_in(plan, self._start)
        if earliest is not None:
            first_needed = batches.position_of(self.log, earliest)
            pages = [page.between(first_needed, page.stop) for page in pages if page.stop > first_needed]
        span = (self._first or 0, self.log.newest or 0)
        self.tallies = [Tally(schema, *span) for schema in (plan.source, *(stage.schema for stage in plan.stages))]
        self._steps: Iterator[list[pl.DataFrame]] = drafts.replay(self._run, self.log, pages, earliest)
        self._so_far: list[pl.DataFrame] | None = None
        self._hint: tuple[int, int, dict[str, Any] | None] | None = None

    def _choose_start(self, pages: list[Events], wanted: int | None) -> None:
        """Results are shown from a time late enough for all the events that they rest on to be in the history."""
        self._start, self._cut, self._partial = wanted, False, False
        left_out = batches.latest_before(self.log, pages[0].start) if pages else None
        if left_out is not None:
            reach = self._plan.reach
            self._cut = wanted is None or wanted <= left_out
            if reach is None or left_out + reach >= (self.log.newest or 0):
                self._partial = self._plan.needs_order
            elif reach and (wanted is None or wanted <= left_out + reach):
                self._start, self._cut = left_out + reach + 1, True
        firsts = [int(page.frame[EVENT_TIME].to_physical().min()) for page in pages]  # type: ignore[arg-type]
        self._first = max(min(firsts), self._start or min(firsts)) if firsts else None

    def step(self) -> bool:
        """Does a bounded part of the work up to the head that it last saw. Tells whether there was any."""
        step = next(self._steps, None)
        if step is None:
            return False
        for tally, frame in zip(self.tallies, step, strict=True):
            tally.add(drafts.since(frame, self._start))
        self._so_far = None
        return True

    def can_follow(self, log: Log) -> bool:
        """False where starting again is truer or quicker: the history was empty or half loaded, or it is far behind."""
        if log.identity != self.log.identity:
            return False
        if origins.is_loading(self.log):
            return not log.ended
        return log.events - self.log.events <= (history.EVENTS if self.log.events else 0)

    def follow(self, log: Log) -> None:
        """Makes the steps lead on to this newer head. Call it when there are none left."""
        if not origins.is_loading(log):
            self._steps, self.log = self._news(self.log, log), log

    def _news(self, old: Log, new: Log) -> Iterator[list[pl.DataFrame]]:
        for events in frames.read(new, old.events, new.events, self._plan.source):
            yield self._run.step(events.frame, late=events.late, clock=events.clock)
        if (new.clock, new.ended) != (self._run.clock, old.ended) and not old.ended:
            yield self._run.step(clock=new.clock, end=new.ended)

    def so_far(self, stage: int) -> pl.DataFrame:
        """The rows of open windows, and the events that wait for the clock."""
        if self.log.ended or not self._plan.cut(stage).needs_order:
            return self.tallies[stage].schema.empty()
        self._so_far = self._so_far or self._run.peek()
        return drafts.since(self._so_far[stage], self._start)

    def keep_time(self) -> int | None:
        return None if self.log.ended else origins.keep_time(self.log, self._run.next_deadline())

    def status(self) -> dict[str, Any]:
        log, deadline = self.log, None if self.log.ended else self._run.next_deadline()
        return {
            "state": health.stream_state(log),
            "last_arrival": iso(log.arrived_at),
            "clock": iso(log.clock),
            "first_time": iso(self._first),
            "last_time": iso(log.newest),
            "closes_at": iso(deadline),
            "closes_in": origins.seconds_until(log, deadline),
            "set_aside": log.set_aside,
            "late": self._run.late,
            "history_cut": self._cut,
            "partial": self._partial,
            "hint": self._current_hint(),
        }

    def _current_hint(self) -> dict[str, Any] | None:
        stage = hints.emptied_by(self.tallies)
        if stage is None:
            return None
        given = self.tallies[stage - 1]
        if self._hint is None or self._hint[0] != stage or given.total > 1.2 * self._hint[1]:
            self._hint = stage, given.total, hints.hint(stage, self.draft.outline.stages[stage - 1], given)
        return self._hint[2]
