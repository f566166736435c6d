"""Finds, and renames, the streams, explorations and references that a query names."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass

from osa.engine.cql import tree
from osa.engine.cql.grammar import parse
from osa.engine.formulas.syntax import FieldName, quoted

OWN_INPUT = "input"


def sources_in(part: object) -> Iterator[tree.Source]:
    """Everything in every FROM under this part of a query."""
    waiting = [part]
    while waiting:
        if isinstance(part := waiting.pop(), tree.Source):
            yield part
        if isinstance(part, tuple):
            waiting += reversed(part)
        elif is_dataclass(part):
            waiting += (getattr(part, each.name) for each in reversed(fields(part)))


def items_in(script: tree.Script) -> Iterator[tuple[FieldName, tree.Source]]:
    own = {OWN_INPUT}
    for part in (*script.views, script.query):
        for source in sources_in(part):
            if isinstance(source.origin, FieldName) and source.origin.name.casefold() not in own:
                yield source.origin, source
        if isinstance(part, tree.View):
            own.add(part.name.name.casefold())


def renamed(text: str, old: str, new: str) -> str:
    """The query, reading `new` in place of the item `old`. Where `old` may qualify a field, it stays as an alias."""
    is_qualifier = any(f"{name}.".casefold() in text.casefold() for name in (old, _bracketed(old)))
    edits = []
    for name, source in items_in(parse(text)):
        if name.name == old:
            edits.append((*name.span, quoted(new)))
            if is_qualifier and not (source.alias or source.recognize):
                end = (source.window or name).span[1]
                edits.append((end, end, f" AS {quoted(old)}"))
    for start, end, words in sorted(edits, reverse=True):
        before = " " * (text[start - 1 : start].isalnum() and words[0] != " ")
        text = text[:start] + before + words + " " * text[end : end + 1].isalnum() + text[end:]
    return text


def _bracketed(name: str) -> str:
    return f"[{name.replace(']', ']]')}]"
