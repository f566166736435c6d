"""Creates, edits, duplicates and deletes items."""

from dataclasses import dataclass

from django.db import transaction

from osa import definitions
from osa.accounts.models import Role, User
from osa.catalog import dependencies, fields, records, renaming, uploads
from osa.catalog.fields import Json
from osa.catalog.lookup import a_kind
from osa.catalog.models import Item, Kind, key_of
from osa.definitions import Reference, Shape, Stream, Target
from osa.engine.problems import Problem, located
from osa.engine.schema import Schema


@dataclass(frozen=True)
class Saved:
    item: Item
    changed: list[Item]  # it, and the other items that changed with it; each comes after those that it uses


def create(user: User, definition: Json, own_fields: list[Json] | None = None, sample: str | None = None) -> Saved:
    """With `own_fields`, the item gets a shape of its own that holds them."""
    declared = definitions.parse_item(definition)
    require_right(user, declared.kind)
    records.refuse_taken_name(declared)
    shape = _shape(declared, own_fields)
    item = Item(owner=user, fields=fields.find(declared, shape, sample))
    with transaction.atomic():
        return _save(user, item, declared, shape if own_fields else None)


def update(
    user: User,
    item_id: int,
    revision: int,
    definition: Json,
    own_fields: list[Json] | None = None,
    sample: str | None = None,
) -> Saved:
    """Refuses an edit that was made to any revision but the latest."""
    item = _at_revision(item_id, revision)
    require_right(user, item.kind)
    declared = definitions.parse_item(definition)
    if declared.kind != item.kind:
        raise Problem(f"“{item.name}” is {a_kind(item.kind)}, and cannot become another kind.", path=("kind",))
    shape = _shape(declared, own_fields)
    keeps_fields = item.kind == Kind.EXPLORATION or (
        not (own_fields or sample) and fields.reads_as_before(item, declared)
    )
    found = None if keeps_fields else fields.find(declared, shape, sample)
    with transaction.atomic():
        item = _at_revision(item_id, revision)
        item.fields = item.fields if keeps_fields else found
        return _save(user, item, declared, shape if own_fields else None)


@transaction.atomic
def duplicate(user: User, item_id: int) -> Saved:
    """A copy that belongs to `user`. That of a published exploration is a draft."""
    original = Item.objects.get(id=item_id)
    require_right(user, original.kind)
    declared = original.declared.model_copy(update={"name": records.free_name(original.kind, original.name, "copy")})
    copy = Item(owner=user)
    copy.fields = original.fields if uploads.path_in(declared) else fields.find(declared, fields.named_shape(declared))
    return _save(user, copy, declared, None)


@transaction.atomic
def delete(user: User, item_id: int) -> None:
    item = Item.objects.get(id=item_id)
    require_right(user, item.kind)
    dependencies.refuse_if_used(item)
    item.delete()


@transaction.atomic
def set_favourite(user: User, item_id: int, favourite: bool) -> None:
    fans = Item.objects.get(id=item_id).favourite_of
    (fans.add if favourite else fans.remove)(user)


def require_right(user: User, kind: str) -> None:
    if kind == Kind.CONNECTION and not user.may(Role.ADMIN):
        raise Problem("Only an admin can add, change or delete a connection.", code="forbidden")


def store(item: Item, declared: definitions.Item) -> None:
    """Checks what the definition names, and saves it. The caller holds the transaction."""
    dependencies.check(item, declared)
    if path := uploads.path_in(declared):
        with located("source", "path"):
            uploads.resolve(path)
    records.write(item, declared)


def _at_revision(item_id: int, revision: int) -> Item:
    item = Item.objects.get(id=item_id)
    if item.revision != revision:
        message = f"“{item.name}” has been changed since you opened it. Look at that change before you save yours."
        raise Problem(message, code="conflict", path=("revision",))
    return item


def _shape(declared: definitions.Item, own_fields: list[Json] | None) -> Schema | None:
    if own_fields is None:
        return fields.named_shape(declared)
    if not isinstance(declared, Stream | Reference | Target):
        raise Problem("Only a stream, a reference or a target has a shape of its own.", path=("fields",))
    return fields.as_shape(own_fields)


def _save(user: User, item: Item, declared: definitions.Item, own: Schema | None) -> Saved:
    old_name, changed = item.name, []
    if own is not None:
        shape, is_changed = _own_shape(user, item, declared, own)
        declared = declared.model_copy(update={"shape": shape.name})
        changed = [shape] if is_changed else []
    store(item, declared)
    Item.objects.filter(id__in=[shape.id for shape in changed]).update(made_for=item)
    changed.append(item)
    if old_name and old_name != item.name:
        changed += renaming.carry_through(item, old_name)
    if isinstance(declared, Shape):
        changed += _reshape_users(item)
    return Saved(item, list({each.id: each for each in changed}.values()))


def _own_shape(user: User, item: Item, declared: definitions.Item, wanted: Schema) -> tuple[Item, bool]:
    """A shape with these fields, and whether it was written. One that anything else relies on is left alone."""
    name = getattr(declared, "shape", None) or (item.definition and item.definition.get("shape"))
    shape = Item.objects.filter(key=key_of(Kind.SHAPE, name)).first() if name else None
    if shape and shape.schema == wanted:
        return shape, False
    if shape and item.id and shape.made_for_id == item.id and not dependencies.users_of(shape.key).exclude(id=item.id):
        settings = shape.definition
    else:
        shape = Item(owner=user)
        settings = {"kind": "shape", "name": records.free_name(Kind.SHAPE, declared.name, "shape")}
    shape.fields = wanted.as_json()
    store(shape, definitions.parse_item(settings | {"fields": shape.fields}))
    return shape, True


def _reshape_users(shape: Item) -> list[Item]:
    users = list(dependencies.users_of(shape.key))
    for user in users:
        declared = user.declared
        try:
            user.fields = shape.fields if isinstance(declared, Target) else fields.given_by(declared, shape.schema)
        except Problem:
            message = f"The stream “{user.name}” takes its time from “{declared.time_field}”, so keep that field."
            raise Problem(message, path=("fields",)) from None
        user.save(update_fields=["fields"])
    return users
