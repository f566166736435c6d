"""The nodes that follow each key through time, on which joins and most patterns are built."""

from dataclasses import dataclass

from osa.engine.durations import DAY, Duration
from osa.engine.formulas import Formula
from osa.engine.plan import windows
from osa.engine.plan.nodes import INPUT, Keyed, Summary, hidden

RAISED = hidden("raised")
SEEN, STARTED = hidden("seen"), hidden("started")
RANK, START, END = hidden("rank"), hidden("start"), hidden("end")
CLUSTER, DISTANCE, SPREAD = hidden("cluster"), hidden("distance"), hidden("spread")


def _fields(*formulas: Formula | None) -> set[str]:
    return {name for formula in formulas if formula for name in formula.fields}


@dataclass(frozen=True)
class Recall(Keyed):
    """Adds fields of the key's last event before this one, or of its last exactly `ago` earlier."""

    recalled: dict[str, str]  # by the name that it is added under
    remember: Formula | None = None  # which events count; all, if there is none
    ago: Duration | None = None
    zone: str = "UTC"

    def reads(self, wanted: set[str]) -> set[str]:
        return super().reads(wanted) | set(self.recalled.values()) | _fields(self.remember)

    @property
    def look_back(self) -> int | None:
        return self.ago.micros + DAY * self.ago.follows_calendar if self.ago else None

    @property
    def reach(self) -> int | None:
        return self.look_back or (None if self.remember else self.forget_after)

    def describe(self) -> str:
        return f"Recall the event {self.ago or 'just'} before{self.by_words}"


@dataclass(frozen=True)
class Gate(Keyed):
    """Passes the event that raises a key that is clear, and the one that clears it. Adds RAISED."""

    raises: Formula
    clears: Formula
    hold: int | None = None  # how long after being raised a key is clear by itself

    def reads(self, wanted: set[str]) -> set[str]:
        return super().reads(wanted) | _fields(self.raises, self.clears)

    def describe(self) -> str:
        return f"Pass events that raise or clear{self.by_words}"


@dataclass(frozen=True)
class Timers(Keyed):
    """Gives a key's latest event once `when` has held for `length`, or without it, once none has come for that long.

    Adds SEEN, that event's own time, and STARTED.
    """

    length: int
    when: Formula | None = None
    expected: str | None = None  # a reference whose keys are timed from the first event
    expected_fields: tuple[str, ...] = ()

    def reads(self, wanted: set[str]) -> set[str]:
        return super().reads(wanted) | _fields(self.when)

    @property
    def references(self) -> tuple[str, ...]:
        return (self.expected,) if self.expected else ()

    @property
    def reach(self) -> int | None:
        return None if self.when or self.expected else self.length

    def describe(self) -> str:
        return f"Time each {'spell' if self.when else 'silence'}{self.by_words}"


@dataclass(frozen=True)
class Join(Keyed):
    """Pairs the events of a merge's two inputs whose `by` fields are equal and not null."""

    within: int
    own: tuple[str, ...]
    added: dict[str, str]  # the other side's fields, by their names in the result
    where: Formula | None
    keep_all: bool

    def reads(self, wanted: set[str]) -> set[str]:
        used = wanted | _fields(self.where)
        return {self.added.get(name, name) for name in used} | {INPUT, *self.by.names}

    @property
    def reach(self) -> int | None:
        return self.within * (2 if self.keep_all else 1)

    def describe(self) -> str:
        return f"{'Left outer join' if self.keep_all else 'Join'} the events that are close in time"


@dataclass(frozen=True)
class Clustering:
    fields: tuple[str, ...]
    count: int


@dataclass(frozen=True, kw_only=True)
class Best(Summary):
    """Gives each window's `most` best events, with RANK, START and END. Clustering adds CLUSTER, DISTANCE, SPREAD."""

    window: windows.Periodic
    most: int = 2**62
    merit: Formula | None = None  # never null
    lowest: bool = False
    clustering: Clustering | None = None

    def reads(self, wanted: set[str]) -> set[str]:
        return wanted.union(self.by.names, _fields(self.merit), self.clustering.fields if self.clustering else ())

    def describe(self) -> str:
        return f"{'Cluster' if self.clustering else 'Rank'} the events {self.window.words.lower()}{self.by_words}"
