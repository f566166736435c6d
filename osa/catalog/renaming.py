"""Carries an item's new name through to the items that use it."""

from typing import Any

from osa import definitions
from osa.catalog import dependencies, plans, records
from osa.catalog.lookup import named
from osa.catalog.models import Item, Kind, key_of
from osa.definitions import SOURCE, Exploration
from osa.engine.problems import Problem
from osa.engine.schema import Schema
from osa.engine.stages import outline, referenced, rename_field


def carry_through(item: Item, old: str) -> list[Item]:
    """Returns the items that used `item` as `old`. The caller holds the transaction."""
    users = list(dependencies.users_of(key_of(item.kind, old)).exclude(id=item.id))
    for user in users:
        if version := user.published:
            version.restated = _renamed(definitions.parse_item(version.restated), item, old).as_json()
            version.save(update_fields=["restated"])
        records.write(user, _renamed(user.declared, item, old))
    return users


def _renamed(user: definitions.Item, item: Item, old: str) -> definitions.Item:
    renamed = user.renamed(item.kind, old, item.name)
    if item.kind == Kind.REFERENCE and isinstance(user, Exploration) and isinstance(renamed, Exploration):
        return renamed.model_copy(update={"stages": _with_new_prefixes(user, renamed.stages, old, item.name)})
    return renamed


def _with_new_prefixes(before: Exploration, stages: list[dict[str, Any]], old: str, new: str) -> list[dict[str, Any]]:
    """A lookup names clashing fields after its reference, so the stages that read those must follow the rename."""
    try:
        source = plans.input_schema(named(SOURCE, before.source))
    except Problem:
        return stages

    def references(name: str) -> Schema:
        return plans.reference_schema(new if name == old else name)

    def names_after(chain: list[dict[str, Any]]) -> list[str]:
        last = outline(chain, source, time_zone="UTC", references=references).stages[-1]
        return [field["name"] for field in last.as_json()["fields"] or []]

    for end, stage in enumerate(before.stages, 1):
        if old in referenced([stage]):
            for was, now in zip(names_after(before.stages[:end]), names_after(stages[:end]), strict=False):
                if was != now:
                    stages = rename_field(stages, end, was, now)
    return stages
