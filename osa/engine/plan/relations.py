"""The node of a continuous query, and the steps inside it.

Between steps flow the changes of a relation: rows with a SIGN of 1 for a gain and -1 for a loss, stamped with their
instant. An instant's changes come together, losses first, and no row is gained and then lost within one.
A lost row repeats the values that it was gained with. Its `identity` fields tell it from every other row present.
"""

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import ClassVar, Literal, Self

from osa.engine.formulas import Formula, Tally
from osa.engine.plan.nodes import INPUT, Node, hidden
from osa.engine.schema import Field, FieldType, Schema

SIGN = hidden("sign")


class Leaving(Enum):
    """How a relation loses its rows. The simpler ways need less work and less state."""

    NEVER = auto()
    IN_ORDER = auto()
    ANYHOW = auto()


@dataclass(frozen=True)
class Input:
    """What a step that holds rows has to know of them."""

    schema: Schema
    identity: Schema
    leaving: Leaving

    @property
    def telling(self) -> Schema:
        """The fields without which it cannot tell which row a loss is of."""
        return self.identity if self.leaving is Leaving.ANYHOW else Schema()

    @property
    def reach(self) -> int | None:
        return None if self.leaving is Leaving.NEVER else 0


@dataclass(frozen=True)
class Sort:
    field: Field
    descending: bool
    nulls_first: bool


@dataclass(frozen=True)
class Relational(Node):
    """A step that gives only the fields of its schema, from which those that nothing reads are dropped."""

    def narrowed(self, wanted: set[str]) -> Self:
        return replace(self, schema=Schema(field for field in self.schema if field.name in wanted))


@dataclass(frozen=True)
class Pick(Relational):
    """The events of one of the inputs that were merged."""

    input: int

    def reads(self, wanted: set[str]) -> set[str]:
        return wanted | {INPUT}


@dataclass(frozen=True)
class Project(Relational):
    sources: dict[str, str | Formula]  # for each field that is not passed on as it is

    def reads(self, wanted: set[str]) -> set[str]:
        sources = [self.sources.get(name, name) for name in self.schema.names]
        return set().union(*({each} if isinstance(each, str) else each.fields for each in sources))


@dataclass(frozen=True)
class Number(Relational):
    """Makes each event a row that stays for good."""

    serial: str


@dataclass(frozen=True)
class Reference(Relational):
    """A reference's rows, which are gained at the first instant."""

    reference: str
    sources: dict[str, str]
    serial: str

    def reads(self, wanted: set[str]) -> set[str]:
        return set()

    @property
    def references(self) -> tuple[str, ...]:
        return (self.reference,)

    @property
    def reach(self) -> int | None:
        return None  # a later start would gain them again


@dataclass(frozen=True)
class Window(Relational):
    """An event stays for `range`, or until `rows` later ones of its key, or until one's `level` is at its `limit`."""

    serial: str
    by: Schema
    range: int | None = None
    slide: int = 1
    rows: int | None = None
    every: int = 1  # the slide, in rows
    level: Formula | None = None
    limit: Formula | None = None

    @property
    def is_by_time(self) -> bool:
        """Whether each event's stay is the same whatever other events there are."""
        return self.rows is None and self.level is None

    @property
    def own_fields(self) -> set[str]:
        return set(self.by.names).union(*(each.fields for each in (self.level, self.limit) if each))

    def reads(self, wanted: set[str]) -> set[str]:
        return wanted - {self.serial} | self.own_fields

    @property
    def reach(self) -> int | None:
        return self.range and self.range + self.slide


@dataclass(frozen=True)
class Summarize(Relational):
    """A row for each group. It has a column for each tally, beside those of its schema."""

    input: Input
    by: Schema
    tallies: tuple[Tally, ...]

    def reads(self, wanted: set[str]) -> set[str]:
        arguments = (each.fields for tally in self.tallies for each in tally.arguments)
        return set(self.by.names).union(self.input.telling.names, *arguments)

    @property
    def reach(self) -> int | None:
        return self.input.reach if len(self.by) else None  # its one row is there from the first event on


