"""Finds items, and what they give."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Count, Exists, OuterRef, QuerySet

from osa.accounts.models import User
from osa.catalog.models import Item, Tag, key_of
from osa.definitions import SOURCE, SOURCE_KINDS
from osa.engine.problems import Problem, unknown
from osa.engine.schema import Schema

_SUGGESTED_FROM = 1000  # the most names that are searched for a near miss


def named(kind: str, name: str) -> Item:
    """The item with that name. `kind` may be "source", for any kind that gives events or rows."""
    kinds = SOURCE_KINDS if kind == SOURCE else (kind,)
    item = Item.objects.filter(key=key_of(kind, name)).first()
    if item is None:
        names = Item.objects.filter(kind__in=kinds).order_by("-updated_at").values_list("name", flat=True)
        raise unknown("stream" if kind == SOURCE else kind, name, names[:_SUGGESTED_FROM])
    if item.kind not in kinds:
        raise Problem(f"“{name}” is {a_kind(item.kind)}, and {a_kind(kind)} is needed here.", code="unknown")
    return item


def stream_named(name: str) -> Item | None:
    """The stream or exploration with that name, if there is one."""
    return Item.objects.filter(key=key_of(SOURCE, name)).exclude(kind="reference").first()


def a_kind(kind: str) -> str:
    return f"an {kind}" if kind[0] in "aeiou" else f"a {kind}"


def shape_of(item: Item) -> Schema | None:
    """The shape that it names. With none, its fields are inferred."""
    name = item.definition.get("shape")
    return named("shape", name).schema if name else None


def schema_of(item: Item) -> Schema:
    """The fields of a stream, a reference or a published exploration."""
    if item.schema is not None:
        return item.schema
    if item.kind == "exploration" and item.published_id is None:
        raise not_published(item)
    raise Problem(f"“{item.name}” has no fields yet. Send it an event, or give it a shape.", code="no_fields")


def not_published(item: Item) -> Problem:
    return Problem(f"Publish “{item.name}” first: only then does it give results.", code="not_published")


def time_zone_of(item: Item) -> str:
    """An exploration that names no zone has that of its source."""
    while item.kind == "exploration":
        definition = item.published.restated if item.published else item.definition
        if zone := definition.get("time_zone"):
            return str(zone)
        item = named(SOURCE, definition["source"])
    return str(item.definition.get("time_zone", "UTC"))


def set_fields(item_id: int, schema: Schema) -> None:
    """Records what an item's data has shown. That is no edit, so it conflicts with none."""
    Item.objects.filter(id=item_id).update(fields=schema.as_json())


def seen_by(user: User) -> QuerySet[Item]:
    """All items, with everything that is shown of them fetched in the same query."""
    starred = Item.favourite_of.through.objects.filter(item=OuterRef("id"), user=user)
    items = Item.objects.select_related("owner", "published").defer("words", "published__definition")
    return items.annotate(favourite=Exists(starred))


def search(
    user: User, *, kind: Sequence[str] = (), tag: Sequence[str] = (), q: str = "", favourite: bool = False
) -> QuerySet[Item]:
    """The items of any of the kinds that have all of the tags and all of the words."""
    items = seen_by(user)
    if kind:
        items = items.filter(kind__in=kind)
    for name in tag:
        items = items.filter(id__in=Tag.objects.filter(name=name).values("item"))
    for word in q.casefold().split():
        items = items.filter(words__contains=word)
    return items.filter(favourite_of=user) if favourite else items


def tag_counts() -> list[dict[str, Any]]:
    counts = Tag.objects.values_list("name").annotate(Count("id"))
    return [{"tag": name, "count": count} for name, count in sorted(counts, key=lambda row: (row[0].casefold(), row))]
