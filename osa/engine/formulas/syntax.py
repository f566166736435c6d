"""Reads a formula's text into a tree in which every operator is a call."""

import re
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import cache, lru_cache
from math import isfinite

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args

from osa.engine.durations import LONGEST, SECOND, Duration
from osa.engine.problems import Problem

MAX_LENGTH = 100_000
MAX_DEPTH = 150
MAX_REPEATED = 5000  # parts of the value after `case`, which each choice repeats
KEYWORDS = frozenset(
    re.findall(r"\w+", "and or not in between like is null case when then else end true false interval")
)

GRAMMAR = r"""
start: EQUALS? any
?any: all (OR all)* -> chain
?all: negation (AND negation)* -> chain
?negation: NOT negation -> prefix | test
?test: text
    | text (EQUALS | COMPARE) text -> infix
    | text [NOT] LIKE text -> like
    | text [NOT] BETWEEN text AND text -> between
    | text [NOT] IN OPEN arguments CLOSE -> member
    | text IS [NOT] NULL -> is_null
?text: sum (JOIN sum)* -> chain
?sum: product | sum (PLUS | MINUS) product -> infix
?product: signed | product (STAR | DIVIDE) signed -> infix
?signed: power | (PLUS | MINUS) signed -> prefix
?power: atom | atom CARET signed -> infix
?atom: NUMBER -> number
    | TEXT -> text
    | (TRUE | FALSE | NULL) -> keyword
    | INTERVAL TEXT -> interval
    | (NAME | BRACKETED) -> name
    | (NAME | AND | OR) OPEN [arguments] CLOSE -> call
    | NAME OPEN STAR CLOSE -> call_on_all
    | OPEN any CLOSE -> group
    | CASE [any] branches [_ELSE any] END -> case
arguments: any (_COMMA any)*
branches: (WHEN any _THEN any)+

NAME: /[^\W\d]\w*(\.\w+)*/
BRACKETED: /\[([^\]]|\]\])+\]/
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]+)?/i
TEXT: /'([^']|'')*'|"([^"]|"")*"/
EQUALS: /==?/
COMPARE: /<>|!=|<=?|>=?/
JOIN: "||" | "&"
DIVIDE: "/" | "%"
PLUS: "+"
MINUS: "-"
STAR: "*"
CARET: "^"
OPEN: "("
CLOSE: ")"
_COMMA: "," | ";"
%ignore /\s+/
""" + "".join(f'{"_" * (word in ("then", "else"))}{word.upper()}: "{word}"i\n' for word in sorted(KEYWORDS))

_SAME_OPERATOR = {"==": "=", "<>": "!=", "&": "||"}
_ACROSS = {"min": "least", "max": "greatest"}  # given several values, they are no summaries

Span = tuple[int, int]


@dataclass(frozen=True, kw_only=True)
class _Placed:
    span: Span
    outer: Span | None = None  # with the parentheses around it


@dataclass(frozen=True)
class Constant(_Placed):
    value: str | int | float | bool | timedelta | None


@dataclass(frozen=True)
class FieldName(_Placed):
    name: str


@dataclass(frozen=True)
class Call(_Placed):
    name: str
    arguments: tuple["Node", ...]
    depth: int = field(default=1, compare=False)
    size: int = field(default=1, compare=False)  # more than its text, where a `case` repeats its subject


Node = Constant | FieldName | Call


@lru_cache(maxsize=1024)
def parse(text: str) -> Node:
    if not text.strip():
        raise Problem("Write a formula.", code="incomplete")
    if len(text) > MAX_LENGTH:
        raise Problem(f"The formula is longer than the limit of {MAX_LENGTH:,} characters.", code="limit")
    try:
        return _parser().parse(text)  # type: ignore[return-value]
    except UnexpectedCharacters as error:
        at = error.pos_in_stream or 0
        raise Problem(stray(error.char), code="syntax", span=(at, at + 1)) from None
    except UnexpectedToken as error:
        if error.token.type != "$END":
            message = f"“{error.token}” does not fit here. Is an operator, a comma or a value missing before it?"
            if error.token.type == "NAME":
                message += " A field whose name has spaces goes in [brackets]."
            raise Problem(message, code="syntax", span=span_of(error.token)) from None
        expected = error.accepts or error.expected
        missing = "a closing “)”" if "CLOSE" in expected else "“end”" if "END" in expected else "a value"
        raise Problem(
            f"The formula stops short: {missing} is missing.", code="syntax", span=span_of(error.token)
        ) from None


