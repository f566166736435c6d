"""The operations on one relation, or on two with like columns. Each adds its steps and gives the new relation."""

from collections.abc import Sequence
from dataclasses import replace

from osa.engine.cql import tree
from osa.engine.cql.graph import Column, Graph, Relation, changes_of
from osa.engine.formulas import Formula, Tallies, syntax
from osa.engine.formulas.compiler import TYPE_WORDS, common_type
from osa.engine.plan import nodes, relations
from osa.engine.plan.relations import Leaving
from osa.engine.problems import Problem
from osa.engine.schema import Field, FieldType, Schema, merged


def events_of(graph: Graph, step: int, columns: Sequence[Column], words: str = "") -> Relation:
    """The relation that gains each of a step's events for good. It is how a stream is held."""
    serial = graph.fresh(FieldType.INTEGER)
    schema = changes_of((column.field for column in columns), [serial])
    step = graph.add(relations.Number(schema, serial.name), step, words=words)
    return Relation(step, tuple(columns), (serial,), Leaving.NEVER, True, frozenset([step]))


def filtered(graph: Graph, relation: Relation, tests: list[syntax.Node]) -> Relation:
    if not tests:
        return relation
    node = nodes.Filter(relation.schema, graph.condition(tests, relation.schema))
    words = f"Keep where {graph.quote(*(test.span for test in tests), between=' and ')}"
    window = graph.steps[relation.step]
    if isinstance(window.node, relations.Window) and window.node.is_by_time:  # then it need not hold the others
        step = graph.add(window.node, graph.add(node, *window.inputs, words=words), words=window.words)
    else:
        step = graph.add(node, relation.step, words=words)
    return replace(relation, step=step)


def computed(graph: Graph, name: str, formula: Formula) -> tuple[Column, Formula]:
    field = graph.fresh(Field(name, formula.type or FieldType.TEXT, formula.elements))
    return Column(name, field, is_null=formula.type is None), formula


def projected(
    graph: Graph, relation: Relation, columns: Sequence[tuple[Column, str | Formula]], words: str = ""
) -> Relation:
    """Its identity gets new names too, so that the result can be joined with another use of the same relation."""
    identity = tuple(map(graph.fresh, relation.identity))
    sources = {column.field.name: source for column, source in columns}
    sources |= {new.name: old.name for new, old in zip(identity, relation.identity, strict=True)}
    result = replace(relation, columns=tuple(column for column, _ in columns), identity=identity, sorts=())
    return replace(result, step=graph.add(relations.Project(result.schema, sources), relation.step, words=words))


def distinct(graph: Graph, relation: Relation) -> Relation:
    by = Schema(relation.fields)
    node = relations.Distinct(changes_of(by), "distinct", (relation.input,), by)
    step = graph.add(node, relation.step, words="Keep one of each row")
    return replace(relation, step=step, identity=tuple(by), leaving=leaving_of(relation), sorts=())


def summarized(
    graph: Graph, relation: Relation, keys: Sequence[syntax.Node], summaries: Sequence[syntax.Node]
) -> Relation:
    """A row for each group, whose columns are its keys and then its summaries."""
    by = [computed(graph, "", graph.formula(key, relation.schema)) for key in keys]
    keyed = projected(graph, relation, [*by, *((column, column.field.name) for column in relation.columns)])
    groups = tuple(column for column, _ in by)
    if keys and not summaries:
        return distinct(graph, replace(keyed, columns=groups))
    identity, tallies = tuple(column.field for column in groups), Tallies(relation.schema)
    scope = replace(graph.scope(Schema()), tallies=tallies)
    values = [computed(graph, "", scope.compile(graph.text, summary)) for summary in summaries]
    node = relations.Summarize(changes_of(identity), keyed.input, Schema(identity), tuple(tallies.found.values()))
    words = f"Summarize {graph.quote(*(each.span for each in summaries))}"
    words += f", by {graph.quote(*(key.span for key in keys))}" if keys else ""
    rows = Relation(graph.add(node, keyed.step, words=words), groups, identity, Leaving.ANYHOW, False, keyed.windows)
    return projected(graph, rows, [*((column, column.field.name) for column in groups), *values])


