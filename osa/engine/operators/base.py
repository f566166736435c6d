"""The life cycle that all operators share, and the limits that stop one exploration before it harms the others."""

import numpy as np
import polars as pl

from osa.engine.problems import Problem
from osa.engine.schema import EVENT_TIME, FieldType, Schema

MAX_STATE_BYTES = 2 * 1024**3
MAX_ROWS_AT_ONCE = 30_000_000
SLACK_BYTES = 8 * 1024**2  # below this, dropping old state costs more than it saves
NEVER = -(2**62)

State = dict[str, pl.DataFrame]


class Operator:
    """Computes one node of a plan. Each method gives the results that became known, or None if there are none."""

    def push(self, events: pl.DataFrame) -> pl.DataFrame | None:
        """Takes a batch that is not empty. After the plan's ordering node, batches come in time order."""
        raise NotImplementedError

    def advance(self, clock: int) -> pl.DataFrame | None:
        """Learns that no event before `clock` is still to come."""
        return None

    def finish(self) -> pl.DataFrame | None:
        """Learns that the input has ended."""
        return None

    def next_deadline(self) -> int | None:
        """The clock before which `advance` has nothing to give, or None if it holds nothing back."""
        return None

    def holds_back(self) -> bool:
        """Whether `finish` may have something to give."""
        return self.next_deadline() is not None

    def snapshot(self) -> State:
        return {}

    def restore(self, state: State) -> None:
        """Takes on the state of a snapshot, in place of its own."""


class Growing(Operator):
    """An operator that only ever adds to its state, and drops what is old by restoring its own snapshot."""

    advice = "Use a shorter time or fewer groups, forget silent groups, or filter events out before this stage."
    clock = NEVER  # the latest time that it knows to have come
    _next_tidy = 0

    @property
    def size(self) -> int:
        """About how many bytes it holds."""
        raise NotImplementedError

    def needed_share(self) -> float:
        """How much of its state a snapshot would keep, where that is quicker to tell than to try."""
        return 0.0

    def tidy(self) -> None:
        """Call it when nothing is due. It acts once the size has doubled, so its cost follows the events."""
        if (before := self.size) > self._next_tidy + SLACK_BYTES:
            if before > MAX_STATE_BYTES // 2 or self.needed_share() < 0.4:
                self.restore(self.snapshot())
            check_state(after := self.size, self.advice)
            factor = 2 if 2 * after < before else 4  # where little was dropped, it waits for longer
            self._next_tidy = min(factor * after, after + MAX_STATE_BYTES // 2)


def columns_of(events: pl.DataFrame) -> dict[str, pl.Series]:
    return {column.name: column for column in events.get_columns()}


def arranged(columns: dict[str, pl.Series], schema: Schema) -> pl.DataFrame:
    """The schema's columns, in its order, less those that were left out because nothing needs them."""
    return pl.DataFrame({name: columns[name] for name in schema.names if name in columns})


def times_of(events: pl.DataFrame) -> np.ndarray:
    return events.get_column(EVENT_TIME).to_physical().to_numpy()


def as_times(micros: np.ndarray) -> pl.Series:
    return pl.Series(micros).cast(FieldType.TIMESTAMP.dtype)


def ordered_bits(values: pl.Series) -> np.ndarray:
    """Integers in the order of these values, which are not text. Null gives 0."""
    plain = values.to_physical()
    if plain.dtype != pl.Float64:
        return plain.cast(pl.Int64).fill_null(0).to_numpy()
    bits = (plain.fill_null(0).to_numpy() + 0.0).view(np.int64)  # adding zero makes -0 into 0
    return bits ^ (bits >> 63 & 2**63 - 1)


def runs(starts: np.ndarray, counts: np.ndarray, advice: str) -> tuple[np.ndarray, np.ndarray]:
    """Writes out runs of consecutive integers: the index of the run that each belongs to, and the integer."""
    if counts.sum(dtype=np.float64) > MAX_ROWS_AT_ONCE:
        raise Problem(f"A stage would give more than {MAX_ROWS_AT_ONCE:,} results at once. {advice}", code="limit")
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) + (starts - (np.cumsum(counts) - counts))[owners]


def check_state(size: int, advice: str) -> None:
    if size > MAX_STATE_BYTES:
        raise Problem(f"A stage needs to hold more than {MAX_STATE_BYTES / 1024**3:g} GB. {advice}", code="limit")
