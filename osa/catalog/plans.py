"""Checks a draft against the items that it names."""

from osa.catalog.lookup import named, schema_of, time_zone_of
from osa.catalog.models import Item
from osa.definitions import SOURCE, Exploration
from osa.engine.problems import Problem, located
from osa.engine.schema import Schema
from osa.engine.stages import build_plan, outline


def reference_schema(name: str) -> Schema:
    return schema_of(named("reference", name))


def input_schema(source: Item) -> Schema:
    """The fields that a draft can count on from its source, which may itself be a draft."""
    if source.kind == "exploration" and source.published_id is None:
        with located(prefix=f"Put “{source.name}” right first. "):
            return _result_schema(source.declared)
    return schema_of(source)


def _result_schema(draft: Exploration) -> Schema:
    """Raises the draft's first problem: with the code `no_fields` if its stream has none yet."""
    with located("source"):
        source = named(SOURCE, draft.source)
        schema = input_schema(source)
    zone = draft.time_zone or time_zone_of(source)
    return build_plan(draft.stages, schema, time_zone=zone, references=reference_schema).schema


def checked_fields(draft: Exploration) -> list[dict[str, str]] | None:
    """The fields of a sound draft's results. A stream that awaits its first event leaves them unknown."""
    try:
        return _result_schema(draft).as_json()
    except Problem as problem:
        if problem.code != "no_fields":
            raise
    _check_without_fields(draft)
    return None


def _check_without_fields(draft: Exploration) -> None:
    """Finds the mistakes that no fields could put right."""
    for index, stage in enumerate(draft.stages):
        (alone,) = outline([stage], Schema.of_events([]), time_zone="UTC", references=lambda name: Schema()).stages
        if alone.problem and (alone.stage is None or alone.problem.code == "syntax"):
            with located("stages", index, prefix=f"Stage {index + 1} ({alone.title}): "):
                raise alone.problem
