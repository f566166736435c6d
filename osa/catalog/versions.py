"""Publishing: fixes an exploration's draft as a numbered version."""

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from osa.accounts.models import User
from osa.catalog import plans, records
from osa.catalog.lookup import named
from osa.catalog.models import LOGIC, Item, Kind, Version
from osa.definitions import SOURCE, parse_item
from osa.engine.problems import Problem, located
from osa.engine.stages import referenced


@transaction.atomic
def publish(item_id: int, user: User) -> Version:
    """Raises the draft's first problem, if it has one."""
    item = Item.objects.get(id=item_id)
    draft = item.declared
    fields = plans.checked_fields(draft)
    with located("stages"):
        in_force = [stage for stage in draft.stages if stage.get("enabled", True)]
        used = [named(SOURCE, name) for name in referenced(in_force)]
    version = Version.objects.create(
        item=item,
        number=(item.versions.aggregate(last=Max("number"))["last"] or 0) + 1,
        published_by=user,
        definition=item.definition,
        restated=item.definition,
        fields=fields,
        source_id=named(SOURCE, draft.source).id,
        stream_ids={each.name: each.id for each in used if each.kind != Kind.REFERENCE},
        reference_ids={each.name: each.id for each in used if each.kind == Kind.REFERENCE},
        target_ids=[named("target", name).id for name in dict.fromkeys(draft.targets)],
    )
    _put_in_force(item, version)
    return version


@transaction.atomic
def unpublish(item_id: int) -> None:
    _put_in_force(Item.objects.get(id=item_id), None)


@transaction.atomic
def discard(item_id: int) -> Item:
    """Takes the draft back to the published version. Its name, description, tags and view stay."""
    item = Item.objects.get(id=item_id)
    logic = {key: published(item).restated.get(key) for key in LOGIC}
    records.write(item, parse_item(item.definition | logic))
    return item


def published(item: Item) -> Version:
    if item.published is None:
        raise Problem(f"“{item.name}” is not published.", code="not_published")
    return item.published


def _put_in_force(item: Item, version: Version | None) -> None:
    item.published, item.fields, item.updated_at = version, version.fields if version else None, timezone.now()
    item.save(update_fields=["published", "fields", "updated_at"])
    records.index_uses(item, item.declared)
