"""Stores a definition with all that is derived from it. The caller holds the transaction."""

from django.utils import timezone

from osa import definitions
from osa.catalog import uploads
from osa.catalog.lookup import a_kind
from osa.catalog.models import Item, Tag, Use, key_of
from osa.engine.declarations import MAX_NAME
from osa.engine.problems import Problem


def write(item: Item, declared: definitions.Item) -> None:
    """Saves `item` as its next revision."""
    is_new, old_tags = item.id is None, (item.definition or {}).get("tags", [])
    if item.key != key_of(declared.kind, declared.name):
        refuse_taken_name(declared)
    item.kind, item.name, item.key = declared.kind, declared.name, key_of(declared.kind, declared.name)
    item.words = "\n".join([declared.name, declared.description, *declared.tags]).casefold()
    item.definition = declared.as_json()
    item.revision += 1
    item.updated_at = timezone.now()
    item.save()
    if declared.tags != old_tags:
        if not is_new:
            Tag.objects.filter(item=item).delete()
        Tag.objects.bulk_create(Tag(item=item, name=name) for name in declared.tags)
    index_uses(item, declared)


def index_uses(item: Item, declared: definitions.Item) -> None:
    """Notes what the item's definition and its published version use."""
    own = {key_of(*use) for use in declared.uses()}
    if path := uploads.path_in(declared):
        own.add(uploads.key_of(path))
    published = definitions.parse_item(item.published.restated).uses() if item.published else []
    Use.objects.filter(user=item).delete()
    keys = own | {key_of(*use) for use in published}
    Use.objects.bulk_create(Use(user=item, key=key, published_only=key not in own) for key in keys)


def refuse_taken_name(declared: definitions.Item) -> None:
    if kind := Item.objects.filter(key=key_of(declared.kind, declared.name)).values_list("kind", flat=True).first():
        message = f"There is already {a_kind(kind)} called “{declared.name}”. Choose another name."
        raise Problem(message, code="name_taken", path=("name",), suggestion=free_name(declared.kind, declared.name))


def free_name(kind: str, stem: str, ending: str = "") -> str:
    """The first of `stem ending`, `stem ending 2`, … that no item has."""
    wanted = f"{stem[: MAX_NAME - len(ending) - 8]} {ending}".strip()
    taken = set(Item.objects.filter(key__startswith=key_of(kind, wanted)).values_list("name", flat=True))
    names = (f"{wanted} {number}" if number > 1 else wanted for number in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)
