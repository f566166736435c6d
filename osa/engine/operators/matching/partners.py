"""Finds each attempt's partner with Polars, so that the condition on the two events can be any formula."""

import numpy as np
import polars as pl

from osa.engine.operators.base import runs, times_of
from osa.engine.operators.held import HeldEvents
from osa.engine.operators.kernels import match_tables as t
from osa.engine.operators.matching.attempts import ADVICE, Attempts
from osa.engine.plan.match import Partner

_FEW_PAIRS = 2**12  # fewer take Polars no less time
_MANY_PAIRS = 2**20
_EVENT = 2**32 - 1


def find_partners(
    partner: Partner, span: int, events: pl.DataFrame, starting: np.ndarray, attempts: Attempts, held: HeldEvents
) -> np.ndarray:
    """Seeks among the events that were just linked, for the open attempts and those `starting` at these indexes.

    Each attempt tries its key's next candidate, then the next two, four and so on. Gives the indexes of the partners.
    """
    rows, base = attempts.rows, len(attempts.row_of) - len(events)

    def by_key(some: np.ndarray) -> np.ndarray:
        """The slot and the event of each row as one number, in order."""
        return np.sort(rows[some, t.SLOT].astype(np.int64) << 32 | rows[some, t.EVENT])

    candidates = by_key(attempts.row_of[base:][partner.candidates.holds(events) if partner.candidates else np.s_[:]])
    slots = candidates >> 32
    seekers = by_key(
        np.append(attempts.starts(slots[np.diff(slots, prepend=-1) > 0]), attempts.row_of[base + starting])
    )
    starts = seekers & _EVENT
    too_late = base + np.searchsorted(times_of(events), attempts.times[attempts.row_of[starts]] + span)
    places = np.searchsorted(candidates, seekers, "right")
    ends = np.searchsorted(candidates, seekers - starts + too_late)
    hopeful = places < ends
    starts, places, ends = starts[hopeful], places[hopeful], ends[hopeful]
    earlier = _named(held.take(starts, set(partner.earlier.values())), partner.earlier)
    later = _named(events, partner.later)[(candidates & _EVENT) - base] if partner.later else None

    found = np.full(len(starts), -1)
    seeking, width = np.arange(len(starts)), 0
    while len(seeking):
        width = max(1, _FEW_PAIRS // len(seeking), min(2 * width, _MANY_PAIRS // len(seeking)))
        counts = np.minimum(ends[seeking] - places[seeking], width)
        owners, tried = runs(places[seeking], counts, ADVICE)
        pairs = earlier[seeking[owners]]
        hits = np.flatnonzero(partner.condition.holds(pairs if later is None else pairs.hstack(later[tried])))
        hits = hits[np.diff(owners[hits], prepend=-1) > 0]
        found[seeking[owners[hits]]] = candidates[tried[hits]] & _EVENT
        places[seeking] += counts
        seeking = seeking[(found[seeking] < 0) & (places[seeking] < ends[seeking])]
    rows[attempts.row_of[starts], t.PARTNER] = np.where(found < 0, -1, attempts.row_of[found])
    return found[found >= 0] - base


def _named(events: pl.DataFrame, names: dict[str, str]) -> pl.DataFrame:
    return pl.DataFrame({name: events.get_column(field) for name, field in names.items()})
