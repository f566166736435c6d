"""Functions of regular expressions. Polars matches without backtracking, in time proportional to the text."""

import re
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Annotated

import polars as pl

from osa.engine.formulas.registry import (
    Boolean,
    ConstantNumber,
    Integer,
    Shown,
    Text,
    Typed,
    Written,
    WrittenText,
    function,
)
from osa.engine.formulas.values import bounded, encoded, room, size
from osa.engine.problems import Problem
from osa.engine.schema import Element, FieldType

entry = partial(function, "Regular expressions")

MAX_PATTERN = 2000
MAX_SCANNED = 32_767  # bytes: each match may cost a pass over the rest of the text, so finding all needs a limit


@dataclass(frozen=True)
class Regex:
    text: str
    groups: int

    def group(self, number: float) -> int:
        if number not in range(self.groups + 1):
            raise Problem(f"The pattern has no group {number:g}. Each pair of parentheses is a group, counted from 1.")
        return int(number)


@lru_cache(maxsize=256)
def _regex(text: str) -> Regex:
    if len(text) > MAX_PATTERN:
        raise Problem(f"The pattern is longer than the limit of {MAX_PATTERN:,} characters.", code="limit")
    try:
        pl.Series([""]).str.extract(text, 0)
        found = pl.Series([""]).str.extract_groups(f"()|{text}")  # it needs at least one group
    except pl.exceptions.PolarsError as error:
        reason = re.search(r"(?m)^error: (.*)", str(error))
        cause = reason[1] if reason else "it is too complex"
        raise Problem(f"This is not a valid regular expression: {cause.rstrip('.')}.", code="syntax") from None
    return Regex(text, len(found.struct.fields) - 1)


Pattern = Annotated[Regex, Written(_regex)]


def _scanned(text: pl.Expr) -> pl.Expr:
    return pl.when(size(text) <= MAX_SCANNED).then(text)


@entry("regex_match regexmatch regextest regexp_like", r"regex_match('N706JB', '^N\d+')", True)
def _match(text: Shown, pattern: Pattern) -> Boolean:
    """Whether a pattern matches anywhere in the text. Start it with `(?i)` for any letter case."""
    return text.str.contains(pattern.text)


@entry("regex_extract regexp_extract", r"regex_extract('took 250 ms', '(\d+) ms', 1)", "250")
def _extract(text: Shown, pattern: Pattern, group: ConstantNumber = 0) -> Text:
    """The first match, or what one of its groups in parentheses matched. It is null if there is no match."""
    return text.str.extract(pattern.text, pattern.group(group))


@entry("regexp_substr regexextract", r"regexp_substr('took 250 ms', '\d+')", "250")
def _first_match(text: Shown, pattern: Pattern) -> Text:
    """The whole of the first match, or null if there is none."""
    return _extract(text, pattern)


@entry("regex_extract_all regexp_extract_all", r"regex_extract_all('7 of 12', '\d+')", ["7", "12"])
def _extract_all(text: Shown, pattern: Pattern) -> Typed:
    """A list of all the matches."""
    matches = encoded(_scanned(text).str.extract_all(pattern.text))
    return Typed(bounded(matches, text), FieldType.LIST, (Element((), FieldType.TEXT),))


@entry("regex_count regexp_count", r"regex_count('7 of 12', '\d')", 3)
def _count(text: Shown, pattern: Pattern) -> Integer:
    """The number of matches."""
    return _scanned(text).str.count_matches(pattern.text).cast(pl.Int64)


@entry("regex_replace regexreplace regexp_replace", r"regex_replace('Lee, Ann', '(\w+), (\w+)', '$2 $1')", "Ann Lee")
def _replace(text: Shown, pattern: Pattern, new: WrittenText = "") -> Text:
    r"""Replaces every match. In the new text, `$1` or `\1` is what the first group matched, and `$$` is a dollar."""
    groups = []

    def translated(found: re.Match[str]) -> str:
        if number := found[1] or found[2]:
            groups.append(pattern.group(int(number)))
            return f"${{{number}}}"
        return "\\" if found[0] == "\\\\" else "$$"

    template = re.sub(r"\$\{(\d\d?)\}|[$\\](\d)|\$\$?|\\\\", translated, new)
    most = size(text) * max(len(groups), 1) + _count(text, pattern) * len(template.encode())
    replaced = pl.when(most <= room(text) + 2 * MAX_SCANNED).then(text).str.replace_all(pattern.text, template)
    return bounded(replaced, text)
