"""Checks a formula's types against a schema, and turns it into Polars expressions."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from functools import cached_property
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl

from osa.engine.formulas import syntax, values
from osa.engine.formulas.library import find_function
from osa.engine.formulas.registry import SHARED, Form, Function, Kind, Typed, Written
from osa.engine.formulas.syntax import Call, Constant, FieldName, Node
from osa.engine.problems import Problem, unknown
from osa.engine.schema import Elements, FieldType, Schema, merged

_FIELD = "field "  # a formula sees each field under this prefix, so that no name can mean anything to Polars
_RESULT = "result"
_TALLY = "\x1ftally "  # no field that a user names starts with a control character

_CONSTANT_TYPES = {
    str: FieldType.TEXT,
    int: FieldType.INTEGER,
    float: FieldType.NUMBER,
    bool: FieldType.BOOLEAN,
    timedelta: FieldType.DURATION,
}
TYPE_WORDS: dict[Kind | None, str] = {
    FieldType.TEXT: "text",
    FieldType.INTEGER: "a whole number",
    FieldType.NUMBER: "a number",
    FieldType.BOOLEAN: "true or false",
    FieldType.TIMESTAMP: "a date and time",
    FieldType.DURATION: "a duration",
    FieldType.LIST: "a list",
    "whole": "a number",
    "constant": "a number that is written out",
    None: "empty",
}
_TAKE_SECONDS = frozenset(("+", "-", "=", "!=", "<", "<=", ">", ">=", "between", "in"))


@dataclass(frozen=True)
class Formula:
    """A checked formula. Its type is None if it is only ever null."""

    steps: tuple[pl.Expr, ...]  # parts computed first, so that none is computed more than a few times
    result: pl.Expr
    type: FieldType | None
    elements: Elements = ()

    @cached_property
    def fields(self) -> frozenset[str]:
        names = (name for part in (*self.steps, self.result) for name in part.meta.root_names())
        return frozenset(name.removeprefix(_FIELD) for name in names if name.startswith(_FIELD))

    def evaluate(self, events: pl.DataFrame) -> pl.Series:
        columns = [events.get_column(name).alias(_FIELD + name) for name in self.fields]
        if self._is_field:
            return columns[0]
        parts = pl.DataFrame(columns or [events.to_series().alias(_FIELD)])
        for step in (*self.steps, self.result.alias(_RESULT)):
            parts = parts.with_columns(step)
        return parts.get_column(_RESULT)

    def holds(self, events: pl.DataFrame) -> np.ndarray:
        """For a condition: whether it is true of each event."""
        return self.evaluate(events).fill_null(False).to_numpy()

    @cached_property
    def _is_field(self) -> bool:
        return not self.steps and self.result.meta.is_column()


@dataclass(frozen=True)
class Tally:
    """One summary that a window keeps. The formulas that use it read its result from the column `name`."""

    name: str
    kind: str
    arguments: tuple[Formula, ...]
    fraction: float = 0.0  # of a quantile


@dataclass
class Tallies:
    """Collects the summaries that a stage's formulas use. Their arguments read the `events` in the window."""

    events: Schema
    found: dict[object, Tally] = field(default_factory=dict)

    def add(self, kind: str, arguments: Sequence[Formula], fraction: float) -> pl.Expr:
        parts = (part for argument in arguments for part in (*argument.steps, argument.result))
        key = (kind, fraction, *(part.meta for part in parts))
        tally = self.found.setdefault(key, Tally(f"{_TALLY}{len(self.found)}", kind, tuple(arguments), fraction))
        return pl.col(_FIELD + tally.name)


@dataclass(frozen=True)
class _Value:
    expr: pl.Expr
    type: FieldType | None
    node: Node
    depth: int = 0
    elements: Elements = ()

    @property
    def constant(self) -> object:
        return self.node.value if isinstance(self.node, Constant) else None


@dataclass(frozen=True)
class Scope:
    """What a formula can read. Summaries are allowed where `tallies` is given."""

    schema: Schema
    zone: str
    tallies: Tallies | None = None
    bare_seconds: bool = False  # whether a number that is written out may stand for a duration

    def compile(self, text: str, tree: Node | None = None) -> Formula:
        """Compiles the text, or else the tree of a formula that is written somewhere in it."""
        compiler = _Compiler(text, self)
        value = compiler.visit(tree or syntax.parse(text))
        return Formula(tuple(compiler.steps), value.expr, value.type, value.elements)

    def condition(self, text: str, tree: Node | None = None) -> Formula:
        formula = self.compile(text, tree)
        if formula.type not in (FieldType.BOOLEAN, None):
            span = tree.span if tree else (0, len(text))
            message = f"A condition is true or false, but “{_short(text[slice(*span)])}” is {TYPE_WORDS[formula.type]}."
            raise Problem(f"{message} Compare it with something.", code="type", span=span)
        return replace(formula, result=formula.result.cast(pl.Boolean), type=FieldType.BOOLEAN)


