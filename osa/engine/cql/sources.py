"""Finds what FROM names, and makes each use of it a relation of its own."""

from collections.abc import Callable
from dataclasses import replace

from osa.engine.cql import recognize, recognize_plan, tree
from osa.engine.cql.algebra import events_of, projected, streamed
from osa.engine.cql.graph import Column, Graph, Relation, changes_of
from osa.engine.cql.items import OWN_INPUT
from osa.engine.cql.windows import windowed
from osa.engine.formulas.syntax import FieldName
from osa.engine.plan import nodes, relations
from osa.engine.plan.relations import Leaving
from osa.engine.problems import Problem, nearest
from osa.engine.schema import EVENT_TIME, Field, FieldType, Schema

_OWN_TIME = ("element_time", EVENT_TIME)


class Sources:
    def __init__(
        self, graph: Graph, own: Schema, others: dict[str, Schema], references: Callable[[str], Schema]
    ) -> None:
        self._graph, self._others, self._references = graph, others, references
        self._views = {OWN_INPUT: self._stream(0, own, "Read the input")}
        self._streams = {
            name: self._stream(index, schema, f"Read {name}") for index, (name, schema) in enumerate(others.items(), 1)
        }

    def add_view(self, view: tree.View, relation: Relation) -> None:
        if view.name.name.casefold() in self._views:
            raise Problem(f"The name “{view.name.name}” is taken. Choose another for this view.", span=view.name.span)
        if view.columns:
            names = Schema.of_events(Field(name.name, FieldType.TEXT) for name in view.columns).names[:-1]
            if not len(names) == len(view.columns) == len(relation.columns):
                message = f"Give the view {len(relation.columns)} different names, one for each field of its query."
                raise Problem(message, span=view.name.span)
            columns = (replace(column, name=name) for column, name in zip(relation.columns, names, strict=True))
            relation = replace(relation, columns=tuple(columns))
        self._views[view.name.name.casefold()] = relation

    def named(self, name: FieldName) -> Relation:
        return self._views.get(name.name.casefold()) or self._streams.get(name.name) or self._reference(name)

    def use(self, source: tree.Source, relation: Relation) -> Relation:
        """One use of a relation in FROM, with its MATCH_RECOGNIZE, its window and its alias."""
        graph = self._graph
        name = source.origin if isinstance(source.origin, FieldName) else None
        alias = named.name if (named := source.alias or name) else None
        is_stream = relation.grows and not relation.is_fixed
        if not is_stream and (source.window or source.recognize):
            what = f"“{name.name}”" if name else "This subquery"
            why = "is a reference" if relation.is_fixed else "can lose rows (put ISTREAM(…) around it for a stream)"
            clause = "MATCH_RECOGNIZE" if source.recognize else "a window"
            place = source.window or named
            raise Problem(f"Only a stream takes {clause}. {what} {why}.", span=place.span if place else None)
        if is_stream:
            relation = streamed(graph, "istream", relation)
        if source.recognize:
            relation = self._recognized(source.recognize, relation)
        columns = [(Column(c.name, graph.fresh(c.field), alias), c.field.name) for c in relation.columns]
        if is_stream:
            time, taken = graph.fresh(FieldType.TIMESTAMP), {column.name.casefold() for column in relation.columns}
            columns += [(Column(each, time, alias, False), EVENT_TIME) for each in _OWN_TIME if each not in taken]
        relation = projected(graph, relation, columns)
        return windowed(graph, relation, source.window) if source.window else relation

    def _stream(self, index: int, schema: Schema, words: str) -> Relation:
        fields = {
            f.name: f.named(nodes.side_name(index, f.name)) if index else f for f in schema if f.name != EVENT_TIME
        }
        step = self._graph.add(relations.Pick(Schema.of_events(fields.values()), index), 0) if self._others else 0
        return events_of(self._graph, step, [Column(name, field) for name, field in fields.items()], words)

    def _reference(self, name: FieldName) -> Relation:
        try:
            schema = self._references(name.name)
        except Problem as problem:
            if problem.code == "unknown":
                close = nearest(name.name, self._views) or problem.suggestion
                hint = f"Did you mean “{close}”?" if close else f"The stage before this one is called {OWN_INPUT}."
                message = f"There is no stream, exploration, reference or view “{name.name}”. {hint}"
                problem = Problem(message, code="unknown", suggestion=close)
            problem.span = name.span
            raise problem from None
        graph, serial = self._graph, self._graph.fresh(FieldType.INTEGER)
        columns = tuple(Column(field.name, graph.fresh(field)) for field in schema)
        sources = {column.field.name: column.name for column in columns}
        node = relations.Reference(changes_of((c.field for c in columns), [serial]), name.name, sources, serial.name)
        step = graph.add(node, 0, words=f"Read {name.name}")
        return Relation(step, columns, (serial,), Leaving.ANYHOW, True, frozenset())

    def _recognized(self, clause: recognize.Clause, stream: Relation) -> Relation:
        graph = self._graph
        schema = Schema.of_events(column.field.named(column.name) for column in stream.columns)
        step = graph.add(relations.Project(schema, {c.name: c.field.name for c in stream.columns}), stream.step)
        for node in recognize_plan.lower(clause, graph.scope(schema), graph.text):
            step, schema = graph.add(node, step, words=node.describe()), node.schema
        return events_of(graph, step, [Column(field.name, field) for field in schema if field.name != EVENT_TIME])
