"""Finds and renames the streams, explorations and references that a query names, and its input's fields."""

from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass

from osa.engine.cql import tree
from osa.engine.cql.grammar import parse
from osa.engine.formulas.syntax import FieldName, quoted

OWN_INPUT = "input"


def _parts(part: object) -> Iterator[object]:
    """This part of a query, and all that is under it."""
    waiting = [part]
    while waiting:
        yield (part := waiting.pop())
        if isinstance(part, tuple):
            waiting += reversed(part)
        elif is_dataclass(part):
            waiting += (getattr(part, each.name) for each in reversed(fields(part)))


def sources_in(part: object) -> Iterator[tree.Source]:
    return (each for each in _parts(part) if isinstance(each, tree.Source))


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
    return _edited(text, edits)


def with_field(text: str, old: str, new: str) -> str:
    """The query, naming the input's field `new` where it named `old`. Names that may be another source's stay."""
    script = parse(text)
    sources, others = list(sources_in(script)), [source for _, source in items_in(script)]
    own = (source.alias or source.origin for source in sources if not others or _is_input(source))
    aliases = {name.name.casefold() for name in own if isinstance(name, FieldName)}
    has_variables = not others and any(source.recognize for source in sources)
    no_fields = {id(name) for source in sources for name in (source.origin, source.alias)}
    no_fields |= {id(view.name) for view in script.views}
    edits = set()
    for name in _parts(script):
        if isinstance(name, FieldName) and id(name) not in no_fields:
            qualifier, _, rest = name.name.partition(".")
            if name.name.casefold() == old.casefold() and not others:
                edits.add((*name.span, quoted(new)))
            elif rest.casefold() == old.casefold() and (has_variables or qualifier.casefold() in aliases):
                edits.add((*name.span, f"{quoted(qualifier)}.{quoted(new)}"))
    return _edited(text, edits)


def _is_input(source: tree.Source) -> bool:
    return isinstance(source.origin, FieldName) and source.origin.name.casefold() == OWN_INPUT


def _edited(text: str, edits: Iterable[tuple[int, int, str]]) -> str:
    for start, end, words in sorted(edits, reverse=True):
        before = " " * (text[start - 1 : start].isalnum() and words[0] != " ")
        following = text[end : end + 1]
        after = " " * (following.isalnum() or following == words[-1] == "]")
        text = text[:start] + before + words + after + text[end:]
    return text


def _bracketed(name: str) -> str:
    return f"[{name.replace(']', ']]')}]"
