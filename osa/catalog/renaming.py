"""Carries an item's new name through to the items that use it."""

from collections.abc import Sequence
from typing import Any

from osa import definitions
from osa.catalog import dependencies, plans, records
from osa.catalog.models import Item, key_of
from osa.definitions import SOURCE_KINDS, Exploration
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
    if item.kind in SOURCE_KINDS and isinstance(user, Exploration) and isinstance(renamed, Exploration):
        return renamed.model_copy(update={"stages": _with_new_prefixes(user, renamed.stages, old, item.name)})
    return renamed


def _with_new_prefixes(before: Exploration, stages: list[dict[str, Any]], old: str, new: str) -> list[dict[str, Any]]:
    """Joins and lookups name clashing fields after the other side, so whatever reads those must follow the rename."""
    schemas = plans.Schemas({old: new})
    try:
        source = schemas.results(before.model_copy(update={"stages": []}))
    except Problem:
        return stages

    def names_after(chain: list[dict[str, Any]]) -> Sequence[str]:
        last = outline(chain, source, time_zone="UTC", references=schemas.reference, streams=schemas.stream).stages[-1]
        return (last.joined or last.after or Schema()).names

    for end, stage in enumerate(before.stages, 1):
        if old in referenced([stage]):
            for was, now in zip(names_after(before.stages[:end]), names_after(stages[:end]), strict=False):
                if was != now:
                    stages = rename_field(stages, end, was, now)
    return stages
