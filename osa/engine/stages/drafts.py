"""Reads and rewrites stages as they were saved, filled in or not, by what their declarations say of each setting."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import cache
from typing import Any

from osa.engine.formulas.conditions import Condition, condition_rows
from osa.engine.formulas.syntax import renamed
from osa.engine.problems import Problem, Step, location_of
from osa.engine.stages.base import STAGES, Stage

Draft = dict[str, Any]

_FORMULAS = ("formula", "condition", "summary")
_ITEMS = ("reference", "stream", "source")
_NAMES = ("field", "fields", "new_field")


def stage_types() -> list[dict[str, Any]]:
    schemas = {name: _json_schema(name) for name in STAGES}
    return [
        {"type": name, "title": schema["title"], "description": schema["description"], "schema": schema}
        for name, schema in schemas.items()
    ]


def referenced(stages: Sequence[Draft]) -> list[str]:
    """The references, streams and explorations that the stages name."""
    names = []
    for stage in stages:
        names += [holder[path[-1]] for holder, path in _texts(stage, *_ITEMS)]
        names += declaration.names_in(stage) if (declaration := _declaration(stage)) else []
    return list(dict.fromkeys(filter(None, names)))


def rename_reference(stages: Sequence[Draft], old: str, new: str) -> list[Draft]:
    """Makes the stages name the reference, stream or exploration `new` where they named `old`."""
    copies = []
    for stage in map(deepcopy, stages):
        for holder, (*_, key) in _texts(stage, *_ITEMS):
            if holder[key] == old:
                holder[key] = new
        copies.append(declaration.with_name(stage, old, new) if (declaration := _declaration(stage)) else stage)
    return copies


def rename_field(stages: Sequence[Draft], start: int, old: str, new: str) -> list[Draft]:
    """Makes `stages[start:]` read and write the field `new` where they named `old`.

    The stage before them gives that field, and may read it too.
    """
    copies = list(map(deepcopy, stages))
    for giver in copies[max(start - 1, 0) : start]:
        for setting in reading_joined(giver):
            if isinstance(giver.get(setting), str):
                giver[setting] = renamed(giver[setting], old, new)
    for stage in copies[start:]:
        if declaration := _declaration(stage):
            stage.update(declaration.with_field(stage, old, new))
        for holder, (*_, key) in _texts(stage, *_FORMULAS):
            holder[key] = renamed(holder[key], old, new)
        for holder, (*_, key) in _texts(stage, *_NAMES):
            if holder[key].casefold() == old.casefold():
                holder[key] = new
    return copies


def conditions(stage: Draft) -> dict[str, Condition]:
    """The rows of each condition in a stage, by its location. One that cannot be parsed is a single formula."""
    found = {}
    for holder, path in _texts(stage, "condition"):
        try:
            found[location_of(path)] = condition_rows(holder[path[-1]])
        except Problem:
            found[location_of(path)] = {"all": [{"formula": holder[path[-1]]}]}
    return found


def reading_joined(stage: Draft) -> list[str]:
    """The settings that read the fields which their own stage adds, as the condition of a join does."""
    settings = _json_schema(stage["type"])["properties"] if _declaration(stage) else {}
    return [name for name, schema in settings.items() if schema.get("x-reads") == "joined"]


def _declaration(stage: object) -> type[Stage] | None:
    return STAGES.get(stage["type"]) if isinstance(stage, dict) and isinstance(stage.get("type"), str) else None


@cache
def _json_schema(name: str) -> dict[str, Any]:
    return STAGES[name].model_json_schema()


def _texts(stage: Draft, *widgets: str) -> Iterator[tuple[Any, tuple[Step, ...]]]:
    """Each text in a stage that one of these widgets edits: the list or object that holds it, and its path."""
    if not _declaration(stage):
        return
    root = _json_schema(stage["type"])

    def walk(holder: Any, schema: dict[str, Any], path: tuple[Step, ...]) -> Iterator[tuple[Any, tuple[Step, ...]]]:
        if "$ref" in schema:
            schema = root["$defs"][schema["$ref"].rpartition("/")[2]]
        parts: list[tuple[Step, dict[str, Any]]] = []
        if isinstance(holder, dict):
            parts = [(key, part) for key, part in schema.get("properties", {}).items() if key in holder]
        elif isinstance(holder, list) and "items" in schema:
            parts = [(index, {"x-widget": schema.get("x-widget")} | schema["items"]) for index in range(len(holder))]
        for key, part in parts:
            if isinstance(holder[key], str) and part.get("x-widget") in widgets:
                yield holder, (*path, key)
            yield from walk(holder[key], part, (*path, key))

    yield from walk(stage, root, ())
