"""The matches under way: the tables that `kernels.match_tables` describes, and how they grow and are saved."""

import numpy as np
import polars as pl

from osa.engine.operators.base import MAX_ROWS_AT_ONCE, State, check_state
from osa.engine.operators.kernels import grown, match, match_rows, no_ints
from osa.engine.operators.kernels import match_tables as t
from osa.engine.operators.matching.programs import Programs
from osa.engine.operators.matching.rules import Rules
from osa.engine.plan.match import Match
from osa.engine.problems import Problem

ADVICE = (
    "Give the pattern a time limit or a shorter one, make its start rarer, match within smaller groups, "
    "or forget silent groups."
)

_BUCKETS = 2**14
_FEW_THREADS = 1024
_NEW_KEY = np.where(np.arange(t.KEY_WIDTH) == t.TAIL, -1, 0)
_SAVED = ("key states", "rows", "times", "history", "threads", "cells")
_MANY_RUNS = 2**21  # more are worth sweeping out in the middle of a batch
_REFUSALS = {
    match.TOO_MANY_WAYS: f"The same events fit the pattern in more than {match.MAX_WAYS:,} ways that its conditions "
    "tell apart. Define the variables so that an event fits fewer of them, or sum up fewer of them in DEFINE.",
    match.TOO_MANY_ATTEMPTS: f"Each event is being tried against more than {match.ALLOWANCE:,} unfinished matches. "
    + ADVICE,
    match.NO_FOUND: f"A pattern would give more than {MAX_ROWS_AT_ONCE:,} matches at once. {ADVICE}",
}


def refusal(status: int) -> Problem:
    return Problem(_REFUSALS[status], code="limit")


