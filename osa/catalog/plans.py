"""Checks a draft against the items that it names."""

from osa.catalog.lookup import named, schema_of, stream_named, time_zone_of
from osa.catalog.models import Item, Kind
from osa.definitions import SOURCE, Exploration
from osa.engine.problems import Problem, located
from osa.engine.schema import Schema
from osa.engine.stages import build_plan, outline


class Schemas:
    """The fields that a draft can count on from the items that it reads, which may themselves be drafts."""

    def __init__(self, renamed: dict[str, str] | None = None) -> None:
        """`renamed` gives the present names of items that drafts may still know by their old ones."""
        self._renamed = renamed or {}
        self._drafts: dict[int, Schema] = {}

    def reference(self, name: str) -> Schema:
        return schema_of(named(Kind.REFERENCE, self._renamed.get(name, name)))

    def stream(self, name: str) -> Schema | None:
        item = stream_named(self._renamed.get(name, name))
        return None if item is None else self._given_by(item)

    def results(self, draft: Exploration) -> Schema:
        """Raises the draft's first problem: with the code `no_fields` if one of its streams has none yet."""
        with located("source"):
            source = named(SOURCE, self._renamed.get(draft.source, draft.source))
            schema = self._given_by(source)
        zone = draft.time_zone or ("UTC" if self._renamed else time_zone_of(source))  # names do not depend on it
        return build_plan(draft.stages, schema, time_zone=zone, references=self.reference, streams=self.stream).schema

    def _given_by(self, item: Item) -> Schema:
        if item.kind != Kind.EXPLORATION or item.published_id is not None:
            return schema_of(item)
        if item.id not in self._drafts:
            with located(prefix=f"Put “{item.name}” right first. "):
                self._drafts[item.id] = self.results(item.declared)
        return self._drafts[item.id]


def checked_fields(draft: Exploration) -> list[dict[str, str]] | None:
    """The fields of a sound draft's results. A stream that awaits its first event leaves them unknown."""
    try:
        return Schemas().results(draft).as_json()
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
