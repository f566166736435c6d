"""Turns the matches that the kernel found into results."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from osa.engine.operators.base import MAX_ROWS_AT_ONCE, NEVER, arranged, as_times, columns_of
from osa.engine.operators.held import HeldEvents
from osa.engine.operators.kernels import match_rows, no_ints
from osa.engine.operators.kernels import match_tables as t
from osa.engine.operators.matching.attempts import ADVICE, Attempts
from osa.engine.operators.matching.rules import as_bits
from osa.engine.operators.summaries.cells import accumulator_for
from osa.engine.operators.summaries.chains import Chains, Runs
from osa.engine.plan.match import CLASSIFIER, MATCH_NUMBER, Match, Measure, Place
from osa.engine.problems import Problem
from osa.engine.schema import EVENT_TIME

_PIECES_AT_ONCE = 2**20


def results(node: Match, found: np.ndarray, attempts: Attempts, held: HeldEvents) -> Iterator[pl.DataFrame]:
    found = _in_order(found[found[:, t.FOUND_HISTORY] > 0] if node.omits_empty else found, attempts.rows)
    singly = node.gives == "each" or any(each.tallies or each.place.offset for each in node.measures)
    if singly:
        sizes = attempts.rows[found[:, t.FOUND_END], t.RANK] - attempts.rows[found[:, t.FOUND_START], t.RANK] + 1
    else:
        sizes = np.maximum(attempts.history[found[:, t.FOUND_HISTORY], t.DEPTH], 1)
    if node.gives == "each" and sizes.sum() > MAX_ROWS_AT_ONCE:
        raise Problem(f"A pattern would give more than {MAX_ROWS_AT_ONCE:,} rows at once. {ADVICE}", code="limit")
    cuts = np.flatnonzero(np.diff(np.cumsum(sizes) // _PIECES_AT_ONCE)) + 1
    for some, own_sizes in zip(np.split(found, cuts), np.split(sizes, cuts), strict=True):
        if len(some):
            yield _Matches(node, some, own_sizes, singly, attempts, held).results()


def _in_order(found: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """By time, then by first event, then by last. Only the ties take the slow sort."""
    found = found.take(np.argsort(found[:, t.FOUND_TIME]), 0)
    same = np.diff(found[:, t.FOUND_TIME]) == 0
    places = np.flatnonzero(np.append(same, False) | np.append(False, same)) if same.any() else no_ints()
    tied = found.take(places, 0)
    found[places] = tied[
        np.lexsort((tied[:, t.FOUND_END], rows[tied[:, t.FOUND_START], t.EVENT], tied[:, t.FOUND_TIME]))
    ]
    return found


class _Matches:
    """A match is cut into pieces, each a run of events that one variable took. A result is seen from one piece."""

    def __init__(
        self, node: Match, found: np.ndarray, sizes: np.ndarray, singly: bool, attempts: Attempts, held: HeldEvents
    ) -> None:
        self._node, self._found, self._sizes, self._held = node, found, sizes, held
        self._rows, self._ends = attempts.rows, np.cumsum(sizes)
        pieces = np.empty((3, self._ends[-1]), np.int64)
        match_rows.spell_out(found, self._ends, singly, attempts.rows, attempts.history, pieces)
        self._variables, self._firsts, self._lasts = pieces
        self._owners = np.repeat(np.arange(len(found)), sizes) if node.gives == "each" else np.arange(len(found))
        self._seen_from = np.arange(self._ends[-1]) if node.gives == "each" else self._ends - 1

    def results(self) -> pl.DataFrame:
        node, found = self._node, self._found.take(self._owners, 0)
        ids = self._rows[found[:, t.FOUND_END if node.gives == "last" else t.FOUND_START], t.EVENT]
        if node.gives == "each":
            ids = np.where(self._firsts < 0, ids, self._firsts)
        columns = columns_of(self._held.take(ids, set(node.schema.names) - {EVENT_TIME}))
        columns[EVENT_TIME] = as_times(np.ascontiguousarray(found[:, t.FOUND_TIME]))
        if node.is_numbered:
            columns[MATCH_NUMBER.name] = pl.Series(found[:, t.FOUND_NUMBER].copy())
        present = {*self._held.all().columns, CLASSIFIER.name}  # nothing reads a measure of any other
        picks: dict[tuple[Place, bool], list[Measure]] = {}
        for measure in filter(lambda each: each.fields <= present, node.measures):
            if measure.tallies:
                columns[measure.name] = self._summary(measure)
            else:
                picks.setdefault((measure.place, measure.final), []).append(measure)
        for (place, final), measures in picks.items():
            events = self._events(self._piece_at(place, final), place.last, set().union(*(m.fields for m in measures)))
            columns |= {measure.name: measure.formula.evaluate(events) for measure in measures}
        return arranged(columns, node.schema)

    def _among(self, place: Place) -> np.ndarray:
        """Whether one of the place's variables took each piece."""
        return (as_bits(place.variables) << 1 >> self._variables + 1 & 1).astype(bool)

    def _piece_at(self, place: Place, final: bool) -> np.ndarray:
        among = self._among(place)
        counts = np.concatenate([[0], np.cumsum(among)])
        low = counts[self._ends - self._sizes][self._owners]
        high = counts[self._ends[self._owners] if final else self._seen_from + 1]
        member = high - 1 - place.offset if place.last else low + place.offset
        return np.append(np.flatnonzero(among), -1)[np.where(high - low > place.offset, member, -1)]

    def _events(self, pieces: np.ndarray, last: bool, fields: set[str]) -> pl.DataFrame:
        """The first or last event of each piece, or nulls for the piece -1."""
        ids = np.where(pieces < 0, -1, (self._lasts if last else self._firsts)[pieces])
        events = self._held.take(ids, fields or {EVENT_TIME})
        if CLASSIFIER.name not in fields:
            return events
        names = pl.Series(CLASSIFIER.name, [None, *self._node.automaton.names])
        return pl.DataFrame([*events.get_columns(), names.gather(np.where(ids < 0, 0, self._variables[pieces] + 1))])

    def _summary(self, measure: Measure) -> pl.Series:
        """A match is a key to the accumulators. Its pieces share a cell, unless each has its running summary."""
        running = self._node.gives == "each" and not measure.final
        slots = np.repeat(np.arange(len(self._found)), self._sizes)
        chains = Chains()
        cells = chains.place(slots, len(self._found), slots, np.full(len(slots), NEVER if running else -NEVER))
        asked = np.s_[:] if running else self._ends - 1
        runs = Runs(slots[asked], chains.head[slots[asked]], cells[asked])
        events = self._events(np.arange(len(slots)), True, measure.fields)
        among = pl.Series(self._among(measure.place))
        tallies = []
        for tally in measure.tallies:
            accumulator = accumulator_for(tally, chains)
            accumulator.add(slots, cells, [each.zip_with(among, each.clear(1)) for each in accumulator.read(events)])
            tallies.append(accumulator.over(runs).alias(tally.name))
        values = measure.formula.evaluate(pl.DataFrame(tallies))
        return values.gather(self._owners) if self._node.gives == "each" and measure.final else values