class Attempts:
    def __init__(self, node: Match, rules: Rules) -> None:
        self._node, self._rules = node, rules
        self._programs = Programs(node)
        self._row_count = self._event_count = self._key_count = self._linked_from = 0
        self._thread_count = 1
        self._rows, self._times, self._row_of = np.empty((0, t.ROW_WIDTH), np.int32), no_ints(), no_ints()
        self._keys = no_ints(t.KEY_WIDTH)
        self.history = np.zeros((1, t.RUN_WIDTH), np.int32)
        self._threads = np.zeros((1, t.THREAD_WIDTH), np.int32)
        self._cells = self._programs.initial_cells()[None].copy()
        self._buckets = np.zeros((_BUCKETS, 2), np.int64)
        self._found = no_ints(t.FOUND_WIDTH)
        self._counts = np.zeros(t.COUNT_COUNT, np.int64)
        self._counts[t.RUNS] = 1

    @property
    def rows(self) -> np.ndarray:
        return self._rows[: self._row_count]

    @property
    def times(self) -> np.ndarray:
        """By row."""
        return self._times[: self._row_count]

    @property
    def row_of(self) -> np.ndarray:
        """By event: its row, or -1 if it was passed over."""
        return self._row_of[: self._event_count]

    @property
    def size(self) -> int:
        threads = (self._threads[: self._thread_count], self._cells[: self._thread_count])
        used = (self.rows, self.times, self.row_of, self.history[: self._counts[t.RUNS]], self._keys[: self._key_count])
        return sum(table.nbytes for table in (*used, *threads)) + self._programs.texts.size

    @property
    def oldest_time(self) -> int | None:
        """No attempt started before this. Only a pattern with a span keeps it up to date."""
        oldest = self._counts[t.OLDEST]
        return int(self._times[self._row_of[oldest]]) if oldest < self._event_count else None

    def link(self, chosen: np.ndarray, slots: np.ndarray, times: np.ndarray, values: np.ndarray) -> None:
        """Adds a batch of events, with rows for the chosen ones. A key's lie together, which spares the cache."""
        order = np.sort(slots[chosen] << 32 | chosen) & 0xFFFFFFFF
        first, self._linked_from = self._event_count, self._row_count
        self._rows, self._times = (_roomy(each, self._row_count + len(order)) for each in (self._rows, self._times))
        self._event_count += len(slots)
        self._row_of = _roomy(self._row_of, self._event_count)
        self._row_of[first : self._event_count] = -1
        tables = (self._keys, self._rows, self._times, self._row_of)
        self._row_count = match_rows.link(order, slots, times, values, first, self._row_count, *tables)

    def earlier(self, count: int, back: int) -> np.ndarray:
        """For each of the events that were just linked, its key's that came `back` before it, or -1."""
        events = np.full(count, -1)
        match_rows.look_back(back, self._event_count - count, self._linked_from, self.rows, events)
        return events

    def starts(self, slots: np.ndarray) -> np.ndarray:
        """The row at which each of these keys' threads started."""
        return self._threads[self._threads_of(slots), t.START]

    def run(self, events: pl.DataFrame | None, fits: np.ndarray, until: int, latest: int) -> np.ndarray:
        """Takes the events that were just linked, lets the time pass `until`, and gives the matches found."""
        programs, counts = self._programs, self._counts
        operands = no_ints(0) if events is None else programs.operands(events)
        judging = (match.JUDGE, programs.code, operands, programs.texts.offsets, programs.texts.text)
        self._found = grown(self._found, self._row_count + 1)
        while True:
            tables = (self._keys, self.rows, self._threads, self._cells, self.history, self._buckets, self._found)
            status = match.run(until, latest, self.times, self.row_of, fits, *judging, *self._rules, *tables, counts)
            if status == match.DONE:
                count, counts[t.FOUND] = counts[t.FOUND], 0
                return self._found[:count]
            if status == match.NO_THREAD:
                self._add_threads()
            elif status == match.NO_RUN:
                if counts[t.RUNS] > _MANY_RUNS and counts[t.RUNS] > 4 * self._row_count:
                    self._sweep_history()
                self.history = _roomy(self.history, int(counts[t.RUNS]) * 3 // 2 + len(fits) + 1)
            elif status == match.NO_FOUND and counts[t.FOUND] < MAX_ROWS_AT_ONCE:
                self._found = grown(self._found, len(self._found) + 1)
            else:
                raise refusal(status)
            check_state(self.size, ADVICE)

    def needs(self, rows: np.ndarray, forgotten: np.ndarray) -> np.ndarray:
        """Whether a match to come may need each of these lines of `rows`, whose keys may get no more events."""
        return rows[:, t.RANK] >= self._oldest_ranks(rows[:, t.SLOT], forgotten)

    def needed(self, forgotten: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The slots, rows and events that a match to come may need, given which slots will get no more events."""
        rows, keys = self.rows, self._keys[: len(forgotten)]
        kept = np.flatnonzero(rows[:, t.RANK] >= self._oldest_ranks(np.arange(len(keys)), forgotten)[rows[:, t.SLOT]])
        used = (keys[:, t.NUMBER] > 0) & ~forgotten & self._node.is_numbered
        used[rows[kept, t.SLOT]] = True
        return np.flatnonzero(used), kept, np.sort(rows[kept, t.EVENT])

    def snapshot(self, slots: np.ndarray, kept: np.ndarray, events: np.ndarray) -> State:
        """These slots, rows and events, numbered anew in this order."""
        listed = np.concatenate([[0], self._threads_of(slots)])
        keys, rows, threads = self._keys.take(slots, 0), self.rows.take(kept, 0), self._threads.take(listed, 0)
        runs = self._used_runs(threads[:, t.HISTORY], rows[:, t.BEST])
        history, new_run = self.history.take(runs, 0), _places(runs, int(self._counts[t.RUNS]))
        new_row, new_thread = _places(kept, self._row_count), _places(listed, self._thread_count)
        rows[:, t.RANK] -= self.rows[self._keys[rows[:, t.SLOT], t.TAIL], t.RANK]  # so that ranks never outgrow 32 bits
        _renumber(keys, {t.FIRST: new_thread, t.SETTLED: new_thread, t.TAIL: new_row})
        _renumber(rows, {t.SLOT: _places(slots, self._key_count), t.EVENT: _places(events, self._event_count)})
        _renumber(rows, {t.BEFORE: new_row, t.AFTER: new_row, t.END: new_row, t.BEST: new_run})
        _renumber(threads[1:], {t.NEXT: new_thread, t.START: new_row, t.HISTORY: new_run})
        _renumber(history[1:], {t.SINCE: new_row, t.PARENT: new_run})
        cells = self._cells.take(listed, 0)
        tables = (keys, rows, self._times[kept], history, threads, cells)
        saved = {name: pl.DataFrame({name: table.ravel()}) for name, table in zip(_SAVED, tables, strict=True)}
        return saved | {"texts": pl.DataFrame(self._programs.saved_texts(cells))}

    def restore(self, state: State, slots: np.ndarray) -> None:
        """Fills new tables from a snapshot, whose keys now have these slots."""
        keys, rows, self._times, history, threads, cells = (
            state[name][name].to_numpy(writable=True) for name in _SAVED
        )
        self._keys[slots] = keys.reshape(-1, t.KEY_WIDTH)
        self._rows, self.history = rows.reshape(-1, t.ROW_WIDTH), history.reshape(-1, t.RUN_WIDTH)
        self._threads = threads.reshape(-1, t.THREAD_WIDTH)
        self._thread_count = len(self._threads)
        self._cells = cells.reshape(len(self._threads), self._cells.shape[1])
        self._programs.restore_texts(self._cells, state["texts"])
        self._rows[:, t.SLOT] = slots[self._rows[:, t.SLOT]]
        self._row_count = self._event_count = self._counts[t.ROWS_DONE] = len(self._rows)
        self._row_of = _places(self._rows[:, t.EVENT], self._row_count)[:-1].astype(np.int64)
        self._counts[t.RUNS] = len(self.history)
        self._counts[t.OLDEST] = self._rows[self._threads[1:, t.START], t.EVENT].min(initial=self._event_count)

    def add_keys(self, count: int) -> None:
        self._keys = _roomy(self._keys, count)
        self._keys[self._key_count : count] = _NEW_KEY
        self._key_count = count

    def _oldest_ranks(self, slots: np.ndarray, forgotten: np.ndarray) -> np.ndarray:
        first, tail = self._keys[slots, t.FIRST], self._keys[slots, t.TAIL]
        ranks = np.full(len(slots), 2**31 - 1, np.int32)
        idle = np.flatnonzero((tail >= 0) & ~forgotten)
        busy = np.flatnonzero((first > 0) & (~forgotten | (self._node.ending == "timer")))  # timers fire all the same
        ranks[idle] = self._rows[tail[idle], t.RANK] + 1 - self._node.lookback
        ranks[busy] = self._rows[self._threads[first[busy], t.START], t.RANK] - self._node.lookback
        return ranks

    def _add_threads(self) -> None:
        old = self._thread_count
        count = self._thread_count = old + old // 4 + _FEW_THREADS
        self._threads, self._cells = _roomy(self._threads, count), _roomy(self._cells, count)
        self._threads[old:count, t.NEXT] = np.append(np.arange(old + 1, count), 0)
        self._counts[t.FREE] = old

    def _threads_of(self, slots: np.ndarray) -> np.ndarray:
        listed = np.empty(self._thread_count, np.int64)
        return listed[: match_rows.list_threads(slots, self._keys, self._threads, listed)]

    def _used_runs(self, *roots: np.ndarray) -> np.ndarray:
        used = np.zeros(self._counts[t.RUNS], np.int64)
        used[np.concatenate([[0], *roots]).clip(0)] = 1
        match_rows.mark_parents(self.history, used)
        return np.flatnonzero(used)

    def _sweep_history(self) -> None:
        listed = self._threads_of(np.arange(self._key_count))
        rows, found = self.rows, self._found[: self._counts[t.FOUND]]
        runs = self._used_runs(self._threads[listed, t.HISTORY], rows[:, t.BEST], found[:, t.FOUND_HISTORY])
        new_run = _places(runs, int(self._counts[t.RUNS]))
        self.history[: len(runs)], self._counts[t.RUNS] = self.history[runs], len(runs)
        self._threads[listed, t.HISTORY] = new_run[self._threads[listed, t.HISTORY]]
        for table, column in ((self.history[: len(runs)], t.PARENT), (rows, t.BEST), (found, t.FOUND_HISTORY)):
            _renumber(table, {column: new_run})


def _roomy(table: np.ndarray, size: int) -> np.ndarray:
    """Grows in leaps: copying these tables is dear, and memory that is never touched costs nothing."""
    return table if size <= len(table) else grown(table, 3 * size)


def _places(kept: np.ndarray, count: int) -> np.ndarray:
    """The place of each entry among the kept ones, or -1. One more at the end keeps -1 as it is."""
    places = np.full(count + 1, -1, np.int32)
    places[kept] = np.arange(len(kept))
    return places


def _renumber(table: np.ndarray, places: dict[int, np.ndarray]) -> None:
    for column, new in places.items():
        table[:, column] = new[table[:, column]]
