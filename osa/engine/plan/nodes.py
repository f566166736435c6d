"""The few kinds of step that all stages come down to. Each knows the schema of what it gives."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import ClassVar

from osa.engine.formulas import Formula, Tally
from osa.engine.plan import windows
from osa.engine.schema import EVENT_TIME, Elements, Field, FieldType, Schema

WINDOW_START = "window_start"
WINDOW_END = "window_end"
POSITION = "position"


def hidden(name: str) -> str:
    """The name of a field that only a stage's own nodes see. No user's field starts with a control character."""
    return f"\x1f{name}"


def side_name(index: int, field: str) -> str:
    """What a merge calls a field of one of its other inputs, the first of which is 1."""
    return hidden(f"{index}.{field}")


def shown(names: Iterable[str]) -> str:
    return ", ".join(name.removeprefix(hidden("")) for name in names)


INPUT = hidden("input")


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

    @property
    def references(self) -> tuple[str, ...]:
        return ()

    def describe(self) -> str:
        """One line for the plan view."""
        return type(self).__name__

    def details(self) -> list[str]:
        """Its lines in the plan view."""
        return [self.describe()]


@dataclass(frozen=True)
class Keyed(Node):
    """Keeps a state for each key, which starts anew after a silence of `forget_after`."""

    by: Schema
    forget_after: int | None

    needs_order: ClassVar[bool] = True

    def reads(self, wanted: set[str]) -> set[str]:
        return wanted.union(self.by.names)

    @property
    def reach(self) -> int | None:
        return None

    @property
    def by_words(self) -> str:
        return f", by {shown(self.by.names)}" if len(self.by) else ""


@dataclass(frozen=True)
class Order(Node):
    """Holds events until the clock reaches them, and gives them in time order."""

    def describe(self) -> str:
        return "Put events in time order"


@dataclass(frozen=True)
class Merge(Node):
    """The own input's events and those of other streams, in time order. INPUT says which each came from."""

    others: Mapping[str, Schema]
    own_last: bool = False  # among events of the same time

    needs_order: ClassVar[bool] = True

    @classmethod
    def of(cls, own: Schema, others: Mapping[str, Schema], own_last: bool = False) -> "Merge":
        sides = [
            field.named(side_name(index, field.name))
            for index, schema in enumerate(others.values(), 1)
            for field in schema
        ]
        return cls(Schema.of_events([*own, *sides, Field(INPUT, FieldType.INTEGER)]), others, own_last)

    def reads_of(self, stream: str, wanted: set[str]) -> set[str]:
        """The fields of one of the other streams that it needs in order to give the `wanted` ones."""
        index = list(self.others).index(stream) + 1
        return {name for name in self.others[stream].names if side_name(index, name) in wanted} | {EVENT_TIME}

    def describe(self) -> str:
        return f"Merge with {', '.join(self.others)}, in time order"


@dataclass(frozen=True)
class Filter(Node):
    condition: Formula

    def reads(self, wanted: set[str]) -> set[str]:
        return wanted | self.condition.fields

    def describe(self) -> str:
        return f"Filter on {shown(sorted(self.condition.fields)) or 'a constant'}"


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

    def describe(self) -> str:
        return f"{'Set' if self.when else 'Calculate'} {shown(each.field.name for each in self.assignments)}"


@dataclass(frozen=True)
class Select(Node):
    sources: tuple[str, ...]  # the input field behind each of the schema's

    def reads(self, wanted: set[str]) -> set[str]:
        return {source for name, source in zip(self.schema.names, self.sources, strict=True) if name in wanted}

    def describe(self) -> str:
        return f"Keep {len(self.schema)} fields"


@dataclass(frozen=True)
class Expand(Node):
    """Gives an event for each element of a list, with its position."""

    source: str
    kept: Mapping[str, str]  # a field of the result, and the input field behind it
    parts: Mapping[str, Elements]  # a field of the result, and each way in which the elements spell its key
    zone: str

    def reads(self, wanted: set[str]) -> set[str]:
        return {source for name, source in self.kept.items() if name in wanted} | {self.source}

    def describe(self) -> str:
        return f"Expand {self.source}"


@dataclass(frozen=True)
class Lookup(Node):
    reference: str
    keys: tuple[Field, ...]  # the events' fields that are matched, each with the type in which it is compared
    right: tuple[str, ...]  # the reference's fields that they are matched with
    added: tuple[tuple[str, str], ...]  # a reference's field, and its name in the result
    keep_all: bool

    def reads(self, wanted: set[str]) -> set[str]:
        return wanted | {key.name for key in self.keys}

    @property
    def references(self) -> tuple[str, ...]:
        return (self.reference,)

    def describe(self) -> str:
        return f"Look up {self.reference} by an index on {shown(self.right)}"


@dataclass(frozen=True)
class Summary(Keyed):
    """Adds a column for each tally, beside those of its schema. The node after it turns them into fields."""

    tallies: tuple[Tally, ...]
    window: windows.Periodic | windows.Session | windows.PerEvent
    zone: str
    keep_empty: bool = False
    earlier: bool = False  # for each event: the window holds only those before it
    only: Formula | None = None  # for each event: the others just keep their key from being forgotten

    def reads(self, wanted: set[str]) -> set[str]:
        passed = wanted if isinstance(self.window, windows.PerEvent) else set()
        return passed.union(self.by.names, self.summarized, self.only.fields if self.only else ())

    @property
    def summarized(self) -> set[str]:
        return {name for tally in self.tallies for each in tally.arguments for name in each.fields}

    @property
    def reach(self) -> int | None:
        return None if self.keep_empty else windows.reach(self.window)

    def describe(self) -> str:
        kinds = ", ".join(dict.fromkeys(tally.kind for tally in self.tallies))
        return f"Summarize ({kinds}) {self.window.words.lower()}{self.by_words}"
