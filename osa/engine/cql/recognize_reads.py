"""Works out which events of a match each part of a measure or definition reads."""

from dataclasses import dataclass, replace

from osa.engine.formulas import Formula, Scope, Tallies, Tally, syntax
from osa.engine.formulas.registry import FUNCTIONS
from osa.engine.formulas.syntax import Call, Constant, FieldName, Node
from osa.engine.plan.automaton import Automaton
from osa.engine.plan.match import CLASSIFIER, MATCH_NUMBER, Lag, Place
from osa.engine.plan.nodes import hidden
from osa.engine.problems import Problem, unknown
from osa.engine.schema import EVENT_TIME, Field, FieldType, Schema

MAX_OFFSET = 1000

_MODES = ("running", "final")
_ENDS = ("first", "last")


@dataclass(frozen=True)
class Read:
    """A formula over the event at `place` or, if it has tallies, a summary of the events of the place's variables."""

    field: Field  # the hidden one that stands for it
    place: Place
    tree: Node
    formula: Formula
    tallies: tuple[Tally, ...]
    final: bool


class Reads:
    """Rewrites formulas so that a hidden field stands for each read. An event has its own fields, and the `lags`."""

    def __init__(self, text: str, scope: Scope, automaton: Automaton) -> None:
        self.text, self.automaton = text, automaton
        self.all = frozenset(range(len(automaton.names)))
        self.variables = {name.casefold(): frozenset({index}) for index, name in enumerate(automaton.names)}
        self.found: dict[str, Read] = {}
        self.lookback = 0
        self._input = scope
        self._lags: dict[str, tuple[Field, Node, Lag]] = {}
        self._names: dict[object, str] = {}

    @property
    def lags(self) -> tuple[Lag, ...]:
        return tuple(lag for _, _, lag in self._lags.values())

    @property
    def scope(self) -> Scope:
        """It has every field that a rewritten formula can name."""
        lags, reads = (field for field, _, _ in self._lags.values()), (read.field for read in self.found.values())
        return replace(self._input, schema=Schema([*self._input.schema, CLASSIFIER, MATCH_NUMBER, *lags, *reads]))

    def named(self, variable: FieldName) -> frozenset[int]:
        if variable.name.casefold() not in self.variables:
            raise _at(variable, unknown("pattern variable", variable.name, self.automaton.names))
        return self.variables[variable.name.casefold()]

    def field(self, node: FieldName) -> Field:
        schema = self._input.schema
        if node.name.casefold() == "element_time" and node.name not in schema:
            return schema[EVENT_TIME]
        if node.name not in schema:
            raise _at(node, unknown("field", node.name, schema.names))
        return schema[node.name]

    def rewritten(self, tree: Node) -> Node:
        return syntax.rewritten(tree, self._stand_in)

    def earlier(self, tree: Node, back: int) -> Node:
        """A formula over one event, made to read the event that came `back` before it."""

        def moved(node: Node) -> Node | None:
            if not isinstance(node, FieldName):
                return None
            _, source, lag = self._lags.get(node.name, (None, node, None))
            return replace(self._lagged(source, back + (lag.back if lag else 0)), span=node.span)

        return syntax.rewritten(tree, moved) if back else tree

    def use(self, tree: Node, variables: frozenset[int]) -> None:
        """Notes how far before a match a formula can read, when it is applied to these variables' events."""
        if backs := [self._lags[each.name][2].back for each in syntax.field_names(tree) if each.name in self._lags]:
            self.lookback = max(self.lookback, max(backs) - self.automaton.earliest(variables))

    def _stand_in(self, node: Node) -> Node | None:
        if isinstance(node, Call) and node.name == "match_number" and not node.arguments:
            return FieldName(MATCH_NUMBER.name, span=node.span)
        if isinstance(node, Constant) or (isinstance(node, Call) and not _reads_events(node)):
            return None
        place, tree, final = self._resolved(node)
        name = self._names.setdefault((place, syntax.shape(tree), final), hidden(f"read {len(self._names)}"))
        if name not in self.found:
            scope = self.scope
            tallies = Tallies(scope.schema)
            formula = replace(scope, tallies=tallies).compile(self.text, tree)
            field = Field(name, formula.type or FieldType.TEXT, formula.elements)
            self.found[name] = Read(field, place, tree, formula, tuple(tallies.found.values()), final)
        return FieldName(name, span=node.span, outer=node.outer)

    def _resolved(self, node: Node) -> tuple[Place, Node, bool]:
        """The place that it reads, what it reads there, and whether it is FINAL."""
        if isinstance(node, Call) and node.name in _MODES:
            if not (isinstance(inner := node.arguments[0], Call) and _is_summary(inner)):
                raise Problem(f"{node.name.upper()} goes before FIRST, LAST or a summary.", span=node.span)
            return *self._resolved(inner)[:2], node.name == "final"
        if isinstance(node, Call) and node.name in _ENDS:
            value, offset = _with_offset(node, 0)
            variables, (tree,) = self._of_one_event(node, (value,))
            if not isinstance(tree, FieldName):  # with no such event it is null, whatever it makes of nulls
                absent = Call("is_null", (FieldName(EVENT_TIME, span=node.span),), span=node.span)
                tree = Call("if", (Call("not", (absent,), span=node.span), tree), span=node.span)
            return Place(variables, node.name == "last", offset), tree, False
        if isinstance(node, Call) and node.name == "prev":
            value, back = _with_offset(node, 1)
            if syntax.shape(value) == ("classifier", ()):
                return Place(self.all, True, back), FieldName(CLASSIFIER.name, span=node.span), False
            if isinstance(value, Call) and value.name in (*_MODES, *_ENDS):
                place, tree, final = self._resolved(value)
                return place, self._lagged(tree, back), final
        if isinstance(node, Call) and _is_summary(node):
            variables, trees = self._of_one_event(node, node.arguments or (Constant(True, span=node.span),))
            return Place(variables), replace(node, arguments=trees), False
        variables, (tree,) = self._of_one_event(node, (node,))
        return Place(variables), tree, False

    def _of_one_event(self, whole: Node, trees: tuple[Node, ...]) -> tuple[frozenset[int], tuple[Node, ...]]:
        """The variables that these formulas name, which must agree, and the formulas without them."""
        named: set[frozenset[int]] = set()

        def plain(node: Node) -> Node | None:
            if isinstance(node, FieldName):
                variables, rest = self._qualified(node)
                named.add(variables)
                if rest.name == "*":
                    return Constant(True, span=node.span)
                return replace(node, name=self.field(rest).name)
            if not isinstance(node, Call):
                return None
            if node.name == "classifier":
                if len(node.arguments) > 1 or not all(isinstance(each, FieldName) for each in node.arguments):
                    raise Problem("Write CLASSIFIER(), or CLASSIFIER(variable).", span=node.span)
                named.update(map(self.named, syntax.field_names(node)) if node.arguments else [self.all])
                return FieldName(CLASSIFIER.name, span=node.span)
            if node.name == "prev":
                value, back = _with_offset(node, 1)
                return self._lagged(syntax.rewritten(value, plain), back)
            if node.name == "next":
                message = "NEXT is not available: that event may not have come yet. Use PREV on the variable after it."
                raise Problem(message, span=node.span)
            if _reads_events(node) or node.name == "match_number":
                raise Problem(
                    f"{node.name.upper()} cannot be used here, inside a formula over one event.", span=node.span
                )
            return None

        rewritten = tuple(syntax.rewritten(tree, plain) for tree in trees)
        if len(named) > 1:
            message = "The fields in here must all be of one pattern variable. Read each variable in a call of its own."
            raise Problem(message, span=whole.span)
        return named.pop() if named else self.all, rewritten

    def _qualified(self, node: FieldName) -> tuple[frozenset[int], FieldName]:
        variable, dot, name = node.name.partition(".")
        rest = FieldName(name, span=(min(node.span[0] + len(variable) + 1, node.span[1] - 1), node.span[1]))
        schema, is_variable = self._input.schema, variable.casefold() in self.variables
        if not dot or (node.name in schema and not (is_variable and name in schema)):
            return self.all, node
        if not is_variable and name not in schema and name != "*":
            return self.all, node
        return self.named(FieldName(variable, span=(node.span[0], node.span[0] + len(variable)))), rest

    def _lagged(self, tree: Node, back: int) -> Node:
        if not back:
            return tree
        if any(each.name not in self._input.schema for each in syntax.field_names(tree)):
            raise Problem("PREV cannot have another PREV, or CLASSIFIER, in a formula inside it.", span=tree.span)
        name = self._names.setdefault((syntax.shape(tree), back), hidden(f"lag {len(self._names)}"))
        if name not in self._lags:
            formula = self._input.compile(self.text, tree)
            self._lags[name] = (
                Field(name, formula.type or FieldType.TEXT, formula.elements),
                tree,
                Lag(name, formula, back),
            )
        return FieldName(name, span=tree.span)


def _is_summary(call: Call) -> bool:
    return call.name in FUNCTIONS and FUNCTIONS[call.name].is_summary


def _reads_events(call: Call) -> bool:
    return call.name in (*_MODES, "prev", "next", "classifier") or _is_summary(call)


def _with_offset(call: Call, default: int) -> tuple[Node, int]:
    match call.arguments:
        case (value,):
            return value, default
        case (value, Constant(value=int(offset))) if 0 <= offset <= MAX_OFFSET:
            return value, int(offset)
    name = call.name.upper()
    raise Problem(f"Write {name}(value), or {name}(value, n) with n from 0 to {MAX_OFFSET:,}.", span=call.span)


def _at(node: Node, problem: Problem) -> Problem:
    problem.span = node.span
    return problem
