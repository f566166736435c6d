"""Splits each DEFINE into what Polars computes of one event, and a program for the rest."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from datetime import timedelta

from osa.engine.cql import recognize_code as codes
from osa.engine.cql.recognize_code import Code
from osa.engine.cql.recognize_reads import Read, Reads
from osa.engine.formulas import Formula, syntax
from osa.engine.formulas.library import find_function
from osa.engine.formulas.syntax import Call, Constant, FieldName, Node
from osa.engine.plan.match import CLASSIFIER, MATCH_NUMBER, Cell, Place, Variable
from osa.engine.problems import Problem
from osa.engine.schema import EVENT_TIME, FieldType

_TIMES = (FieldType.TIMESTAMP, FieldType.DURATION)
_ZERO = Cell(FieldType.INTEGER, 0)  # its bits are also those of the number


@dataclass(frozen=True)
class _Memory:
    """Cells that follow a formula over the events that these variables take."""

    variables: frozenset[int]
    tree: Node
    type: FieldType
    cells: range
    update: codes.Update


class Definitions:
    def __init__(self, reads: Reads) -> None:
        self._reads = reads
        self._operands: dict[Hashable, tuple[int, Formula]] = {}
        self._memories: dict[Hashable, _Memory] = {}
        self._codes = [Code() for _ in reads.all]
        self._tests: dict[int, Formula] = {}
        self._variable = 0
        self.cells: list[Cell] = []

    @property
    def operands(self) -> tuple[Formula, ...]:
        return tuple(formula for _, formula in self._operands.values())

    def define(self, variable: int, condition: Node) -> None:
        self._variable, reads = variable, self._reads
        tree = reads.rewritten(condition)
        reads.scope.condition(reads.text, tree)
        tree = syntax.rewritten(tree, self._at_hand)
        reads.use(tree, frozenset({variable}))
        for read in self._reads_in(tree):
            reads.use(read.tree, read.place.variables)
        parts = syntax.tests_in(tree)
        if alone := [part for part in parts if not self._reads_in(part)]:
            self._tests[variable] = reads.scope.condition(reads.text, syntax.all_of(alone))
        for part in filter(self._reads_in, parts):
            self._code("HOLDS", self._value(part, FieldType.BOOLEAN))

    def variables(self) -> tuple[Variable, ...]:
        """Call it once all are defined: a variable keeps up the cells that the others read too."""
        for memory in self._memories.values():
            for self._variable in memory.variables:
                for cell, value in zip(memory.cells, self._recalled(memory), strict=True):
                    self._code("STORE", value, cell)
        return tuple(Variable(self._tests.get(index), code.instructions) for index, code in enumerate(self._codes))

    @property
    def _code(self) -> Code:
        return self._codes[self._variable]

    def _at_hand(self, node: Node) -> Node | None:
        """Reads an event that always lies the same distance before the one being tried as a lag of that one."""
        if not isinstance(node, FieldName):
            return None
        if node.name == MATCH_NUMBER.name:
            raise Problem("A match has no number until it is found. Use MATCH_NUMBER in MEASURES.", span=node.span)
        read = self._reads.found[node.name]
        if read.final:
            raise Problem("DEFINE sees a match only as far as the event being tried. Leave out FINAL.", span=node.span)
        if read.tallies or not read.place.last:
            return None
        back = self._reads.automaton.distance(self._variable, read.place.variables, read.place.offset)
        if back is None or (back and CLASSIFIER.name in read.formula.fields):
            return None
        return replace(self._classified(self._reads.earlier(read.tree, back)), span=node.span)

    def _classified(self, tree: Node) -> Node:
        name = self._reads.automaton.names[self._variable]

        def named(node: Node) -> Node | None:
            is_classifier = isinstance(node, FieldName) and node.name == CLASSIFIER.name
            return Constant(name, span=node.span) if is_classifier else None

        return syntax.rewritten(tree, named)

    def _reads_in(self, tree: Node) -> list[Read]:
        return [self._reads.found[each.name] for each in syntax.field_names(tree) if each.name in self._reads.found]

    def _formula(self, tree: Node) -> Formula:
        return self._reads.scope.compile(self._reads.text, tree)

    def _value(self, tree: Node, wanted: FieldType) -> int:
        """Writes the instructions that compute a formula, as a value of the type that its place needs."""
        tree = _as_time(tree, wanted)
        type_ = self._formula(tree).type
        if type_ is None:
            return self._code("NULL")
        reads = self._reads_in(tree)
        places = {None if read.tallies else read.place for read in reads}
        if not reads:
            operand = self._operands.setdefault(syntax.shape(tree), (len(self._operands), self._formula(tree)))
            value = self._code("OPERAND", operand[0])
        elif places == {reads[0].place} and len(reads) == len(list(syntax.field_names(tree))):
            value = self._at_place(reads[0].place, tree, type_)
        else:
            value = self._operation(tree, type_) if isinstance(tree, Call) else self._summary(reads[0])
        return self._code("TO_NUMBER", value) if wanted is FieldType.NUMBER and type_ is not wanted else value

    def _operation(self, call: Call, result: FieldType) -> int:
        name, arguments = find_function(call.name).name, call.arguments
        types = [self._formula(argument).type for argument in arguments]
        if name in codes.LOGICAL:
            return self._code.logical(name, [self._value(each, FieldType.BOOLEAN) for each in arguments])
        if name in ("if", "ifs"):
            wanted = [FieldType.BOOLEAN, result] * (len(arguments) // 2) + [result]
            return self._code.choice(list(map(self._value, arguments, wanted)))
        if name in codes.ALIKE:
            shared = next((each for each in (*_TIMES, FieldType.NUMBER, *types) if each and each in types), result)
            return self._code.alike(name, shared, [self._value(each, shared) for each in arguments])
        if name in codes.NUMERICAL:
            shifts = name in ("+", "-") and result in _TIMES
            wanted = [_operand_type(*pair, shifts) for pair in zip(arguments, types, strict=True)]
            if not shifts or all(each in _TIMES for each in wanted):
                return self._code.numerical(name, result, wanted, list(map(self._value, arguments, wanted)))
        raise Problem(
            f"In DEFINE, “{call.name}” cannot combine several events like this. Apply it to each event by itself, "
            "compare with PREV, or move the test to WHERE, on a measure.",
            span=call.span,
        )

    def _at_place(self, place: Place, tree: Node, type_: FieldType) -> int:
        found = self._reads.found
        tree = syntax.rewritten(tree, lambda node: found[node.name].tree if isinstance(node, FieldName) else None)
        cell = Cell(type_, self._formula(tree).evaluate(self._reads.scope.schema.empty().clear(1)).to_physical().item())
        if place.last:
            return self._remembered(place, place, tree, type_, [cell] * (place.offset + 1), codes.shifted)[-1]
        return self._remembered(place, place, tree, type_, [_ZERO, cell], codes.nth(place.offset))[-1]

    def _summary(self, read: Read) -> int:
        assert isinstance(read.tree, Call)
        code, name, result = self._code, find_function(read.tree.name).name, read.field.type
        tree = read.tree.arguments[0]
        type_ = self._formula(tree).type or result

        def cells(update: codes.Update, count: int, of: FieldType) -> list[int]:
            return self._remembered(update, read.place, tree, of, [_ZERO] * count, update)

        if name == "count":
            return cells(codes.counting, 1, type_)[0]
        if name in ("min", "max"):
            update = codes.best("least" if name == "min" else "greatest", type_)
            return self._remembered(name, read.place, tree, type_, [Cell(type_)], update)[0]
        if name == "sum" and result is not FieldType.NUMBER:
            count, *halves = cells(codes.adding_integers, 3, result)
            return code.choice([count, code("JOIN_HALVES", *halves)])
        if name in ("sum", "avg"):
            count, *parts = cells(codes.adding_numbers, 3, FieldType.NUMBER)
            total = code("ADD_NUMBERS", *parts)
            if name == "sum":
                return code.choice([count, total])
            return code.numerical("/", result, [FieldType.NUMBER, FieldType.INTEGER], [total, count])
        if name in ("variance", "stddev"):
            count, *_, squares = cells(codes.spreading, 4, FieldType.NUMBER)
            free = code.choice([count, code("SUBTRACT", count, code("CONSTANT", 1))])
            variance = code.numerical("/", result, [FieldType.NUMBER, FieldType.INTEGER], [squares, free])
            return variance if name == "variance" else code("ROOT", variance)
        raise Problem(
            f"DEFINE cannot use {name}, only count, sum, avg, min, max, stddev and variance. "
            "Make it a measure, and test that in WHERE.",
            span=read.tree.span,
        )

    def _remembered(
        self, kind: Hashable, place: Place, tree: Node, type_: FieldType, cells: list[Cell], update: codes.Update
    ) -> list[int]:
        key = (kind, place.variables, syntax.shape(tree))
        if key not in self._memories:
            own = range(len(self.cells), len(self.cells) + len(cells))
            self._memories[key] = _Memory(place.variables, tree, type_, own, update)
            self.cells += cells
        return self._recalled(self._memories[key])

    def _recalled(self, memory: _Memory) -> list[int]:
        """Its cells, once the event being tried has been taken."""
        cells = [self._code("READ", cell) for cell in memory.cells]
        if self._variable not in memory.variables:
            return cells
        return memory.update(self._code, self._value(self._classified(memory.tree), memory.type), cells)


def _operand_type(tree: Node, type_: FieldType | None, shifts: bool) -> FieldType:
    """In arithmetic, written text is a time or a duration, and a number that is added to either is seconds."""
    if isinstance(tree, Constant) and isinstance(tree.value, str):
        return FieldType.DURATION if tree.value.rstrip()[-1:].islower() else FieldType.TIMESTAMP
    return FieldType.DURATION if shifts and isinstance(tree, Constant) else type_ or FieldType.INTEGER


def _as_time(tree: Node, wanted: FieldType) -> Node:
    if not isinstance(tree, Constant) or wanted not in _TIMES or isinstance(tree.value, timedelta | None):
        return tree
    if not isinstance(tree.value, str):
        return replace(tree, value=syntax.seconds(tree))
    like = FieldName(EVENT_TIME, span=tree.span) if wanted is FieldType.TIMESTAMP else replace(tree, value=timedelta())
    return Call("coalesce", (tree, like), span=tree.span)
