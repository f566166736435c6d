"""The kinds of window, as a user declares them."""

from types import UnionType
from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator, Field

from osa.engine.declarations import Declaration, FixedLength, Length, declared, widget
from osa.engine.durations import HOUR
from osa.engine.problems import Problem, located

MAX_OVERLAP = 100_000


class Tumbling(Declaration):
    """One result for each period."""

    type: Literal["tumbling"] = "tumbling"
    size: Length = Field(title="Every")

    @property
    def every(self) -> Length:
        return self.size

    @property
    def words(self) -> str:
        return f"Every {self.size.words}"


class Hopping(Declaration):
    """A result at a steady pace, over a longer stretch of time."""

    type: Literal["hopping"] = "hopping"
    every: Length = Field(title="Every")
    size: Length = Field(title="Over the last")

    def model_post_init(self, _: object) -> None:
        if "mo" in (self.size.unit, self.every.unit) and not follows_calendar(self):
            raise Problem("Months go only with days, weeks or months. Give it in days, such as 30d.", path=("size",))
        if self.size.micros > self.every.micros * MAX_OVERLAP:
            message = f"Each event would count in more than {MAX_OVERLAP:,} results. Give results less often."
            raise Problem(message, code="limit", path=("every",))

    @property
    def words(self) -> str:
        return f"Every {self.every.words}, over the last {self.size.words}"


class Session(Declaration):
    """One result for each spell of activity."""

    type: Literal["session"] = "session"
    gap: FixedLength = Field(title="Ends after a pause of")

    @property
    def words(self) -> str:
        return f"For each spell of activity, ended by a pause of {self.gap.amount}"


class Sliding(Declaration):
    """Each event, with summaries over the time just before it."""

    type: Literal["sliding"] = "sliding"
    size: FixedLength = Field(title="Over the last")

    @property
    def words(self) -> str:
        return f"For each event, over the last {self.size.words}"


class Rows(Declaration):
    """Each event, with summaries over the last few events."""

    type: Literal["rows"] = "rows"
    size: int = Field(title="Number of events", ge=1, le=10**9)

    @property
    def words(self) -> str:
        return f"For each event, over the last {self.size:,} event{'s' * (self.size > 1)}"


class Running(Declaration):
    """Each event, with summaries over all events so far."""

    type: Literal["running"] = "running"

    @property
    def words(self) -> str:
        return "For each event, over all so far"


Periodic = Tumbling | Hopping
PerEvent = Sliding | Rows | Running


def _one_of(kinds: UnionType) -> BeforeValidator:
    """Checks a window against the kind that its `type` names, so that a problem is about that one alone."""
    choices = {kind.model_fields["type"].default: kind for kind in get_args(kinds)}

    def check(settings: object) -> object:
        with located("window"):
            return declared("window", choices, settings)

    return BeforeValidator(check)


_Any = Periodic | Session | PerEvent
Window = Annotated[_Any, Field(discriminator="type"), _one_of(_Any), widget("window")]
PeriodicWindow = Annotated[Periodic, Field(discriminator="type"), _one_of(Periodic), widget("window")]


def follows_calendar(window: Periodic) -> bool:
    return window.size.follows_calendar and window.every.follows_calendar


def reach(window: Periodic | Session | PerEvent) -> int | None:
    """How long after its time an event can still count in a result, or None if there is no bound."""
    if isinstance(window, Periodic):
        return window.size.micros + 2 * HOUR * follows_calendar(window)
    return window.size.micros if isinstance(window, Sliding) else None
