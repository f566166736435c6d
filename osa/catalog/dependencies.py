"""Which items use which."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet

from osa import definitions
from osa.catalog.lookup import named
from osa.catalog.models import Item, Kind, Use
from osa.definitions import SOURCE, Exploration
from osa.engine.problems import Problem, located

MAX_CHAIN = 50
_NAMED_USERS = 10


def users_of(key: str) -> QuerySet[Item]:
    return Item.objects.filter(uses__key=key).order_by("id")


def refuse_if_used(item: Item) -> None:
    uses = Use.objects.filter(key=item.key).exclude(user=item).order_by("user")
    users = list(uses.values_list("user__kind", "user__name", "published_only"))
    if users:
        names = [f"the {'published ' * published}{kind} “{name}”" for kind, name, published in users[:_NAMED_USERS]]
        if len(users) > _NAMED_USERS:
            names.append(f"{len(users) - _NAMED_USERS:,} more")
        listed = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
        advice = "Change or delete " + ("that first." if len(users) == 1 else "those first.")
        raise Problem(f"“{item.name}” cannot be deleted: it is used by {listed}. {advice}", code="in_use")


def check(item: Item, declared: definitions.Item) -> None:
    """What a definition names must exist, except in stages: those of a draft may be unfinished."""
    if shape := getattr(declared, "shape", None):
        with located("shape"):
            named("shape", shape)
    if isinstance(declared, Exploration):
        with located("source"):
            _check_source(item, named(SOURCE, declared.source))
        for index, target in enumerate(declared.targets):
            with located("targets", index):
                named("target", target)


def _check_source(item: Item, source: Item) -> None:
    if source.kind == Kind.REFERENCE:
        raise Problem(f"“{source.name}” is a reference, and an exploration starts from a stream.")
    level = {source.id} if source.kind == Kind.EXPLORATION else set()
    for _ in range(MAX_CHAIN):
        if not level:
            return
        if item.id in level:
            raise Problem(f"An exploration cannot read its own results, and those of “{source.name}” come from it.")
        keys = Use.objects.filter(user__in=level).values("key")
        level = set(Item.objects.filter(key__in=keys, kind=Kind.EXPLORATION).values_list("id", flat=True))
    raise Problem(f"At most {MAX_CHAIN} explorations can read one another in a chain.", code="limit")


def topology(item: Item, family: str) -> dict[str, list[dict[str, Any]]]:
    """The item's neighbours or, for the extended family, all that leads to it and all that it leads to.

    An edge points the way that data flows: from a stream to its exploration, and on to the target.
    """
    edges: set[tuple[int, int]] = set()
    for downstream in (True, False):
        seen, level = {item.id}, {item.id}
        while level:
            found = {edge for edge in _edges_at(level) if edge[0 if downstream else 1] in level}
            edges |= found
            level = {end for edge in found for end in edge} - seen if family == "extended" else set()
            seen |= level
    nodes = Item.objects.filter(id__in={item.id, *(end for edge in edges for end in edge)}).order_by("id")
    return {
        "nodes": [dict(node) for node in nodes.values("id", "kind", "name")],
        "edges": [{"source": source, "target": target} for source, target in sorted(edges)],
    }


def _edges_at(ids: set[int]) -> Iterable[tuple[int, int]]:
    own_keys = Item.objects.filter(id__in=ids).values("key")
    uses = Use.objects.filter(user__in=ids) | Use.objects.filter(key__in=own_keys)
    used = {
        key: (id_, kind)
        for key, id_, kind in Item.objects.filter(key__in=uses.values("key")).values_list("key", "id", "kind")
    }
    for user_id, key in uses.values_list("user", "key"):
        if key in used:
            used_id, kind = used[key]
            yield (user_id, used_id) if kind == Kind.TARGET else (used_id, user_id)
