"""Explains an empty result: a filter asks for a text that is close to one in the data."""

from collections.abc import Iterator, Sequence
from typing import Any

from osa.engine.problems import nearest
from osa.engine.schema import FieldType, unnamed
from osa.engine.stages import StageOutline
from osa.runtime.tally import Tally
from osa.runtime.values import counted

_COMPARED_WITH = 1000  # the commonest values
_TEXT_TESTS = ("=", "in", "contains", "starts_with", "ends_with")


def emptied_by(tallies: Sequence[Tally]) -> int | None:
    """The first stage that was given rows and gave none."""
    return next((k for k in range(1, len(tallies)) if tallies[k - 1].total and not tallies[k].total), None)


def hint(stage: int, outline: StageOutline, given: Tally) -> dict[str, Any] | None:
    for row in _rows(outline.as_json()["conditions"].get("where", {})):
        if row["op"] in _TEXT_TESTS and row["field"] in given.schema:
            field = given.schema[row["field"]]
            if field.type != FieldType.TEXT:
                continue
            for typed in (value for value in row["values"] if isinstance(value, str)):
                if any((unnamed(frame, field.name) == typed).any() for frame in given.frames):
                    continue
                seen = [one["value"] for one in counted(given.frames, field, most=_COMPARED_WITH)]
                if close := nearest(typed, seen):
                    return {"stage": stage, "field": field.name, "value": typed, "suggestion": close}
    return None


def _rows(condition: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if "field" in condition:
        yield condition
    for part in condition.get("all") or condition.get("any") or ():
        yield from _rows(part)
