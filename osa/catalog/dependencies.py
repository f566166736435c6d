"""Which items use which."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import QuerySet

from osa import definitions
from osa.catalog.lookup import named
from osa.catalog.models import Item, Kind, Use, key_of
from osa.definitions import SOURCE, Exploration
from osa.definitions.bundle import MAX_CHAIN, check_chain
from osa.engine.problems import Problem, located
from osa.engine.stages import referenced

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
            if named(SOURCE, declared.source).kind == Kind.REFERENCE:
                raise Problem(f"“{declared.source}” is a reference, and an exploration starts from a stream.")
        _check_chains(item, declared)
        for index, target in enumerate(declared.targets):
            with located("targets", index):
                named("target", target)


def _check_chains(item: Item, declared: Exploration) -> None:
    """It goes by keys, since a draft may have named this exploration before it existed or had that name."""
    own = {item.key, key_of(SOURCE, declared.name)}
    inputs: dict[str, tuple[str | int, ...]] = {declared.source: ("source",)}
    for index, stage in enumerate(declared.stages):
        inputs |= {name: ("stages", index) for name in referenced([stage]) if name not in inputs}
    after = len(list(_levels(own, "key", "user__key")))
    for name, path in inputs.items():
        with located(*path):
            before = list(_levels({key_of(SOURCE, name)}, "user__key", "key"))
            if any(own & level for level in before):
                raise Problem(f"An exploration cannot read its own results, and those of “{name}” come from it.")
            chained = Item.objects.filter(kind=Kind.EXPLORATION)
            check_chain(declared.name, after + sum(chained.filter(key__in=level).exists() for level in before))


def _levels(keys: set[str], near: str, far: str) -> Iterator[set[str]]:
    """These keys, then those one use away in a direction, and so on to just past the longest chain allowed."""
    for _ in range(MAX_CHAIN + 2):
        if not keys:
            return
        yield keys
        uses = Use.objects.filter(**{f"{near}__in": keys}, key__startswith=key_of(SOURCE, ""))
        keys = set(uses.values_list(far, flat=True))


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
