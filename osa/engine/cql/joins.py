"""Plans joins: which tests are keys, which can be made on one side beforehand, and which remain for each pair."""

from dataclasses import dataclass, replace

from osa.engine.cql.algebra import distinct, filtered, leaving_of
from osa.engine.cql.graph import Column, Graph, Relation, changes_of
from osa.engine.cql.names import fields_in
from osa.engine.formulas import Formula
from osa.engine.formulas.compiler import common_type
from osa.engine.formulas.syntax import Call, Constant, Node
from osa.engine.plan import relations
from osa.engine.plan.relations import JoinKind, Leaving
from osa.engine.schema import FieldType

_WORDS = {
    "inner": "Join",
    "left": "Left outer join",
    "right": "Right outer join",
    "full": "Full outer join",
    "semi": "Keep the rows that have a partner",
    "mark": "Note which rows have a partner",
}


@dataclass(frozen=True)
class Pending:
    """A join that waits to learn of the tests in WHERE."""

    kind: JoinKind
    left: "Pending | Relation"
    right: "Pending | Relation"
    tests: list[Node]

    @property
    def columns(self) -> tuple[Column, ...]:
        return self.left.columns + self.right.columns


def built(graph: Graph, source: Pending | Relation, tests: list[Node]) -> Relation:
    """The rows for which all tests hold. Each is made as early as it can be."""
    if isinstance(source, Relation):
        return filtered(graph, source, tests)
    kind, on = source.kind, source.tests
    if kind == "inner":
        on, tests = on + tests, []
    sides = []
    for side, outer in ((source.left, "left"), (source.right, "right")):
        own: list[Node] = []
        if kind == outer:
            own, tests = _split(tests, side)
        elif kind != "full":
            own, on = _split(on, side)
        sides.append(built(graph, side, own))
    return filtered(graph, _joined(graph, kind, sides[0], sides[1], on), tests)


def partnered(graph: Graph, kind: JoinKind, left: Relation, right: Relation, tests: list[Node]) -> Relation:
    """A semi or mark join. The mark is the last column."""
    own, tests = _split(tests, right)
    read = set().union(*map(fields_in, tests))
    columns = tuple(column for column in right.columns if column.field.name in read)
    return _joined(graph, kind, left, distinct(graph, replace(filtered(graph, right, own), columns=columns)), tests)


def _split(tests: list[Node], side: Pending | Relation) -> tuple[list[Node], list[Node]]:
    """The tests that read only this side, and the others."""
    names = {column.field.name for column in side.columns}
    return [t for t in tests if fields_in(t) <= names], [t for t in tests if not fields_in(t) <= names]


def _joined(graph: Graph, kind: JoinKind, left: Relation, right: Relation, tests: list[Node]) -> Relation:
    both = changes_of(left.fields, right.fields)
    keys, others = [], []
    for test in tests:
        graph.condition([test], both)
        if key := _key(graph, test, left, right):
            keys.append(key)
        else:
            others.append(test)
    kept = [not (one.leaving is Leaving.NEVER and other.is_fixed) for one, other in ((left, right), (right, left))]
    mark = Column("", graph.fresh(FieldType.BOOLEAN), is_listed=False)
    if kind in ("semi", "mark"):
        columns, identity = left.columns + (mark,) * (kind == "mark"), left.identity
    else:
        columns = left.columns + right.columns
        identity = left.identity + right.identity + (mark.field,) * (kind == "full")
    node = relations.Join(
        changes_of((column.field for column in columns), identity),
        kind,
        (
            relations.Side(left.input, tuple(key[0] for key in keys), kept[0]),
            relations.Side(right.input, tuple(key[1] for key in keys), kept[1]),
        ),
        tuple(common_type([one.type, other.type]) or FieldType.TEXT for one, other in keys),
        graph.condition(others, both) if others else None,
        mark.field.name,
    )
    spans = dict.fromkeys(test.span for test in tests)
    words = _WORDS[kind] + (f", on {graph.quote(*spans, between=' and ')}" if tests else "")
    # Only a row with no partner can be lost through a gain, and a reference has no gains.
    lone_left, lone_right = kind in ("left", "full", "mark"), kind in ("right", "full")
    grows = left.grows and right.grows and (right.is_fixed or not lone_left) and (left.is_fixed or not lone_right)
    leaving = Leaving.ANYHOW if lone_left or lone_right else leaving_of(left, right)
    if (not kept[0] and not lone_right) or (not kept[1] and kind in ("inner", "right")):
        leaving = Leaving.NEVER
    step = graph.add(node, left.step, right.step, words=words)
    return Relation(step, columns, identity, leaving, grows, left.windows | right.windows)


def _key(graph: Graph, test: Node, left: Relation, right: Relation) -> tuple[Formula, Formula] | None:
    """A formula for each side, such that the test holds where the two are equal."""
    true = Constant(True, span=test.span)
    pairs = [(test, true), (true, test)]
    if isinstance(test, Call) and test.name == "=" and all(map(fields_in, test.arguments)):
        pairs += [(test.arguments[0], test.arguments[1]), (test.arguments[1], test.arguments[0])]
    for one, other in pairs:
        if fields_in(one) <= set(left.schema.names) and fields_in(other) <= set(right.schema.names):
            return graph.formula(one, left.schema), graph.formula(other, right.schema)
    return None
