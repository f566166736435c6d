"""Finds the columns that a query's formulas name, and looks into those formulas."""

from collections.abc import Sequence

from osa.engine.cql.graph import Column
from osa.engine.cql.tree import Subquery
from osa.engine.formulas import syntax
from osa.engine.formulas.library import find_function
from osa.engine.formulas.syntax import Call, FieldName, Node
from osa.engine.problems import Problem, unknown


class Names:
    """The columns of a FROM, which hide those of the query around it."""

    def __init__(self, columns: Sequence[Column], outer: "Names | None" = None) -> None:
        self.columns, self._outer = columns, outer
        self._by_name: dict[str, list[Column]] = {}
        for column in columns:
            for name in _spellings(column):
                self._by_name.setdefault(name.casefold(), []).append(column)

    def __contains__(self, name: str) -> bool:
        return name.casefold() in self._by_name

    def find(self, name: FieldName) -> Column:
        found = self._by_name.get(name.name.casefold(), [])
        if not found and self._outer and name.name in self._outer:
            return self._outer.find(name)
        if not found:
            known = [*self.columns, *(self._outer.columns if self._outer else ())]
            choices = (_spellings(column)[-1 if "." in name.name else 0] for column in known)
            problem = unknown("field", name.name, dict.fromkeys(choices))
            problem.span, problem.suggestion = name.span, problem.suggestion and written(problem.suggestion)
            raise problem
        if len(found) > 1:
            options = list(dict.fromkeys(written(_spellings(column)[-1]) for column in found))
            advice = f"Write {' or '.join(options)}." if len(options) > 1 else "Give each a name with AS."
            raise Problem(f"Several things in FROM have a field “{name.name}”. {advice}", span=name.span)
        return found[0]

    def resolved(self, formula: Node) -> Node:
        """The formula, reading each column by its name in the plan."""

        def stand_in(node: Node) -> Node | None:
            return reading(self.find(node), node) if isinstance(node, FieldName) else None

        return syntax.rewritten(formula, stand_in)


def reading(column: Column, place: Node) -> FieldName:
    return FieldName(column.field.name, span=place.span)


def written(name: str) -> str:
    """A name as a query writes it."""
    return name if all(syntax.quoted(part) == part for part in name.split(".")) else syntax.quoted(name)


def fields_in(formula: Node) -> set[str]:
    return {each.name for each in syntax.field_names(formula)}


def subqueries_in(formula: Node) -> list[Subquery]:
    return [each for each in syntax.walk(formula) if isinstance(each, Subquery)]


def is_summary(node: Node) -> bool:
    try:
        return isinstance(node, Call) and find_function(node.name).is_summary
    except Problem:
        return False  # the compiler reports it


def refuse_summaries(formula: Node, clause: str) -> Node:
    if found := next(filter(is_summary, syntax.walk(formula)), None):
        message = f"A summary cannot be used in {clause}. To test one, use HAVING or a subquery in FROM."
        raise Problem(message, code="type", span=found.span)
    return formula


def _spellings(column: Column) -> list[str]:
    return [column.name, f"{column.alias}.{column.name}"] if column.alias else [column.name]
