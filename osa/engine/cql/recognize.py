"""Reads a MATCH_RECOGNIZE clause: its grammar, and the tree that it becomes."""

from dataclasses import dataclass
from typing import Any

from lark import Token, Transformer, v_args

from osa.engine.formulas.syntax import Constant, FieldName, Node, Span, span_of
from osa.engine.plan.automaton import MAX_STATES, AnyOrder, Either, Pattern, Repeat, Row
from osa.engine.problems import Problem

GRAMMAR = r"""
recognize: "match_recognize"i OPEN ["partition"i "by"i fields] [ORDER "by"i match_order] \
    ["measures"i match_measures] [match_rows] [match_skip] match_modes \
    "pattern"i OPEN pattern_either CLOSE match_limits ["subset"i match_subsets] ["define"i match_definitions] CLOSE
match_order: field [ASC | DESC]
match_measures: match_measure (_COMMA match_measure)* -> match_list
match_measure: any "as"i new_name
match_rows: "one"i "row"i "per"i "match"i -> match_one_row
    | ALL "rows"i "per"i "match"i [(SHOW | OMIT) "empty"i "matches"i | WITH "unmatched"i "rows"i]
match_skip: "after"i "match"i "skip"i (PAST "last"i "row"i | "to"i NEXT "row"i)
    | "after"i "match"i "skip"i "to"i [FIRST | LAST] match_variable -> match_skip_to
match_modes: (ALL "matches"i | INCLUDE "timer"i "events"i)* -> match_list
match_limits: match_limit* -> match_list
match_limit: WITHIN [INCLUSIVE] length | DURATION [MULTIPLES "of"i] length
match_subsets: match_subset (_COMMA? match_subset)* -> match_list
match_subset: match_variable EQUALS OPEN match_variable (_COMMA match_variable)* CLOSE
match_definitions: match_definition (_COMMA match_definition)* -> match_list
match_definition: match_variable "as"i any
match_variable: VARIABLE

pattern_either: pattern_row ("|" pattern_row)*
pattern_row: pattern_part*
?pattern_part: pattern_atom | pattern_atom pattern_count [QUESTION] -> pattern_repeat
pattern_atom: match_variable
    | OPEN pattern_either CLOSE -> pattern_group
    | "permute"i OPEN pattern_either (_COMMA pattern_either)* CLOSE -> pattern_any_order
    | (CARET | DOLLAR | EXCLUSION) -> pattern_unknown
pattern_count: STAR | PLUS | QUESTION
    | "{" COUNT "}" -> pattern_exactly
    | "{" [COUNT] _COMMA [COUNT] "}" -> pattern_between

VARIABLE: /[^\W\d]\w*/
COUNT: /[0-9]+/
QUESTION: "?"
DOLLAR: "$"
EXCLUSION: "{-"
""" + "".join(
    f'{word.upper()}: "{word}"i\n'
    for word in (
        "show",
        "omit",
        "with",
        "past",
        "next",
        "first",
        "last",
        "include",
        "within",
        "inclusive",
        "duration",
        "multiples",
    )
)

_COUNTS = {"*": (0, None), "+": (1, None), "?": (0, 1)}


@dataclass(frozen=True)
class Skip:
    to: str  # past, next, first or last
    variable: FieldName | None = None


@dataclass(frozen=True)
class Limit:
    kind: Token  # WITHIN or DURATION
    inclusive: bool
    length: Constant


@dataclass(frozen=True)
class Clause:
    by: tuple[FieldName, ...]
    order: FieldName | None
    measures: tuple[tuple[Node, FieldName], ...]
    all_rows: bool
    omits_empty: bool
    skip: Skip | None
    modes: dict[str, Span]  # ALL for ALL MATCHES, INCLUDE for INCLUDE TIMER EVENTS
    pattern: Pattern
    pattern_span: Span
    limits: tuple[Limit, ...]
    subsets: tuple[tuple[FieldName, ...], ...]  # a name, and then its members
    definitions: tuple[tuple[FieldName, Node], ...]


