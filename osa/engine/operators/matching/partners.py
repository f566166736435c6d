"""Finds each attempt's partner with Polars, so that the condition on the two events can be any formula."""

import numpy as np
import polars as pl

from osa.engine.operators.base import runs, times_of
from osa.engine.operators.held import HeldEvents
from osa.engine.operators.kernels import match, match_rows
from osa.engine.operators.kernels import match_tables as t
from osa.engine.operators.matching.attempts import ADVICE, Attempts, refusal
from osa.engine.operators.matching.programs import bits_of
from osa.engine.plan.match import Bound, Partner

_FEW_PAIRS = 2**12  # fewer take Polars no less time
_MANY_PAIRS = 2**20
_EVENT = 2**32 - 1
_MOST = 2**63 - 1


def find_partners(
    partner: Partner, span: int, events: pl.DataFrame, starting: np.ndarray, attempts: Attempts, held: HeldEvents
) -> np.ndarray:
    """Seeks among the events that were just linked, for the open attempts and those `starting` at these indexes.

    Gives the indexes of the partners.
    """
    rows, row_of, base = attempts.rows, attempts.row_of, len(attempts.row_of) - len(events)

    def by_key(some: np.ndarray) -> np.ndarray:
        """The slot and the event of each row as one number, in order."""
        return np.sort(rows[some, t.SLOT].astype(np.int64) << 32 | rows[some, t.EVENT])

    candidates = by_key(row_of[base:][partner.candidates.holds(events) if partner.candidates else np.s_[:]])
    slots = candidates >> 32
    seekers = by_key(np.append(attempts.starts(slots[np.diff(slots, prepend=-1) > 0]), row_of[base + starting]))
    starts = seekers & _EVENT
    too_late = base + np.searchsorted(times_of(events), attempts.times[row_of[starts]] + span)
    places = np.searchsorted(candidates, seekers, "right")
    ends = np.searchsorted(candidates, seekers - starts + too_late)
    hopeful = places < ends
    if not hopeful.any():
        return starts[:0]
    starts, indexes = starts[hopeful], (candidates & _EVENT) - base
    earlier = _named(held.take(starts, set(partner.earlier.values())), partner.earlier)
    later = _named(events, partner.later)[indexes] if partner.later else pl.DataFrame()
    found = _first_hits(partner, earlier, later, places[hopeful], ends[hopeful])
    partners = indexes[found[found >= 0]]
    rows[row_of[starts[found >= 0]], t.PARTNER] = row_of[base + partners]
    return partners


def _first_hits(
    partner: Partner, earlier: pl.DataFrame, later: pl.DataFrame, places: np.ndarray, ends: np.ndarray
) -> np.ndarray:
    """For each earlier event, the first later one from its place to its end that suits it, or -1.

    Each tries one, then the next two, four and so on, after leaping over those that fall short of its bound.
    """
    found, seeking, width = np.full(len(earlier), -1), np.arange(len(earlier)), 0
    allowed = match.MAX_DEBT + match.ALLOWANCE * int(ends.max())
    peaks, limits = _peaks(partner.bound, earlier, later) if partner.bound else (None, None)
    while len(seeking):
        if peaks is not None and limits is not None:
            match_rows.leap(seeking, limits, ends, peaks, places)
            seeking = seeking[places[seeking] < ends[seeking]]
        width = max(1, _FEW_PAIRS // (len(seeking) + 1), min(2 * width, _MANY_PAIRS // (len(seeking) + 1)))
        counts = np.minimum(ends[seeking] - places[seeking], width)
        owners, tried = runs(places[seeking], counts, ADVICE)
        if (allowed := allowed - len(tried)) < 0:
            raise refusal(match.TOO_MANY_ATTEMPTS)
        pairs = earlier[seeking[owners]]
        hits = np.flatnonzero(partner.condition.holds(pairs.hstack(later[tried]) if later.width else pairs))
        hits = hits[np.diff(owners[hits], prepend=-1) > 0]
        found[seeking[owners[hits]]] = tried[hits]
        places[seeking] += counts
        seeking = seeking[(found[seeking] < 0) & (places[seeking] < ends[seeking])]
    return found


def _peaks(bound: Bound, earlier: pl.DataFrame, later: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """A tree of the later values' maxima, and the limits that they have to reach, all as integers in the same order."""
    as_numbers = bound.value.type is not bound.limit.type

    def ranked(column: pl.Series, null: int) -> np.ndarray:
        column = column.cast(pl.Float64) if as_numbers else column
        bits = bits_of(column)
        bits = bits ^ (bits >> 63 & _MOST) if column.dtype == pl.Float64 else bits
        return np.where(column.is_null().to_numpy(), null, bits if bound.rising else ~bits)

    size = 1 << len(later).bit_length()
    peaks = np.full(2 * size, -_MOST - 1)
    peaks[size : size + len(later)] = ranked(bound.value.evaluate(later), -_MOST - 1)
    while size := size // 2:
        np.maximum(peaks[2 * size : 4 * size : 2], peaks[2 * size + 1 : 4 * size : 2], out=peaks[size : 2 * size])
    return peaks, np.minimum(ranked(bound.limit.evaluate(earlier), _MOST), _MOST - 1) + bound.strict


def _named(events: pl.DataFrame, names: dict[str, str]) -> pl.DataFrame:
    return pl.DataFrame([events.get_column(field).alias(name) for name, field in names.items()])
