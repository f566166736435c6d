"""Builds a query's tree as its text is read: one method for each rule of the grammar."""

import re
from datetime import timedelta

from lark import Token, v_args

from osa.engine.cql import tree
from osa.engine.cql.lengths import day_to_second
from osa.engine.cql.recognize import Builder as RecognizeBuilder
from osa.engine.formulas import syntax
from osa.engine.formulas.syntax import Constant, FieldName, Node, call_of, span_of
from osa.engine.problems import Problem

_Limits = tuple[Constant | None, Constant | None, FieldName | None]
_Sources = tree.Source | tree.Join


@v_args(inline=True)
class Builder(syntax.Builder, RecognizeBuilder):
    def script(self, views: tuple[tree.View, ...], query: tree.Query) -> tree.Script:
        return tree.Script(views, query)

    def views(self, *parts: object) -> tuple[object, ...]:
        return parts

    sorts = columns = fields = views

    def view(
        self, name: Token, _: Token | None, columns: tuple[FieldName, ...] | None, __: Token | None, query: tree.Query
    ) -> tree.View:
        return tree.View(self.name(name), columns or (), query)

    def query(self, query: tree.Query, order: tree.Order | None) -> tree.Query:
        return tree.Ordered(query, order) if order else query

    def streamed(self, kind: Token, _: Token, query: tree.Query, __: Token) -> tree.Query:
        return tree.Streamed(kind.lower(), query)

    def combination(self, left: tree.Query, kind: Token, copies: Token | None, right: tree.Query) -> tree.Query:
        return tree.Combination(kind.lower(), copies is not None, left, right, span_of(kind))

    def enclosed(self, _: Token, query: tree.Query, __: Token) -> tree.Query:
        return query

    def order(self, first: Token, sorts: tuple[tree.Sort, ...], rows: Constant | None) -> tree.Order:
        return tree.Order(sorts, rows, span_of(first, sorts[-1].formula))

    def sort(self, formula: Node, direction: Token | None, nulls: Token | None) -> tree.Sort:
        return tree.Sort(formula, str(direction).lower() == "desc", str(nulls).lower() == "first")

    def select(
        self,
        first: Token,
        distinct: Token | None,
        columns: tuple[tree.Column | tree.Star, ...],
        sources: _Sources,
        where: Node | None,
        groups: list[Node] | None,
        having: Node | None,
    ) -> tree.Select:
        return tree.Select(distinct is not None, columns, sources, where, tuple(groups or ()), having, span_of(first))

    def column(self, formula: Node, name: FieldName | None) -> tree.Column:
        return tree.Column(formula, name)

    def star(self, token: Token) -> tree.Star:
        return tree.Star(_unbracketed(token[:-2]) or None, span_of(token))

    def cross(self, left: _Sources, right: _Sources) -> tree.Join:
        return tree.Join("inner", left, right, None)

    def join(self, left: _Sources, kind: Token | None, right: tree.Source, on: Node) -> tree.Join:
        return tree.Join((kind or "inner").lower(), left, right, on)

    def source(
        self, origin: FieldName | tree.Query, recognize: object, window: tree.Window | None, alias: FieldName | None
    ) -> tree.Source:
        return tree.Source(origin, recognize, window, alias)

    def plain_window(self, *parts: Token) -> tree.Window:
        span = span_of(parts[0], parts[-1])
        return tree.Window(span, range=Constant(timedelta(microseconds=1), span=span) if len(parts) > 2 else None)

    def window(
        self, first: Token, by: tuple[FieldName, ...] | None, limits: _Limits, slide: Constant | None, last: Token
    ) -> tree.Window:
        rows, length, on = limits
        return tree.Window(span_of(first, last), by or (), rows, length, slide, on)

    def row_limit(self, rows: Constant, length: Constant | None) -> _Limits:
        return rows, length, None

    def range_limit(self, length: Constant, on: FieldName | None) -> _Limits:
        return None, length, on

    def measured(self, count: Token, unit: Token) -> Node:
        span = span_of(count, unit)
        return Constant(syntax.length_of(count + unit, span), span=span)

    def interval(self, first: Token, text: Token, period: Token | None = None) -> Node:
        span = span_of(first, period or text)
        if period and re.search(r"\sto\s", period, re.IGNORECASE):
            return Constant(day_to_second(text[1:-1], span_of(text)), span=span)
        return Constant(syntax.length_of(text[1:-1] + (period or ""), span_of(text)), span=span)

    def name(self, token: Token) -> FieldName:
        return FieldName(_unbracketed(token), span=span_of(token))

    def quoted_name(self, token: Token) -> FieldName:
        return FieldName(token[1:-1].replace(token[0] * 2, token[0]), span=span_of(token))

    def among_rows(
        self, value: Node, negated: Token | None, _: Token, __: Token, query: tree.Query, end: Token
    ) -> Node:
        like = call_of("in", [value], span := span_of(value, end))
        test = tree.Subquery("in (select)", like.arguments, like.depth, like.size, query=query, span=span)
        return call_of("not", [test], span) if negated else test

    def exists(self, first: Token, _: Token, query: tree.Query, end: Token) -> Node:
        return tree.Subquery("exists (select)", (), query=query, span=span_of(first, end))

    def call_on_rows(self, name: Token, opening: Token, star: Token, end: Token) -> Node:
        self.call_on_all(name, opening, star, end)  # refuses any function but count
        return call_of("count", [self.name(star)], span_of(name, end))

    def call_on_distinct(self, name: Token, _: Token, distinct: Token, value: Node, end: Token) -> Node:
        if name.casefold() != "count":
            message = f"Only count takes DISTINCT. Use {name} on a subquery that has SELECT DISTINCT."
            raise Problem(message, span=span_of(distinct))
        return call_of("count_distinct", [value], span_of(name, end))

    def call_in_mode(self, mode: Token, name: Token, opening: Token, inside: Token | list[Node], end: Token) -> Node:
        if not isinstance(inside, Token):
            call = self.call(name, opening, inside, end)
        else:
            call = (self.call_on_all if inside == "*" else self.call_on_rows)(name, opening, inside, end)
        return call_of(str(mode), [call], span_of(mode, end))


def _unbracketed(name: str) -> str:
    return re.sub(r"\[((?:[^\]]|\]\])+)\]", lambda found: found[1].replace("]]", "]"), name)