@dataclass(frozen=True)
class Distinct(Relational):
    """Counts the copies of each row in one relation or in two with the same fields, and gives as many as its kind says.

    Where it may give several, the field `copy` numbers them.
    """

    kind: Literal["distinct", "except", "intersect"]
    inputs: tuple[Input, ...]
    by: Schema
    copy: str | None = None

    def reads(self, wanted: set[str]) -> set[str]:
        return set(self.by.names)

    @property
    def reach(self) -> int | None:
        return None if any(each.reach is None for each in self.inputs) else 0


@dataclass(frozen=True)
class Union(Relational):
    """The rows of two relations. A field that one lacks is null."""


JoinKind = Literal["inner", "left", "right", "full", "semi", "mark"]


@dataclass(frozen=True)
class Side:
    input: Input
    keys: tuple[Formula, ...]
    is_kept: bool  # its rows need not be, if they never leave and the other side is there from the start


@dataclass(frozen=True)
class Join(Relational):
    """A semi join gives the left rows that have a partner. A mark join gives all, and `mark` says which have one.

    In a full join, `mark` is true in the rows that have a left part.
    """

    kind: JoinKind
    sides: tuple[Side, Side]
    key_types: tuple[FieldType, ...]
    condition: Formula | None
    mark: str

    def reads(self, wanted: set[str]) -> set[str]:
        formulas = (self.condition, *self.sides[0].keys, *self.sides[1].keys)
        telling = (side.input.telling.names for side in self.sides)
        return wanted.union(*telling, *(each.fields for each in formulas if each))

    @property
    def reach(self) -> int | None:
        return None if any(side.is_kept and side.input.reach is None for side in self.sides) else 0


@dataclass(frozen=True)
class Top(Relational):
    input: Input
    sorts: tuple[Sort, ...]
    rows: int

    def reads(self, wanted: set[str]) -> set[str]:
        return wanted.union(self.input.telling.names, (sort.field.name for sort in self.sorts))

    @property
    def reach(self) -> int | None:
        return self.input.reach


@dataclass(frozen=True)
class Difference(Relational):
    """Nets each instant's changes by their `values`, and gives those with this sign, or with 0 all of them."""

    values: Schema
    sign: int
    sorts: tuple[Sort, ...]

    def reads(self, wanted: set[str]) -> set[str]:
        return wanted.union(self.values.names, (sort.field.name for sort in self.sorts))


@dataclass(frozen=True)
class Repeat(Relational):
    """Gives all of its first input's rows at each instant at which one of the others changes."""

    input: Input
    sorts: tuple[Sort, ...]

    def reads(self, wanted: set[str]) -> set[str]:
        return wanted.union(self.input.telling.names, (sort.field.name for sort in self.sorts))

    @property
    def reach(self) -> int | None:
        return self.input.reach


@dataclass(frozen=True)
class Step:
    """Steps are numbered from 1. The query's own input is 0."""

    node: Node
    inputs: tuple[int, ...]
    words: str  # for the plan view, where a step without any is left out
    wanted: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Query(Node):
    """Each step reads earlier ones, and the last gives the results."""

    steps: tuple[Step, ...]
    needs: frozenset[str]

    needs_order: ClassVar[bool] = True

    def reads(self, wanted: set[str]) -> set[str]:
        return set(self.needs)

    @property
    def reach(self) -> int | None:
        reaches = [step.node.reach for step in self.steps]
        return None if None in reaches else sum(filter(None, reaches))

    @property
    def references(self) -> tuple[str, ...]:
        return tuple(name for step in self.steps for name in step.node.references)

    def details(self) -> list[str]:
        """A numbered line for each step, which names the lines that it reads unless that is just the one before."""
        lines: list[str] = []
        line_of = [0]
        for step in self.steps:
            read = [line_of[each] for each in step.inputs if line_of[each]]
            if step.words:
                origin = "" if read in ([], [len(lines)]) else f" (from {', '.join(map(str, read))})"
                lines.append(f"{len(lines) + 1}. {step.words}{origin}")
            line_of.append(len(lines) if step.words else line_of[step.inputs[0]])
        return lines