def best(graph: Graph, relation: Relation, sorts: Sequence[relations.Sort], rows: int, words: str) -> Relation:
    step = graph.add(relations.Top(relation.schema, relation.input, tuple(sorts), rows), relation.step, words=words)
    return replace(relation, step=step, leaving=Leaving.ANYHOW, grows=relation.is_fixed, sorts=tuple(sorts))


def combined(graph: Graph, how: tree.Combination, left: Relation, right: Relation) -> Relation:
    columns = _shared_columns(graph, how, left, right)
    fields, windows = [column.field for column in columns], left.windows | right.windows
    branch = Column("", graph.fresh(FieldType.INTEGER))
    sides = []
    for index, side in enumerate((left, right)):
        own = [(new, old.field.name) for new, old in zip(columns, side.columns, strict=True)]
        number = graph.formula(syntax.Constant(index, span=how.span), Schema())
        sides.append(projected(graph, side, [*own, (branch, number)]))
    steps, words = [side.step for side in sides], how.kind.capitalize()
    if how.kind == "union":
        identity = (branch.field, *sides[0].identity, *sides[1].identity)
        step = graph.add(relations.Union(changes_of(fields, identity)), *steps, words=words)
        union = Relation(step, columns, identity, leaving_of(left, right), left.grows and right.grows, windows)
        return union if how.keeps_copies else distinct(graph, union)
    copy = graph.fresh(FieldType.INTEGER)
    identity = (*fields, copy) if how.keeps_copies else (*fields,)
    node = relations.Distinct(
        changes_of(identity),
        "except" if how.kind == "except" else "intersect",
        tuple(side.input for side in sides),
        Schema(fields),
        copy.name if how.keeps_copies else None,
    )
    step = graph.add(node, *steps, words=words)
    if how.kind == "except":
        return Relation(step, columns, identity, Leaving.ANYHOW, left.grows and right.is_fixed, windows)
    return Relation(step, columns, identity, leaving_of(left, right), left.grows and right.grows, windows)


def netted(graph: Graph, relation: Relation, sign: int) -> int:
    """The step that gives the rows which it gained (1) or lost (-1) at each instant, or both (0)."""
    words = {1: "Give the rows gained", -1: "Give the rows lost", 0: "Give the rows lost and gained"}[sign]
    node = relations.Difference(relation.schema, Schema(relation.fields), sign, relation.sorts)
    return graph.add(node, relation.step, words=words)


def streamed(graph: Graph, kind: str, relation: Relation) -> Relation:
    if kind == "rstream":
        if relation.is_fixed:
            raise Problem("RSTREAM gives its rows when a window changes, so its query has to read a stream.")
        node = relations.Repeat(relation.schema, relation.input, relation.sorts)
        step = graph.add(node, relation.step, *sorted(relation.windows), words="Give all rows when a window changes")
    elif kind == "istream" and relation.leaving is Leaving.NEVER:
        step = relation.step
    else:
        step = netted(graph, relation, 1 if kind == "istream" else -1)
    return events_of(graph, step, relation.columns)


def leaving_of(*parts: Relation) -> Leaving:
    """How rows leave a relation that loses one only when one of its parts does."""
    return Leaving.NEVER if all(part.leaving is Leaving.NEVER for part in parts) else Leaving.ANYHOW


def _shared_columns(graph: Graph, how: tree.Combination, left: Relation, right: Relation) -> tuple[Column, ...]:
    word = how.kind.upper()
    if len(left.columns) != len(right.columns):
        counts = f"the left has {len(left.columns)} and the right {len(right.columns)}"
        raise Problem(f"Both sides of {word} need as many fields, but {counts}.", code="type", span=how.span)
    columns = []
    for one, other in zip(left.columns, right.columns, strict=True):
        types = [column.field.type for column in (one, other) if not column.is_null]
        if types and not types[0].goes_with(types[-1]):
            message = f"“{one.name}” is {TYPE_WORDS[types[0]]}, but “{other.name}” is {TYPE_WORDS[types[1]]}"
            raise Problem(f"{message}, so {word} cannot put them in one field.", code="type", span=how.span)
        field = Field("", common_type(types) or FieldType.TEXT, merged(one.field.elements, other.field.elements))
        columns.append(Column(one.name, graph.fresh(field), is_null=not types))
    return tuple(columns)