@v_args(inline=True)
class Builder(Transformer):
    """One method for each rule of the grammar."""

    @v_args(inline=False)
    def recognize(self, parts: list[Any]) -> Clause:
        _, by, _, order, measures, rows, skip, modes, opening, pattern, closing, limits, *rest = parts
        subsets, definitions, _ = rest
        all_rows, omits_empty = rows or (False, False)
        return Clause(
            by or (),
            order,
            measures or (),
            all_rows,
            omits_empty,
            skip,
            {mode.type: span_of(mode) for mode in modes},
            pattern,
            span_of(opening, closing),
            limits,
            subsets or (),
            definitions or (),
        )

    def match_list(self, *parts: object) -> tuple[object, ...]:
        return parts

    match_measure = match_definition = match_list

    def match_order(self, field: FieldName, direction: Token | None) -> FieldName:
        if direction and direction.type == "DESC":
            raise Problem("Events are matched from the earliest on. Leave out DESC.", span=span_of(direction))
        return field

    def match_one_row(self) -> None:
        return None

    def match_rows(self, _: Token, option: Token | None) -> tuple[bool, bool]:
        if option and option.type == "WITH":
            message = (
                "WITH UNMATCHED ROWS is not available. Add a last alternative that takes any event: (A B+ | OTHER)."
            )
            raise Problem(message, span=span_of(option))
        return True, option is not None and option.type == "OMIT"

    def match_skip(self, to: Token) -> Skip:
        return Skip(to.lower())

    def match_skip_to(self, end: Token | None, variable: FieldName) -> Skip:
        return Skip((end or "last").lower(), variable)

    def match_limit(self, kind: Token, option: Token | None, length: Constant) -> Limit:
        if option and option.type == "MULTIPLES":
            message = "DURATION MULTIPLES OF is not available. Use DURATION, which gives each match once."
            raise Problem(message, span=span_of(option))
        return Limit(kind, option is not None, length)

    def match_subset(self, *parts: Token | FieldName) -> tuple[FieldName, ...]:
        return tuple(part for part in parts if isinstance(part, FieldName))

    def match_variable(self, name: Token) -> FieldName:
        return FieldName(str(name), span=span_of(name))

    def pattern_either(self, *parts: Pattern) -> Pattern:
        return parts[0] if len(parts) == 1 else Either(parts)

    def pattern_row(self, *parts: Pattern) -> Pattern:
        return parts[0] if len(parts) == 1 else Row(parts)

    def pattern_atom(self, variable: FieldName) -> Pattern:
        return variable.name

    def pattern_group(self, _: Token, inner: Pattern, __: Token) -> Pattern:
        return inner

    def pattern_any_order(self, *parts: Any) -> Pattern:
        return AnyOrder(parts[1:-1])

    def pattern_unknown(self, token: Token) -> None:
        advice = "Filter the results by CLASSIFIER()." if token == "{-" else "A stream has no first or last event."
        raise Problem(f"A pattern cannot have “{token}”. {advice}", span=span_of(token))

    def pattern_repeat(self, part: Pattern, count: tuple[int, int | None], reluctant: Token | None) -> Pattern:
        return Repeat(part, *count, greedy=reluctant is None)

    def pattern_count(self, sign: Token) -> tuple[int, int | None]:
        return _COUNTS[sign]

    def pattern_exactly(self, count: Token) -> tuple[int, int | None]:
        return self.pattern_between(count, count)

    def pattern_between(self, least: Token | None, most: Token | None) -> tuple[int, int | None]:
        for count in filter(None, (least, most)):
            if len(count) > 9 or int(count) > MAX_STATES:
                raise Problem(f"A count in a pattern is at most {MAX_STATES:,}.", code="limit", span=span_of(count))
        if least and most and int(least) > int(most):
            raise Problem(f"At least {least} cannot be at most {most}.", span=span_of(least, most))
        return int(least or 0), int(most) if most else None
