"""Reads a query's text into a tree. The grammar is that of formulas, with SQL's clauses around it."""

import re
from functools import cache, lru_cache

from lark import Lark, Token, UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from osa.engine.cql import recognize
from osa.engine.cql.builder import Builder
from osa.engine.cql.tree import Script
from osa.engine.formulas import syntax
from osa.engine.problems import Problem, nearest

MAX_NESTING = 60

# A word is a keyword only where the grammar can take one, so that a field may be called `order` or `range`.
_GRAMMAR = r"""
script: views query ";"?
views: view*
view: "create"i "view"i (NAME | BRACKETED) [OPEN fields CLOSE] "as"i query ";"

query: combined [order]
?combined: common | combined (UNION | EXCEPT) [ALL] common -> combination
?common: operand | common INTERSECT [ALL] operand -> combination
?operand: select | enclosed
enclosed: OPEN query CLOSE | STREAMED OPEN query CLOSE -> streamed
order: ORDER "by"i sorts [("rows"i | "limit"i) amount]
sorts: sort (_COMMA sort)*
sort: any [ASC | DESC] ["nulls"i NULLS_PLACE]

select: SELECT [DISTINCT] columns "from"i sources ["where"i any] ["group"i "by"i arguments] ["having"i any]
columns: column (_COMMA column)*
column: any ["as"i new_name | bare_name] | (STAR | STARRED) -> star
?sources: joined | sources _COMMA joined -> cross
?joined: source
    | joined "cross"i "join"i source -> cross
    | joined [INNER | (LEFT | RIGHT | FULL) "outer"i?] "join"i source "on"i any -> join
source: origin [recognize] [window] ["as"i new_name | bare_name]
?origin: (NAME | BRACKETED) -> name | enclosed

window: BEGIN_WINDOW (NOW | ("range"i | "rows"i) "unbounded"i) END_WINDOW -> plain_window
    | BEGIN_WINDOW ["partition"i "by"i fields] limits ["slide"i length] END_WINDOW
limits: "rows"i amount ["range"i length] -> row_limit | "range"i length ["on"i field] -> range_limit
?length: amount | NUMBER UNIT -> measured | INTERVAL TEXT [PERIOD] -> interval
amount: NUMBER -> number

fields: field (_COMMA field)*
field: (NAME | BRACKETED | QUALIFIED) -> name
new_name: (NAME | BRACKETED) -> name | TEXT -> quoted_name
bare_name: NAME -> name

%extend test: text [NOT] IN OPEN query CLOSE -> among_rows
%extend atom: QUALIFIED -> name
    | INTERVAL TEXT PERIOD -> interval
    | EXISTS OPEN query CLOSE -> exists
    | NAME OPEN STARRED CLOSE -> call_on_rows
    | NAME OPEN DISTINCT any CLOSE -> call_on_distinct
    | MODE NAME OPEN (arguments | STAR | STARRED) CLOSE -> call_in_mode

%override _COMMA: ","
QUALIFIED.2: NAME "." BRACKETED | BRACKETED "." (NAME | BRACKETED)
STARRED.3: (NAME | BRACKETED) ".*"
MODE.2: /(running|final)(?=\s+(?!(and|or|not|in|like|between|from|join)\b)\w+\s*\()/i
UNIT.2: /((micro|milli)?seconds?|minutes?|hours?|days?|weeks?|sec|min|us|ms|[smhdw])\b/i
PERIOD.2: /(day(\s*\([0-9]+\))?\s+to\s+second\b(\s*\([0-9]+\))?|(second|minute|hour|day)s?\b)/i
STREAMED.2: /[idr]stream\b/i
NULLS_PLACE: "first"i | "last"i
BEGIN_WINDOW: "["
END_WINDOW: "]"
COMMENT.4: /--[^\n]*|\/\*(.|\n)*?\*\//
%ignore COMMENT
"""
_NAMED = "select distinct union except intersect all order asc desc inner left right full now exists"


