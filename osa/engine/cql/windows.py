"""Checks a window as it was written, and puts it on a stream."""

from dataclasses import replace

from osa.engine.cql import tree
from osa.engine.cql.graph import Graph, Relation, changes_of
from osa.engine.cql.lengths import micros_of
from osa.engine.cql.names import Names
from osa.engine.formulas.compiler import TYPE_WORDS
from osa.engine.formulas.syntax import Constant, call_of
from osa.engine.plan import relations
from osa.engine.plan.relations import Leaving
from osa.engine.problems import Problem
from osa.engine.schema import FieldType, Schema

MAX_ROWS = 10**9


def windowed(graph: Graph, stream: Relation, window: tree.Window) -> Relation:
    if window.rows is None and window.range is None:
        return stream
    names, serial = Names(stream.columns), graph.fresh(FieldType.INTEGER)
    by = Schema(names.find(name).field for name in window.by)
    node = relations.Window(changes_of(stream.fields, [serial]), serial.name, by)
    if window.rows:
        node = replace(node, rows=count_of(window.rows))
    if window.on:
        node = _on_field(graph, node, names, window)
    elif window.range:
        node = replace(node, range=_length(window.range), slide=_length(window.slide) if window.slide else 1)
    elif window.slide:
        node = replace(node, every=count_of(window.slide))
    if node.is_by_time:
        node = replace(node, by=Schema())
    step = graph.add(node, stream.step, words=f"Window {graph.quote(window.span)}")
    leaving = Leaving.ANYHOW if len(node.by) or window.on else Leaving.IN_ORDER
    return Relation(step, stream.columns, (serial,), leaving, False, frozenset([step]))


def count_of(rows: Constant) -> int:
    if not isinstance(rows.value, int) or not 1 <= rows.value <= MAX_ROWS:
        raise Problem(f"This is a number of rows: write a whole number from 1 to {MAX_ROWS:,}.", span=rows.span)
    return rows.value


def _length(length: Constant) -> int:
    if not (micros := micros_of(length)):
        raise Problem("This must be a microsecond or longer. For a single instant, write [Now].", span=length.span)
    return micros


def _on_field(graph: Graph, node: relations.Window, names: Names, window: tree.Window) -> relations.Window:
    assert window.on and window.range
    if window.slide:
        raise Problem("A range on a field takes no slide.", span=window.slide.span)
    type_ = names.find(window.on).field.type
    if not type_.is_numeric and type_ not in (FieldType.TIMESTAMP, FieldType.DURATION):
        message = f"A range needs a number, a time or a duration, but “{window.on.name}” is {TYPE_WORDS[type_]}."
        raise Problem(message, code="type", span=window.on.span)
    if not window.range.value:
        raise Problem("A range must be more than zero.", span=window.range.span)
    level = names.resolved(window.on)
    limit = call_of("+", [level, window.range], window.span)
    return replace(node, level=graph.formula(level, node.schema), limit=graph.formula(limit, node.schema))
