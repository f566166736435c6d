"""What a SELECT gives: each output's name and formula, and how its other clauses refer to them."""

from dataclasses import dataclass

from osa.engine.cql import tree
from osa.engine.cql.graph import Column, Graph
from osa.engine.cql.names import Names, reading
from osa.engine.declarations import MAX_NAME
from osa.engine.formulas import syntax
from osa.engine.formulas.syntax import Constant, FieldName, Node
from osa.engine.problems import Problem, unknown
from osa.engine.schema import EVENT_TIME


@dataclass(frozen=True)
class Output:
    name: str
    formula: Node


def outputs_of(graph: Graph, select: tree.Select, names: Names) -> list[Output]:
    """A name given with AS stands. Of other like names, the later ones get their source's name before them."""
    taken = {EVENT_TIME}
    for each in select.columns:
        if isinstance(each, tree.Column) and each.name:
            taken.add(_checked(each.name, taken).casefold())

    def unused(name: str, alias: str | None) -> str:
        while name.casefold() in taken:
            name = f"{alias or 'input'}_{name}"
        taken.add(name.casefold())
        return name

    outputs = []
    for each in select.columns:
        if isinstance(each, tree.Star):
            place = Constant(None, span=each.span)
            outputs += [Output(unused(c.name, c.alias), reading(c, place)) for c in _starred(each, names)]
        elif each.name:
            outputs.append(Output(each.name.name, names.resolved(each.formula)))
        elif isinstance(each.formula, FieldName):
            column = names.find(each.formula)
            outputs.append(Output(unused(column.name, column.alias), reading(column, each.formula)))
        else:
            text = "".join(filter(str.isprintable, graph.quote(each.formula.span)))
            outputs.append(Output(unused(text[:MAX_NAME], None), names.resolved(each.formula)))
    return outputs


def with_outputs(formula: Node, outputs: list[Output], names: Names) -> Node:
    """Resolves a formula that may name an output where FROM has no such field, or be an output's number."""
    if isinstance(formula, Constant) and type(formula.value) is int:
        if not 1 <= formula.value <= len(outputs):
            raise Problem(f"A number here picks one of the {len(outputs)} selected fields.", span=formula.span)
        return outputs[formula.value - 1].formula

    def stand_in(node: Node) -> Node | None:
        if not isinstance(node, FieldName):
            return None
        return (node.name not in names and _output(node, outputs)) or names.resolved(node)

    return syntax.rewritten(formula, stand_in)


def sorted_by(order: tree.Order, outputs: list[Output], names: Names) -> list[Node]:
    """Here, as in SQL, an output's name that stands alone comes before a field's."""
    return [_output(each.formula, outputs) or with_outputs(each.formula, outputs, names) for each in order.sorts]


def _output(name: Node, outputs: list[Output]) -> Node | None:
    found = (each for each in outputs if isinstance(name, FieldName) and each.name.casefold() == name.name.casefold())
    return next((each.formula for each in found), None)


def _starred(star: tree.Star, names: Names) -> list[Column]:
    aliases = {column.alias.casefold(): column.alias for column in names.columns if column.alias}
    if star.alias and star.alias.casefold() not in aliases:
        problem = unknown("name in FROM", star.alias, aliases.values())
        problem.span, problem.suggestion = star.span, None
        raise problem
    listed = [column for column in names.columns if column.is_listed]
    return [c for c in listed if not star.alias or (c.alias or "").casefold() == star.alias.casefold()]


def _checked(name: FieldName, taken: set[str]) -> str:
    if name.name.casefold() == EVENT_TIME:
        raise Problem(f"{EVENT_TIME} is each result's own time and cannot be set. Choose another name.", span=name.span)
    if name.name.casefold() in taken:
        raise Problem(f"Two fields are named “{name.name}”. Rename one.", span=name.span)
    if not name.name.strip() or not name.name.isprintable() or len(name.name) > MAX_NAME:
        raise Problem(f"A name is from 1 to {MAX_NAME} visible characters.", span=name.span)
    return name.name
