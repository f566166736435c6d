"""Reads a formula's text into a tree in which every operator is a call."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import cache, lru_cache
from math import isfinite

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args

from osa.engine.durations import Duration
from osa.engine.problems import Problem

MAX_LENGTH = 100_000
MAX_DEPTH = 150
KEYWORDS = frozenset(
    re.findall(r"\w+", "and or not in between like is null case when then else end true false interval")
)

_GRAMMAR = r"""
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
        raise Problem(_stray(error.char), code="syntax", span=(at, at + 1)) from None
    except UnexpectedToken as error:
        if error.token.type != "$END":
            message = f"“{error.token}” does not fit here. Is an operator, a comma or a value missing before it?"
            if error.token.type == "NAME":
                message += " A field whose name has spaces goes in [brackets]."
            raise Problem(message, code="syntax", span=_span(error.token)) from None
        expected = error.accepts or error.expected
        missing = "a closing “)”" if "CLOSE" in expected else "“end”" if "END" in expected else "a value"
        raise Problem(
            f"The formula stops short: {missing} is missing.", code="syntax", span=_span(error.token)
        ) from None


def field_names(node: Node) -> Iterator[FieldName]:
    if isinstance(node, FieldName):
        yield node
    elif isinstance(node, Call):
        for argument in node.arguments:
            yield from field_names(argument)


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


def _stray(character: str) -> str:
    if character in "'\"[":
        return f"The {character} here is never closed."
    if character in "“”‘’":
        return f"Put text in straight quotes, 'like this', and not in {character}."
    return f"A formula cannot have “{character}” here. Text goes in quotes, and an unusual field name in [brackets]."


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=_Builder())


def _span(first: Token | Node, last: Token | Node | None = None) -> Span:
    def ends(part: Token | Node) -> Span:
        return (part.start_pos or 0, part.end_pos or 0) if isinstance(part, Token) else part.outer or part.span

    return ends(first)[0], ends(first if last is None else last)[1]


def _call(name: str, arguments: list[Node], span: Span, negated: Token | None = None) -> Call:
    depth = 1 + max((argument.depth for argument in arguments if isinstance(argument, Call)), default=0)
    if depth > MAX_DEPTH:
        message = f"The formula nests more than {MAX_DEPTH} deep. Split it into several fields."
        raise Problem(message, code="limit", span=span)
    call = Call(_SAME_OPERATOR.get(name, name.casefold()), tuple(arguments), depth, span=span)
    return _call("not", [call], span) if negated else call


@v_args(inline=True)
class _Builder(Transformer):
    """One method for each rule of the grammar."""

    def start(self, *parts: Node) -> Node:
        return parts[-1]

    def chain(self, *parts: Node) -> Node:
        return parts[0] if len(parts) == 1 else _call(str(parts[1]), list(parts[::2]), _span(parts[0], parts[-1]))

    def prefix(self, operator: Token, operand: Node) -> Node:
        span = _span(operator, operand)
        if operator == "-" and isinstance(operand, Constant) and type(operand.value) in (int, float):
            return Constant(-operand.value, span=span)  # type: ignore[operator]
        return _call(str(operator), [operand], span)

    def infix(self, left: Node, operator: Token, right: Node) -> Node:
        return _call(str(operator), [left, right], _span(left, right))

    def like(self, value: Node, negated: Token | None, _: Token, pattern: Node) -> Node:
        return _call("like", [value, pattern], _span(value, pattern), negated)

    def between(self, value: Node, negated: Token | None, _: Token, low: Node, __: Token, high: Node) -> Node:
        return _call("between", [value, low, high], _span(value, high), negated)

    def member(self, value: Node, negated: Token | None, _: Token, __: Token, among: list[Node], end: Token) -> Node:
        return _call("in", [value, *among], _span(value, end), negated)

    def is_null(self, value: Node, _: Token, negated: Token | None, end: Token) -> Node:
        return _call("is_null", [value], _span(value, end), negated)

    def number(self, token: Token) -> Node:
        if not isfinite(float(token)):
            raise Problem(f"The number {token[:30]} is too large.", span=_span(token))
        whole = token.isdigit() and len(token) < 30 and int(token) < 2**63
        return Constant(int(token) if whole else float(token), span=_span(token))

    def text(self, token: Token) -> Node:
        return Constant(token[1:-1].replace(token[0] * 2, token[0]), span=_span(token))

    def keyword(self, token: Token) -> Node:
        return Constant({"TRUE": True, "FALSE": False, "NULL": None}[token.type], span=_span(token))

    def interval(self, first: Token, text: Token) -> Node:
        return Constant(length_of(text[1:-1], _span(text)), span=_span(first, text))

    def name(self, token: Token) -> Node:
        return FieldName(str(token) if token.type == "NAME" else token[1:-1].replace("]]", "]"), span=_span(token))

    def call(self, name: Token, _: Token, arguments: list[Node] | None, end: Token) -> Node:
        return _call(str(name), arguments or [], _span(name, end))

    def call_on_all(self, name: Token, _: Token, star: Token, end: Token) -> Node:
        if name.casefold() != "count":
            raise Problem(f"Only count takes “*”. Give {name} a field.", span=_span(star))
        return _call("count", [], _span(name, end))

    def group(self, first: Token, inner: Node, last: Token) -> Node:
        return replace(inner, outer=_span(first, last))

    def arguments(self, *parts: Node) -> list[Node]:
        return list(parts)

    def branches(self, *parts: Node) -> list[Node]:
        return [part for part in parts if not isinstance(part, Token)]

    def case(self, first: Token, subject: Node | None, branches: list[Node], other: Node | None, last: Token) -> Node:
        if subject is not None:
            branches[::2] = [_call("=", [subject, value], _span(value)) for value in branches[::2]]
        otherwise = [] if other is None else [Constant(True, span=other.span), other]
        return _call("ifs", [*branches, *otherwise], _span(first, last))


def length_of(text: str, span: Span) -> timedelta:
    """The duration that a formula writes as this text."""
    try:
        length = Duration.parse(text)
    except ValueError as error:
        raise Problem(f"{error}.", span=span) from None
    if length.unit == "mo":
        raise Problem("Months differ in length. Use days, or add_months(time, months).", span=span)
    return timedelta(microseconds=length.micros)
