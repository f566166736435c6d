"""The few kinds of step that all stages come down to. Each knows the schema of what it gives."""

from dataclasses import dataclass
from typing import ClassVar

from osa.engine.formulas import Formula, Tally
from osa.engine.plan import windows
from osa.engine.schema import Field, Schema

WINDOW_START = "window_start"
WINDOW_END = "window_end"


@dataclass(frozen=True)
class Node:
    schema: Schema

    needs_order: ClassVar[bool] = False

    def reads(self, wanted: set[str]) -> set[str]:
        """The input fields that it needs in order to give the `wanted` ones."""
        return wanted

    @property
    def reach(self) -> int | None:
        """How long after its time an event can still affect a result, or None if there is no bound."""
        return 0


@dataclass(frozen=True)
class Order(Node):
    """Holds events until the clock reaches them, and gives them in time order."""


@dataclass(frozen=True)
class Filter(Node):
    condition: Formula

    def reads(self, wanted: set[str]) -> set[str]:
        return wanted | self.condition.fields


@dataclass(frozen=True)
class Assignment:
    field: Field
    formula: Formula
    replaces: str | None


@dataclass(frozen=True)
class Assign(Node):
    """Sets fields one after another: of every event, or of those for which `when` holds."""

    assignments: tuple[Assignment, ...]
    when: Formula | None = None

    def reads(self, wanted: set[str]) -> set[str]:
        used = wanted.union(*(each.formula.fields for each in self.assignments))
        if self.when is None:
            return used
        return used | self.when.fields | {each.replaces for each in self.assignments if each.replaces}


@dataclass(frozen=True)
class Select(Node):
    sources: tuple[str, ...]  # the input field behind each of the schema's

    def reads(self, wanted: set[str]) -> set[str]:
        return set(self.sources)


@dataclass(frozen=True)
class Lookup(Node):
    reference: str
    keys: tuple[Field, ...]  # the events' fields that are matched, each with the type in which it is compared
    right: tuple[str, ...]  # the reference's fields that they are matched with
    added: tuple[tuple[str, str], ...]  # a reference's field, and its name in the result
    keep_all: bool

    def reads(self, wanted: set[str]) -> set[str]:
        return wanted | {key.name for key in self.keys}


@dataclass(frozen=True)
class Summary(Node):
    """Adds a column for each tally, beside those of its schema. The node after it turns them into fields."""

    by: Schema
    tallies: tuple[Tally, ...]
    window: windows.Periodic | windows.Session | windows.PerEvent
    zone: str
    keep_empty: bool

    needs_order: ClassVar[bool] = True

    def reads(self, wanted: set[str]) -> set[str]:
        passed = wanted if isinstance(self.window, windows.PerEvent) else set()
        return passed.union(self.by.names, self.summarized)

    @property
    def summarized(self) -> set[str]:
        return {name for tally in self.tallies for each in tally.arguments for name in each.fields}

    @property
    def reach(self) -> int | None:
        return None if self.keep_empty else windows.reach(self.window)
