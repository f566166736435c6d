"""The steps of a query while it is being planned, and what is known of the relation that each gives."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import count

from osa.engine.formulas import Formula, Scope, syntax
from osa.engine.plan import relations
from osa.engine.plan.nodes import Node, hidden
from osa.engine.plan.relations import SIGN, Leaving, Step
from osa.engine.problems import Problem
from osa.engine.schema import EVENT_TIME, Field, FieldType, Schema

MAX_STEPS = 2000
MAX_FIELDS = 10_000


@dataclass(frozen=True)
class Column:
    """A field as the query names it. Inside the plan it has a name that no other has."""

    name: str
    field: Field
    alias: str | None = None
    is_listed: bool = True  # by `*`
    is_null: bool = False  # in every row, so that it may be taken as of any type


@dataclass(frozen=True)
class Relation:
    step: int
    columns: tuple[Column, ...]
    identity: tuple[Field, ...]
    leaving: Leaving
    grows: bool  # whether its text shows that it can only grow
    windows: frozenset[int]  # the steps of the windows under it; with none, it is made of references alone
    sorts: tuple[relations.Sort, ...] = ()

    @property
    def is_fixed(self) -> bool:
        return not self.windows

    @property
    def fields(self) -> list[Field]:
        return [column.field for column in self.columns]

    @property
    def schema(self) -> Schema:
        return changes_of(self.fields, self.identity, (sort.field for sort in self.sorts))

    @property
    def input(self) -> relations.Input:
        return relations.Input(self.schema, Schema(self.identity), self.leaving)


def changes_of(*fields: Iterable[Field]) -> Schema:
    return Schema.of_events([*(field for each in fields for field in each), Field(SIGN, FieldType.INTEGER)])


class Graph:
    def __init__(self, text: str, zone: str, source: Schema) -> None:
        self.text, self.zone = text, zone
        self.steps = [Step(Node(source), (), "")]
        self._numbers = count()

    def fresh(self, like: Field | FieldType) -> Field:
        name = hidden(f"column {next(self._numbers)}")
        return like.named(name) if isinstance(like, Field) else Field(name, like)

    def add(self, node: Node, *inputs: int, words: str = "") -> int:
        if len(self.steps) > MAX_STEPS or len(node.schema) > MAX_FIELDS:
            limits = f"{MAX_STEPS:,} steps and {MAX_FIELDS:,} fields"
            raise Problem(f"The query is over the limit of {limits}. Split it into several stages.", code="limit")
        self.steps.append(Step(node, inputs, words))
        return len(self.steps) - 1

    def scope(self, schema: Schema) -> Scope:
        return Scope(schema, self.zone, bare_seconds=True)

    def formula(self, tree: syntax.Node, schema: Schema) -> Formula:
        return self.scope(schema).compile(self.text, tree)

    def condition(self, tests: list[syntax.Node], schema: Schema) -> Formula:
        """That all of these hold."""
        each = [self.scope(schema).condition(self.text, test) for test in tests]  # so that an error names its test
        if len(each) == 1:
            return each[0]
        return self.scope(schema).condition(self.text, syntax.call_of("and", tests, tests[0].span))

    def quote(self, *spans: syntax.Span, between: str = ", ") -> str:
        return between.join(" ".join(self.text[slice(*span)].split()) for span in spans)

    def query(self) -> relations.Query:
        """The steps on which the last depends, each narrowed to the fields that a later one reads."""
        schema = self.steps[-1].node.schema
        wanted: dict[int, set[str]] = {len(self.steps) - 1: set(schema.names)}
        needed = {}
        for index in range(len(self.steps) - 1, 0, -1):
            if index not in wanted:
                continue
            step, names = self.steps[index], wanted[index] | {EVENT_TIME, SIGN}
            node = step.node.narrowed(names) if isinstance(step.node, relations.Relational) else step.node
            needed[index] = replace(step, node=node, wanted=frozenset(names))
            for place, each in enumerate(step.inputs):
                only_times = place > 0 and isinstance(node, relations.Repeat)
                wanted.setdefault(each, set()).update({EVENT_TIME} if only_times else node.reads(names))
        number = {index: place for place, index in enumerate([0, *reversed(needed)])}
        steps = (
            replace(step, inputs=tuple(map(number.__getitem__, step.inputs))) for step in reversed(needed.values())
        )
        needs = frozenset({EVENT_TIME, *wanted[0].intersection(self.steps[0].node.schema.names)})
        return relations.Query(schema, tuple(steps), needs)