def walk(node: Node) -> Iterator[Node]:
    yield node
    if isinstance(node, Call):
        for argument in node.arguments:
            yield from walk(argument)


def field_names(node: Node) -> Iterator[FieldName]:
    return (each for each in walk(node) if isinstance(each, FieldName))


def rewritten(node: Node, stand_in: Callable[[Node], Node | None]) -> Node:
    """The tree with each outermost part that has a stand-in replaced by it."""
    if (other := stand_in(node)) is not None:
        return other
    if isinstance(node, Call):
        return replace(node, arguments=tuple(rewritten(argument, stand_in) for argument in node.arguments))
    return node


def shape(node: Node) -> Hashable:
    """What two trees have in common if they say the same, wherever they are written."""
    if isinstance(node, Call):
        return node.name, tuple(map(shape, node.arguments))
    return node.name.casefold() if isinstance(node, FieldName) else (repr(node.value),)


def quoted(name: str) -> str:
    """A field's name as a formula writes it."""
    bare = re.fullmatch(r"[^\W\d]\w*", name) and name.casefold() not in KEYWORDS
    return name if bare else f"[{name.replace(']', ']]')}]"


def renamed(text: str, old: str, new: str) -> str:
    """The formula, reading the field `new` where it read `old`. One that cannot be parsed stays as it is."""
    try:
        spans = {found.span for found in field_names(parse(text)) if found.name.casefold() == old.casefold()}
    except Problem:
        return text
    for start, end in sorted(spans, reverse=True):
        spaced = f" {quoted(new)}" if text[start - 1 : start].isalnum() else quoted(new)
        text = text[:start] + spaced + " " * text[end : end + 1].isalnum() + text[end:]
    return text


def stray(character: str) -> str:
    if character in "'\"[":
        return f"The {character} here is never closed."
    if character in "“”‘’":
        return f"Put text in straight quotes, 'like this', and not in {character}."
    return f"A formula cannot have “{character}” here. Text goes in quotes, and an unusual field name in [brackets]."


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, parser="lalr", lexer="basic", transformer=Builder())


def span_of(first: Token | Node, last: Token | Node | None = None) -> Span:
    def ends(part: Token | Node) -> Span:
        return (part.start_pos or 0, part.end_pos or 0) if isinstance(part, Token) else part.outer or part.span

    return ends(first)[0], ends(first if last is None else last)[1]


def call_of(name: str, arguments: list[Node], span: Span, negated: Token | None = None) -> Call:
    depth = 1 + max((argument.depth for argument in arguments if isinstance(argument, Call)), default=0)
    if depth > MAX_DEPTH:
        message = f"The formula nests more than {MAX_DEPTH} deep. Split it into several fields."
        raise Problem(message, code="limit", span=span)
    size = 1 + sum(argument.size if isinstance(argument, Call) else 1 for argument in arguments)
    if size > MAX_LENGTH:
        message = f"The formula has more than {MAX_LENGTH:,} parts. Split it into several fields."
        raise Problem(message, code="limit", span=span)
    call = Call(_SAME_OPERATOR.get(name, name.casefold()), tuple(arguments), depth, size, span=span)
    return call_of("not", [call], span) if negated else call


