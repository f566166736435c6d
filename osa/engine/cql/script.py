"""Plans a whole script: the streams that it brings in, its views, and the results of its query."""

from collections.abc import Callable
from itertools import islice

from osa.engine.cql import algebra
from osa.engine.cql.grammar import parse
from osa.engine.cql.graph import Graph, Relation
from osa.engine.cql.items import items_in, sources_in
from osa.engine.cql.selects import Planner
from osa.engine.cql.sources import Sources
from osa.engine.formulas import Formula, syntax
from osa.engine.plan import nodes, relations
from osa.engine.problems import Problem
from osa.engine.schema import Field, FieldType, Schema

MAX_SOURCES = 100
OPERATION = "operation"


def lower(
    text: str, own: Schema, zone: str, streams: Callable[[str], Schema | None], references: Callable[[str], Schema]
) -> list[nodes.Node]:
    script = parse(text)
    if any(islice(sources_in(script), MAX_SOURCES, None)):
        message = f"A query reads at most {MAX_SOURCES} things in FROM. Split it into several stages."
        raise Problem(message, code="limit")
    others = {}
    for name, _ in items_in(script):
        try:
            if (schema := streams(name.name)) is not None:
                others[name.name] = schema
        except Problem as problem:
            problem.span = name.span
            raise
    merge: list[nodes.Node] = [nodes.Merge.of(own, others)] if others else []
    graph = Graph(text, zone, merge[0].schema if merge else own)
    sources = Sources(graph, own, others, references)
    planner = Planner(graph, sources)
    for view in script.views:
        sources.add_view(view, planner.relation(view.query))
    _add_results(graph, planner.relation(script.query))
    return [*merge, graph.query()]


def _add_results(graph: Graph, relation: Relation) -> None:
    """A relation that can shrink gives its changes, with a field that says which each is."""
    named = Schema(column.field.named(column.name) for column in relation.columns)
    sources: dict[str, str | Formula] = {}
    fields = []
    for column in relation.columns:
        moves = not relation.grows and column.name.casefold() == OPERATION
        fields.append(column.field.named(named.unused(column.name, "input_") if moves else column.name))
        sources[fields[-1].name] = column.field.name
    if relation.grows:
        step = algebra.streamed(graph, "istream", relation).step
    else:
        step = algebra.netted(graph, relation, 0)
        fields.insert(0, Field(OPERATION, FieldType.TEXT))
        operation = f"if({syntax.quoted(relations.SIGN)} > 0, 'insert', 'delete')"
        sources[OPERATION] = graph.scope(relation.schema).compile(operation)
    graph.add(relations.Project(Schema.of_events(fields), sources), step)
