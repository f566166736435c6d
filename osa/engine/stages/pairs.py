"""Splits a condition over two events into the parts that the matcher has quick ways to test."""

from dataclasses import replace

from osa.engine.formulas import Scope, syntax
from osa.engine.formulas.syntax import Call, FieldName, Node
from osa.engine.plan.match import Bound, Partner
from osa.engine.schema import FieldType, Schema
from osa.engine.stages.steps import moved_aside

EARLIER = "first_"

_ORDERED = (FieldType.INTEGER, FieldType.NUMBER, FieldType.TIMESTAMP, FieldType.DURATION)


class PairCondition:
    """It reads the later event's fields by their names, and the earlier event's with a prefix."""

    def __init__(self, text: str, scope: Scope) -> None:
        self._text, self._own = text, scope
        own = scope.schema
        self._earlier = {EARLIER + field.name: field.name for field in own}
        self._later = dict(zip(moved_aside(own, self._earlier), own.names, strict=True))
        self._sources = self._later | self._earlier
        self._both = replace(scope, schema=Schema(own[source].named(name) for name, source in self._sources.items()))
        self._both.condition(text)
        self._parts = syntax.tests_in(syntax.parse(text))
        self._paired = [part for part in self._parts if True in self._sides(part)]

    @property
    def alone(self) -> Node | None:
        """What it asks of the later event alone."""
        parts = [self._plain(part) for part in self._parts if True not in self._sides(part)]
        return syntax.all_of(parts) if parts else None

    @property
    def shared_fields(self) -> list[str]:
        """The fields that it wants to be equal in both."""
        sides = ((self._plain(later), self._plain(earlier)) for later, earlier, _ in self._comparisons("="))
        return [a.name for a, b in sides if isinstance(a, FieldName) and isinstance(b, FieldName) and a.name == b.name]

    def partner(self, variable: int) -> Partner | None:
        if not self._paired:
            return None
        condition = self._both.condition(self._text, syntax.all_of(self._paired))
        earlier, later = (
            {name: source for name, source in side.items() if name in condition.fields}
            for side in (self._earlier, self._later)
        )
        candidates = self._own.condition(self._text, self.alone) if self.alone else None
        return Partner(variable, candidates, condition, earlier, later, self._bound())

    def _bound(self) -> Bound | None:
        for later, earlier, symbol in self._comparisons("<", "<=", ">", ">="):
            value, limit = (self._both.compile(self._text, side) for side in (later, earlier))
            if value.type in _ORDERED:
                return Bound(value, limit, rising=">" in symbol, strict="=" not in symbol)
        return None

    def _comparisons(self, *symbols: str) -> list[tuple[Node, Node, str]]:
        """The parts that compare a value of the later event, put first, with one of the earlier."""
        found = []
        for part in self._paired:
            if isinstance(part, Call) and part.name in symbols:
                left, right = part.arguments
                if (self._sides(left), self._sides(right)) == ({False}, {True}):
                    found.append((left, right, part.name))
                elif (self._sides(left), self._sides(right)) == ({True}, {False}):
                    found.append((right, left, part.name.translate(str.maketrans("<>", "><"))))
        return found

    def _sides(self, tree: Node) -> set[bool]:
        """True if it reads the earlier event, and False if the later."""
        return {self._both.schema[each.name].name in self._earlier for each in syntax.field_names(tree)}

    def _plain(self, tree: Node) -> Node:
        def source(node: Node) -> Node | None:
            if not isinstance(node, FieldName):
                return None
            return replace(node, name=self._sources[self._both.schema[node.name].name])

        return syntax.rewritten(tree, source)
