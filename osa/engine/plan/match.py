"""The node that finds patterns in each key's events. The pattern stages and MATCH_RECOGNIZE come down to it."""

from dataclasses import dataclass
from typing import Literal

from osa.engine.formulas import Formula, Tally
from osa.engine.plan.automaton import Automaton
from osa.engine.plan.nodes import Keyed, hidden
from osa.engine.schema import Field, FieldType

CLASSIFIER = Field(hidden("classifier"), FieldType.TEXT)  # for measures: the variable that took an event
MATCH_NUMBER = Field(hidden("match number"), FieldType.INTEGER)

Instruction = tuple[str, int, int, int]  # as `kernels.match_conditions` reads them


@dataclass(frozen=True)
class Variable:
    """It takes an event for which both its `test`, of that event alone, and its `program` hold."""

    test: Formula | None = None
    program: tuple[Instruction, ...] = ()


@dataclass(frozen=True)
class Cell:
    """A value that a partial match remembers for the programs."""

    type: FieldType
    initial: str | float | None = None  # as the column of its type stores it


@dataclass(frozen=True)
class Lag:
    """A further field of each event: a value of its key's event that came `back` before it."""

    name: str
    formula: Formula
    back: int


@dataclass(frozen=True)
class Bound:
    """Of a partner's condition: the later event's `value` is above (if `rising`) or below the first's `limit`."""

    value: Formula
    limit: Formula
    rising: bool
    strict: bool


@dataclass(frozen=True)
class Partner:
    """Turns round the test of `variable` at one event: the next for which `condition` holds with the match's first.

    The pattern must begin with its first variable.
    """

    variable: int
    candidates: Formula | None  # what the condition asks of the later event alone
    condition: Formula
    earlier: dict[str, str]  # a name that the condition reads, and the field of the first event behind it
    later: dict[str, str]
    bound: Bound | None


@dataclass(frozen=True)
class Place:
    """One event of a match: the first or last that these variables took, or the one `offset` further in."""

    variables: frozenset[int]
    last: bool = True
    offset: int = 0


@dataclass(frozen=True)
class Measure:
    """A formula over the event at `place` or, given `tallies`, over all that the place's variables took."""

    name: str
    formula: Formula
    place: Place
    tallies: tuple[Tally, ...] = ()
    final: bool = False  # whether it sees the whole match from each of its rows

    @property
    def fields(self) -> set[str]:
        formulas = [each for tally in self.tallies for each in tally.arguments] if self.tallies else [self.formula]
        return {name for formula in formulas for name in formula.fields}


@dataclass(frozen=True)
class Match(Keyed):
    """Its schema has the measures, maybe MATCH_NUMBER, and input fields from the events that `gives` names.

    `skip` says where the next match may start: past this one, at any event, or at a place in this one.
    `ending` says which matches a start has: its preferred one, one for every last event, or the one that all
    events complete when `span` has passed.
    """

    automaton: Automaton
    variables: tuple[Variable, ...]
    measures: tuple[Measure, ...]
    gives: Literal["first", "last", "each"] = "last"
    skip: Literal["past", "next"] | Place = "past"
    ending: Literal["preferred", "every", "timer"] = "preferred"
    span: int | None = None  # a match's last event is less than this after its first
    only: tuple[Formula, ...] = ()  # if there are any, the events for which none holds are passed over
    changing: str | None = None  # and so are those in which this number is that of the event before
    lags: tuple[Lag, ...] = ()
    lookback: int = 0  # how many events before a match can matter to it
    operands: tuple[Formula, ...] = ()  # what the programs read of the event in hand
    cells: tuple[Cell, ...] = ()
    partner: Partner | None = None
    omits_empty: bool = False

    def reads(self, wanted: set[str]) -> set[str]:
        measured = (each.fields for each in self.measures if each.name in wanted)
        formulas = [*self.only, *self.operands, *(each.test for each in self.variables)]
        formulas += [lag.formula for lag in self.lags]
        fields = wanted.union(self.by.names, *measured, *(formula.fields for formula in formulas if formula))
        if self.partner:
            fields |= {*self.partner.earlier.values(), *self.partner.later.values()}
            fields |= self.partner.candidates.fields if self.partner.candidates else set()
        return fields | {self.changing} if self.changing else fields

    @property
    def is_numbered(self) -> bool:
        return MATCH_NUMBER.name in self.schema

    @property
    def takes_turns(self) -> bool:
        """Whether a match must wait until the earlier starts are decided."""
        return self.ending != "every" and (self.skip != "next" or self.is_numbered)

    @property
    def reach(self) -> int | None:
        return None if self.takes_turns or self.is_numbered or self.lookback else self.span

    def describe(self) -> str:
        names = ", ".join(self.automaton.names)
        return f"Match a pattern of {names} ({len(self.automaton.moves)} states){self.by_words}"