@lru_cache(maxsize=64)
def parse(text: str) -> Script:
    if not text.strip():
        raise Problem("Write a query.", code="incomplete")
    if len(text) > syntax.MAX_LENGTH:
        raise Problem(f"The query is longer than the limit of {syntax.MAX_LENGTH:,} characters.", code="limit")
    parser = _parser().parse_interactive(text)
    depth, tokens = 0, []
    try:
        for token in parser.iter_parse():
            depth += (token.type == "OPEN") - (token.type == "CLOSE")
            if depth > MAX_NESTING:
                message = f"The query nests more than {MAX_NESTING} deep. Split it into views."
                raise Problem(message, code="limit", span=syntax.span_of(token))
            tokens.append(token)
        return parser.feed_eof()
    except UnexpectedInput as error:
        raise _misfit(text, error, tokens) from None


def _misfit(text: str, error: UnexpectedInput, tokens: list[Token]) -> Problem:
    at = error.pos_in_stream or 0
    if isinstance(error, UnexpectedCharacters):
        return Problem(syntax.stray(error.char).replace("A formula", "A query"), code="syntax", span=(at, at + 1))
    assert isinstance(error, UnexpectedToken)
    expected = _spelled(error.accepts or error.expected)
    hint = f" Expected: {', '.join(expected)}." if 0 < len(expected) <= 8 else ""
    if error.token.type == "$END":
        span = syntax.span_of(tokens[-1]) if tokens else None
        return Problem(f"The query stops short.{hint}", code="syntax", span=span)
    word = found[0] if (found := re.match(r"\w+", text[at:])) else str(error.token)[:40]
    span = (at, at + len(word))
    close = nearest(word, filter(str.isupper, expected))
    before = next((token for token in reversed(tokens) if (token.start_pos or 0) < at), None)
    if not close and before and before.type == "NAME":
        if before.casefold() == "select":
            message = "A subquery goes only in FROM, or after IN or EXISTS. For one value, join it in FROM."
            return Problem(message, code="syntax", span=syntax.span_of(before))
        # A misspelt keyword is read as a name, so that it is the next word that does not fit.
        if (keyword := nearest(before, _CLAUSES)) and _fits(f"{text[: before.start_pos]}{keyword} {word}"):
            word, span, close = str(before), syntax.span_of(before), keyword
    hint = f" Did you mean “{close}”?" if close else hint
    return Problem(f"“{word}” does not fit here.{hint}", code="syntax", span=span, suggestion=close)


def _fits(beginning: str) -> bool:
    try:
        _parser().parse_interactive(beginning).exhaust_lexer()
    except UnexpectedInput:
        return False
    return True


_CLAUSES = ("FROM", "WHERE", "GROUP", "HAVING", "ORDER", "JOIN", "UNION", "EXCEPT", "INTERSECT", "MATCH_RECOGNIZE")
_SPELLINGS = {
    "NAME": ["a name"],
    "NUMBER": ["a number"],
    "TEXT": ["text in quotes"],
    "UNIT": ["a unit of time"],
    "STREAMED": ["ISTREAM", "DSTREAM", "RSTREAM"],
    "NULLS_PLACE": ["FIRST", "LAST"],
    "EQUALS": ["“=”"],
}


def _spelled(terminals: set[str]) -> list[str]:
    words = []
    for each in _parser().terminals:
        if each.name in terminals and each.pattern.type == "str":
            words.append(each.pattern.value.upper() if each.pattern.value[0].isalpha() else f"“{each.pattern.value}”")
        elif each.name in terminals:
            words += _SPELLINGS.get(each.name, [])
    return sorted(words)


@cache
def _parser() -> Lark:
    named = "".join(f'{word.upper()}: "{word}"i\n' for word in _NAMED.split())
    grammar = syntax.GRAMMAR + _GRAMMAR + named + recognize.GRAMMAR
    return Lark(grammar, parser="lalr", start="script", transformer=Builder())