@v_args(inline=True)
class Builder(Transformer):
    """One method for each rule of the grammar."""

    def start(self, *parts: Node) -> Node:
        return parts[-1]

    def chain(self, *parts: Node) -> Node:
        return parts[0] if len(parts) == 1 else call_of(str(parts[1]), list(parts[::2]), span_of(parts[0], parts[-1]))

    def prefix(self, operator: Token, operand: Node) -> Node:
        span = span_of(operator, operand)
        if operator == "-" and isinstance(operand, Constant) and type(operand.value) in (int, float):
            return Constant(-operand.value, span=span)  # type: ignore[operator]
        return call_of(str(operator), [operand], span)

    def infix(self, left: Node, operator: Token, right: Node) -> Node:
        return call_of(str(operator), [left, right], span_of(left, right))

    def like(self, value: Node, negated: Token | None, _: Token, pattern: Node) -> Node:
        return call_of("like", [value, pattern], span_of(value, pattern), negated)

    def between(self, value: Node, negated: Token | None, _: Token, low: Node, __: Token, high: Node) -> Node:
        return call_of("between", [value, low, high], span_of(value, high), negated)

    def member(self, value: Node, negated: Token | None, _: Token, __: Token, among: list[Node], end: Token) -> Node:
        return call_of("in", [value, *among], span_of(value, end), negated)

    def is_null(self, value: Node, _: Token, negated: Token | None, end: Token) -> Node:
        return call_of("is_null", [value], span_of(value, end), negated)

    def number(self, token: Token) -> Node:
        if not isfinite(float(token)):
            raise Problem(f"The number {token[:30]} is too large.", span=span_of(token))
        whole = token.isdigit() and len(token) < 30 and int(token) < 2**63
        return Constant(int(token) if whole else float(token), span=span_of(token))

    def text(self, token: Token) -> Node:
        return Constant(token[1:-1].replace(token[0] * 2, token[0]), span=span_of(token))

    def keyword(self, token: Token) -> Node:
        return Constant({"TRUE": True, "FALSE": False, "NULL": None}[token.type], span=span_of(token))

    def interval(self, first: Token, text: Token) -> Node:
        return Constant(length_of(text[1:-1], span_of(text)), span=span_of(first, text))

    def name(self, token: Token) -> Node:
        return FieldName(str(token) if token.type == "NAME" else token[1:-1].replace("]]", "]"), span=span_of(token))

    def call(self, name: Token, _: Token, arguments: list[Node] | None, end: Token) -> Node:
        across = _ACROSS.get(name.casefold()) if len(arguments or ()) > 1 else None
        return call_of(across or str(name), arguments or [], span_of(name, end))

    def call_on_all(self, name: Token, _: Token, star: Token, end: Token) -> Node:
        if name.casefold() != "count":
            raise Problem(f"Only count takes “*”. Give {name} a field.", span=span_of(star))
        return call_of("count", [], span_of(name, end))

    def group(self, first: Token, inner: Node, last: Token) -> Node:
        return replace(inner, outer=span_of(first, last))

    def arguments(self, *parts: Node) -> list[Node]:
        return list(parts)

    def branches(self, *parts: Node) -> list[Node]:
        return [part for part in parts if not isinstance(part, Token)]

    def case(self, first: Token, subject: Node | None, branches: list[Node], other: Node | None, last: Token) -> Node:
        if subject is not None:
            if isinstance(subject, Call) and _size(subject) * len(branches) > 2 * MAX_REPEATED:
                message = "The value after “case” is too complex for so many choices. Calculate it as a field first."
                raise Problem(message, code="limit", span=subject.span)
            branches[::2] = [call_of("=", [subject, value], span_of(value)) for value in branches[::2]]
        otherwise = [] if other is None else [Constant(True, span=other.span), other]
        return call_of("ifs", [*branches, *otherwise], span_of(first, last))


def _size(node: Node) -> int:
    return 1 + sum(map(_size, node.arguments)) if isinstance(node, Call) else 1


def length_of(text: str, span: Span) -> timedelta:
    """The duration that a formula writes as this text."""
    try:
        length = Duration.parse(text)
    except ValueError as error:
        raise Problem(f"{error}.", span=span) from None
    if length.unit == "mo":
        raise Problem("Months differ in length. Use days, or add_months(time, months).", span=span)
    return timedelta(microseconds=length.micros)


def seconds(number: Constant) -> timedelta:
    """The duration that a bare number stands for."""
    assert isinstance(number.value, int | float)
    if abs(number.value) * SECOND > LONGEST:
        raise Problem(f"{number.value} seconds is longer than the limit of 100 years.", span=number.span)
    return timedelta(seconds=number.value)


def tests_in(condition: Node | None) -> list[Node]:
    """The parts of a condition, all of which must hold."""
    if isinstance(condition, Call) and condition.name == "and":
        return [part for argument in condition.arguments for part in tests_in(argument)]
    return [] if condition is None else [condition]


def all_of(tests: list[Node]) -> Node:
    return tests[0] if len(tests) == 1 else Call("and", tuple(tests), span=span_of(tests[0], tests[-1]))