def common_type(types: Sequence[FieldType | None]) -> FieldType | None:
    """The first of these types, or number where integers and numbers are mixed."""
    first = next(filter(None, types), None)
    return FieldType.NUMBER if first is FieldType.INTEGER and FieldType.NUMBER in types else first


class _Compiler:
    def __init__(self, text: str, scope: Scope) -> None:
        self.text = text
        self.scope = scope
        self.steps: list[pl.Expr] = []

    def visit(self, node: Node) -> _Value:
        if isinstance(node, Constant):
            type_ = _CONSTANT_TYPES.get(type(node.value))
            return _Value(pl.lit(node.value, type_.dtype if type_ else pl.String), type_, node)
        with _placed(node.span):
            return self._field(node) if isinstance(node, FieldName) else self._call(node)

    def _field(self, node: FieldName) -> _Value:
        schema, tallies = self.scope.schema, self.scope.tallies
        if node.name in schema:
            found = schema[node.name]
            return _Value(pl.col(_FIELD + found.name), found.type, node, elements=found.elements)
        if tallies and node.name in tallies.events:
            last = f"last({syntax.quoted(node.name)})"
            message = f"A window has many values of “{node.name}”. Summarize them, as in {last}, or group by it."
            raise Problem(message, code="type", suggestion=last)
        problem = unknown("field", node.name, (tallies.events if tallies else schema).names)
        problem.suggestion = problem.suggestion and syntax.quoted(problem.suggestion)
        raise problem

    def _call(self, node: Call) -> _Value:
        with _placed((node.span[0], node.span[0] + len(node.name))):
            function = find_function(node.name)
        inner = self._within_summary(function) if function.is_summary else self
        arguments = [inner.visit(argument) for argument in node.arguments]
        if self.scope.bare_seconds and function.name in _TAKE_SECONDS:
            arguments = self._with_seconds(function, arguments)
        form, kinds = self._choose(function, arguments)
        wanted = [kind or FieldType.TEXT for kind in _settled(kinds, arguments)]
        arguments = [inner._shallow(argument, 2 if function.is_operator else 1) for argument in arguments]
        converted = [self._convert(value, kind) for value, kind in zip(arguments, wanted, strict=True)]

        def tally(kind: str, *of: pl.Expr, fraction: float = 0.0) -> pl.Expr:
            assert self.scope.tallies
            types = [FieldType(str(each)) for each in wanted[: len(of)]]
            formulas = [Formula(tuple(inner.steps), expr, type_) for expr, type_ in zip(of, types, strict=True)]
            return self.scope.tallies.add(kind, formulas, fraction)

        given = [
            Typed(expr, kind, value.elements)
            for expr, kind, value in zip(converted, wanted, arguments, strict=True)
            if isinstance(expr, pl.Expr) and isinstance(kind, FieldType)
        ]
        supplies = {"zone": self.scope.zone, "tally": tally, "given": given}
        with values.taking_steps(self._step):
            result = form.build(*converted, **{name: supplies[name] for name in form.supplied})
        if not isinstance(result, Typed):
            alike = [value.elements for value, kind in zip(arguments, kinds, strict=True) if kind == "same"]
            same = form.result == "same"
            type_ = wanted[kinds.index("same")] if same else form.result
            result = Typed(result, FieldType(str(type_)), merged(*alike) if same else ())
        depth = 1 + max((argument.depth for argument in arguments), default=0)
        return _Value(result.expr, result.type, node, depth, result.elements)

    def _with_seconds(self, function: Function, arguments: list[_Value]) -> list[_Value]:
        types = {argument.type for argument in arguments}
        if FieldType.DURATION not in types and not (FieldType.TIMESTAMP in types and function.name in "+-"):
            return arguments
        return [
            self.visit(Constant(syntax.seconds(each.node), span=each.node.span))
            if isinstance(each.node, Constant) and _fits(each, "constant")
            else each
            for each in arguments
        ]

    def _within_summary(self, function: Function) -> "_Compiler":
        if self.scope.tallies is None:
            message = "sums up many events. Use it in a Summarize stage, and not inside another summary."
            raise Problem(f"{function.name} {message}", code="type")
        return _Compiler(self.text, replace(self.scope, schema=self.scope.tallies.events, tallies=None))

    def _shallow(self, value: _Value, most: int) -> _Value:
        """A function may use an argument several times; nested, that would grow exponentially."""
        return value if value.depth < most else replace(value, expr=self._step(value.expr), depth=0)

    def _step(self, expr: pl.Expr) -> pl.Expr:
        name = f"step {len(self.steps)}"
        self.steps.append(expr.alias(name))
        return pl.col(name)

    def _choose(self, function: Function, arguments: list[_Value]) -> tuple[Form, list[Kind]]:
        misfits: list[tuple[_Value, Kind | None]] = []
        for form in function.forms:
            if (kinds := form.kinds(len(arguments))) is None:
                continue
            wanted = _settled(kinds, arguments)
            misfit = next(((v, k) for v, k in zip(arguments, wanted, strict=True) if not _fits(v, k)), None)
            if misfit is None:
                return form, kinds
            misfits.append(misfit)
        if not misfits:
            raise Problem(f"{function.name} has the wrong number of values. Write {function.signature}.", code="type")
        raise self._mismatch(function, arguments, *misfits[0])

    def _mismatch(self, function: Function, arguments: list[_Value], value: _Value, wanted: Kind | None) -> Problem:
        def described(each: _Value) -> str:
            return f"“{_short(self.text[slice(*each.node.span)])}” is {TYPE_WORDS[each.type]}"

        if function.is_operator and len(arguments) > 1 and function.name not in ("and", "or"):
            other = arguments[1] if value is arguments[0] else arguments[0]
            pair = sorted((value, other), key=lambda each: each.node.span)
            message = f"{described(pair[0])} and {described(pair[1])}, so “{function.name}” does not work on them."
            mixed = {value.type, other.type}
            if FieldType.TEXT in mixed and mixed & {FieldType.INTEGER, FieldType.NUMBER}:
                message += " Put text in quotes, or convert it with to_number(…)."
            return Problem(message, code="type")
        name = "This choice" if function.name == "ifs" else function.name
        needed = "text that is written out in quotes" if isinstance(wanted, Written) else TYPE_WORDS[wanted]
        return Problem(f"{name} needs {needed} here, but {described(value)}.", code="type", span=value.node.span)

    def _convert(self, value: _Value, kind: Kind) -> object:
        if kind == "constant":
            return value.constant
        if isinstance(kind, Written):
            with _placed(value.node.span):
                return kind.read(str(value.constant))
        if kind == "shown":
            return values.as_text(value.expr, value.type or FieldType.TEXT, self.scope.zone)
        if kind == "whole":
            return values.integer(value.expr)
        type_ = FieldType(kind)
        if value.type is type_:
            return value.expr
        if value.type is None:
            return pl.lit(None, type_.dtype)
        if isinstance(value.constant, str) and type_ is FieldType.DURATION:
            return pl.lit(syntax.length_of(value.constant, value.node.span), type_.dtype)
        if isinstance(value.constant, str):
            return pl.lit(_moment(value.constant, self.scope.zone, value.node.span), type_.dtype)
        return value.expr.cast(type_.dtype)


