"""Checks a formula's types against a schema, and turns it into Polars expressions."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from functools import cached_property
from zoneinfo import ZoneInfo

import polars as pl

from osa.engine.formulas import syntax, values
from osa.engine.formulas.registry import FUNCTIONS, Form, Function, Kind
from osa.engine.formulas.syntax import Call, Constant, FieldName, Node
from osa.engine.problems import Problem, unknown
from osa.engine.schema import FieldType, Schema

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
_FOR_ONE_EVENT = {"min": " For the lower of two values, use least.", "max": " For the higher of two, use greatest."}


@dataclass(frozen=True)
class Formula:
    """A checked formula. Its type is None if it is only ever null."""

    steps: tuple[pl.Expr, ...]  # parts computed first, so that none is computed more than a few times
    result: pl.Expr
    type: FieldType | None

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
        key = (kind, fraction, *(part.meta.serialize() for part in parts))
        tally = self.found.setdefault(key, Tally(f"{_TALLY}{len(self.found)}", kind, tuple(arguments), fraction))
        return pl.col(_FIELD + tally.name)


@dataclass(frozen=True)
class _Value:
    expr: pl.Expr
    type: FieldType | None
    node: Node
    depth: int = 0

    @property
    def constant(self) -> object:
        return self.node.value if isinstance(self.node, Constant) else None


@dataclass(frozen=True)
class Scope:
    """What a formula can read. Summaries are allowed where `tallies` is given."""

    schema: Schema
    zone: str
    tallies: Tallies | None = None

    def compile(self, text: str) -> Formula:
        compiler = _Compiler(text, self)
        value = compiler.visit(syntax.parse(text))
        return Formula(tuple(compiler.steps), value.expr, value.type)

    def condition(self, text: str) -> Formula:
        formula = self.compile(text)
        if formula.type not in (FieldType.BOOLEAN, None):
            message = f"A condition is true or false, but “{_short(text)}” is {TYPE_WORDS[formula.type]}."
            raise Problem(f"{message} Compare it with something.", code="type", span=(0, len(text)))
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
        try:
            return self._field(node) if isinstance(node, FieldName) else self._call(node)
        except Problem as problem:
            problem.span = problem.span or node.span
            raise

    def _field(self, node: FieldName) -> _Value:
        schema, tallies = self.scope.schema, self.scope.tallies
        if node.name in schema:
            return _Value(pl.col(_FIELD + schema[node.name].name), schema[node.name].type, node)
        if tallies and node.name in tallies.events:
            last = f"last({syntax.quoted(node.name)})"
            message = f"A window has many values of “{node.name}”. Summarize them, as in {last}, or group by it."
            raise Problem(message, code="type", suggestion=last)
        problem = unknown("field", node.name, (tallies.events if tallies else schema).names)
        problem.suggestion = problem.suggestion and syntax.quoted(problem.suggestion)
        raise problem

    def _call(self, node: Call) -> _Value:
        if node.name not in FUNCTIONS:
            problem = unknown("function", node.name, sorted(n for n, f in FUNCTIONS.items() if not f.is_operator))
            problem.span = (node.span[0], node.span[0] + len(node.name))
            raise problem
        function = FUNCTIONS[node.name]
        inner = self._within_summary(function) if function.is_summary else self
        arguments = [inner.visit(argument) for argument in node.arguments]
        form, kinds = self._choose(function, arguments)
        same = _same_type(kinds, arguments) or FieldType.TEXT
        arguments = [inner._shallow(argument) for argument in arguments]
        given = [
            self._convert(value, same if kind == "same" else kind) for value, kind in zip(arguments, kinds, strict=True)
        ]

        def tally(kind: str, *of: pl.Expr, fraction: float = 0.0) -> pl.Expr:
            assert self.scope.tallies
            types = [same if each == "same" else FieldType(each) for each in kinds[: len(of)]]
            formulas = [Formula(tuple(inner.steps), expr, type_) for expr, type_ in zip(of, types, strict=True)]
            return self.scope.tallies.add(kind, formulas, fraction)

        supplies = {"zone": self.scope.zone, "tally": tally}
        expr = form.build(*given, **{name: supplies[name] for name in form.supplied})
        depth = 1 + max((argument.depth for argument in arguments), default=0)
        return _Value(expr, same if form.result == "same" else FieldType(form.result), node, depth)

    def _within_summary(self, function: Function) -> "_Compiler":
        if self.scope.tallies is None:
            message = (
                f"{function.name} sums up many events. Use it in a Summarize stage, and not inside another summary."
            )
            raise Problem(message + _FOR_ONE_EVENT.get(function.name, ""), code="type")
        return _Compiler(self.text, Scope(self.scope.tallies.events, self.scope.zone))

    def _shallow(self, value: _Value) -> _Value:
        """A function may use an argument several times; nested, that would grow exponentially."""
        if value.depth < 2:
            return value
        name = f"step {len(self.steps)}"
        self.steps.append(value.expr.alias(name))
        return replace(value, expr=pl.col(name), depth=0)

    def _choose(self, function: Function, arguments: list[_Value]) -> tuple[Form, list[Kind]]:
        misfits: list[tuple[_Value, Kind | None]] = []
        for form in function.forms:
            if (kinds := form.kinds(len(arguments))) is None:
                continue
            same = _same_type(kinds, arguments)
            wanted = [same if kind == "same" else kind for kind in kinds]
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
        return Problem(
            f"{name} needs {TYPE_WORDS[wanted]} here, but {described(value)}.", code="type", span=value.node.span
        )

    def _convert(self, value: _Value, kind: Kind) -> object:
        if kind == "constant":
            return value.constant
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


def _same_type(kinds: list[Kind], arguments: list[_Value]) -> FieldType | None:
    sharing = [value for value, kind in zip(arguments, kinds, strict=True) if kind == "same"]
    sharing.sort(key=lambda value: isinstance(value.constant, str))  # written text may stand for a time
    return common_type([value.type for value in sharing])


def _fits(value: _Value, kind: Kind | None) -> bool:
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
