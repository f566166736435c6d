"""A draft's results, stage by stage: first over recent history, then as events arrive. It writes to no target."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from osa.engine.schema import EVENT_TIME
from osa.eventlog import batches
from osa.eventlog.batches import Events
from osa.eventlog.models import Log
from osa.runtime import drafts, frames, health, hints, history, lineage, origins, timekeeping
from osa.runtime.moments import iso
from osa.runtime.places import Inputs, events_schema
from osa.runtime.tally import Tally


class Preview:
    """For one thread at a time. Its history counts back from the newest event of its source."""

    def __init__(self, draft: drafts.Draft, length: int | None) -> None:
        self.draft, self.inputs = draft, draft.inputs
        self._plan = plan = draft.outline.plan
        self._run = draft.run()
        pages = {key: history.recent(log) for key, log in self.inputs.logs.items()}
        self._choose_start(pages, drafts.history_start(self.inputs.source, length))
        earliest = drafts.lead_in(plan, self._start)
        if earliest is not None:
            for key, log in self.inputs.logs.items():
                first_needed = batches.position_of(log, earliest)
                pages[key] = [page.between(first_needed, page.stop) for page in pages[key] if page.stop > first_needed]
        span = (self._first or 0, self.newest or 0)
        self.tallies = [Tally(schema, *span) for schema in (plan.source, *(stage.schema for stage in plan.stages))]
        self._steps: Iterator[list[pl.DataFrame]] = drafts.replay(self._run, self.inputs, pages, earliest)
        self._so_far: list[pl.DataFrame] | None = None
        self._hint: tuple[int, int, dict[str, Any] | None] | None = None

    @property
    def _awaited(self) -> list[Log]:
        """It waits for no input that is empty, since the first event there makes it start again."""
        return [log for log in self.inputs.logs.values() if log.events]

    @property
    def _timed(self) -> Log:
        """The log whose times the history spans: the source, unless only another input has events."""
        return next(iter(self._awaited), self.inputs.source)

    @property
    def newest(self) -> int | None:
        return self._timed.newest

    def _choose_start(self, pages: dict[int, list[Events]], wanted: int | None) -> None:
        """Results are shown from a time late enough for all the events that they rest on to be in the history."""
        self._start, self._cut, self._partial = wanted, False, False
        latest = (batches.latest_before(self.inputs.logs[key], held[0].start) for key, held in pages.items() if held)
        left_out = max((time for time in latest if time is not None), default=None)
        if left_out is not None:
            reach = self._plan.reach
            self._cut = wanted is None or wanted <= left_out
            if reach is None or left_out + reach >= (self.newest or 0):
                self._partial = self._plan.needs_order
            elif self._plan.needs_order and (wanted is None or wanted <= left_out + reach):
                self._start, self._cut = left_out + reach + 1, True
        firsts = [int(page.frame[EVENT_TIME].to_physical().min()) for page in pages[self._timed.pk]]  # type: ignore[arg-type]
        self._first = max(min(firsts), self._start or min(firsts)) if firsts else None

    def step(self) -> bool:
        """Does a bounded part of the work up to the heads that it last saw. Tells whether there was any."""
        step = next(self._steps, None)
        if step is None:
            return False
        for tally, frame in zip(self.tallies, step, strict=True):
            tally.add(frames.since(frame, self._start))
        self._so_far = None
        return True

    def can_follow(self, heads: dict[int, Log]) -> bool:
        """False where starting again is truer or quicker: a history was empty or half loaded, or it is far behind."""

        def can_follow(old: Log, new: Log) -> bool:
            if origins.is_loading(old):
                return not new.ended
            return new.events - old.events <= (history.EVENTS if old.events else 0)

        return all(can_follow(log, heads[key]) for key, log in self.inputs.logs.items())

    def follow(self, heads: dict[int, Log]) -> None:
        """Makes the steps lead on to these newer heads. Call it when there are none left."""
        new = self.inputs.with_heads({key: log for key, log in heads.items() if not origins.is_loading(log)})
        self._steps, self.inputs = self._news(self.inputs, new), new

    def _news(self, old: Inputs, new: Inputs) -> Iterator[list[pl.DataFrame]]:
        for move in new.moves(old.places, new.places, {key: events_schema(log) for key, log in new.logs.items()}):
            yield from new.take(self._run, move)

    def so_far(self, stage: int) -> pl.DataFrame:
        """The rows of open windows, and the events that wait for the clock."""
        if self.inputs.ended or not self._plan.cut(stage).needs_order:
            return self.tallies[stage].schema.empty()
        self._so_far = self._so_far or self._run.peek()
        return frames.since(self._so_far[stage], self._start)

    def keep_time(self) -> int | None:
        return timekeeping.keep_time(self._awaited, self._run.next_deadline())

    def trouble(self) -> str | None:
        return lineage.trouble(self.inputs.logs.values())

    def status(self) -> dict[str, Any]:
        inputs, deadline = self.inputs.logs.values(), self._run.next_deadline()
        return {
            "state": health.stream_state(*inputs),
            "last_arrival": iso(max((log.arrived_at for log in inputs if log.arrived_at), default=None)),
            "clock": iso(self._run.progress.known),
            "first_time": iso(self._first),
            "last_time": iso(self.newest),
            "closes_at": iso(deadline),
            "closes_in": timekeeping.seconds_until(self._awaited, deadline),
            "held_by": lineage.name_of(timekeeping.holding_back(inputs)),
            "upstream_error": self.trouble(),
            "set_aside": self.inputs.source.set_aside,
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