@contextmanager
def _placed(span: syntax.Span) -> Iterator[None]:
    try:
        yield
    except Problem as problem:
        problem.span = problem.span or span
        raise


def _settled(kinds: list[Kind], arguments: list[_Value]) -> list[Kind | None]:
    """The kinds, with each shared one replaced by the type that its arguments have in common."""
    pairs = list(zip(arguments, kinds, strict=True))
    pairs.sort(key=lambda pair: isinstance(pair[0].constant, str))  # written text may stand for a time
    shared = {name: common_type([value.type for value, kind in pairs if kind == name]) for name in SHARED}
    return [shared.get(kind, kind) for kind in kinds]


def _fits(value: _Value, kind: Kind | None) -> bool:
    if isinstance(kind, Written):
        return isinstance(value.constant, str)
    if kind == "constant":
        return type(value.constant) in (int, float)
    if value.type in (None, kind) or kind == "shown":
        return True
    if kind in (FieldType.NUMBER, "whole"):
        return value.type in (FieldType.INTEGER, FieldType.NUMBER)
    if isinstance(value.constant, str) and kind in (FieldType.TIMESTAMP, FieldType.DURATION):
        return value.constant.rstrip()[-1:].islower() == (kind is FieldType.DURATION)  # only a duration ends in a unit
    return False


def _moment(text: str, zone: str, span: syntax.Span) -> datetime:
    try:
        written = datetime.fromisoformat(text.strip())
        return (written if written.tzinfo else written.replace(tzinfo=ZoneInfo(zone))).astimezone(UTC)
    except (ValueError, OverflowError):
        raise Problem(
            f"“{_short(text)}” is not a date and time. Write it like '2026-01-31 09:30'.", span=span
        ) from None


def _short(text: str) -> str:
    return text if len(text) <= 60 else f"{text[:59]}…"
