"""The catalog: its items, tags and relations."""

from functools import cache
from typing import Any

from rest_framework.request import Request
from rest_framework.response import Response

from osa.accounts.models import Role
from osa.api.serializers import catalog as forms
from osa.api.views.base import View, call, item_of
from osa.catalog import dependencies, items, lookup
from osa.connectors import SINKS, SOURCES
from osa.engine.declarations import Declaration
from osa.engine.formulas import function_help
from osa.engine.stages import stage_types
from osa.runtime import items as running


def _started(saved: items.Saved) -> int:
    for item in saved.changed:
        running.saved(item)
    return saved.item.id


class Items(View):
    @call("list_items", forms.ItemPageSerializer, query=forms.ItemQuery)
    def get(self, request: Request) -> Response:
        """The catalog, most recently changed first."""
        wanted = self.query(forms.ItemQuery)
        limit, _ = wanted.pop("limit"), wanted.pop("cursor", None)
        return self.page(lookup.search(self.user, **wanted), forms.ItemPageSerializer, limit, "-updated_at", "-id")

    @call("create_item", {201: forms.ItemSerializer}, body=forms.NewItemSerializer)
    def post(self, request: Request) -> Response:
        """Creates an item. A connection needs an admin."""
        sent = self.body(forms.NewItemSerializer)
        return self.shown(_started(items.create(self.user, **sent)), 201)


class OneItem(View):
    @call("get_item", forms.ItemSerializer)
    def get(self, request: Request, id: int) -> Response:
        """One item."""
        return self.shown(id)

    @call("change_item", forms.ItemSerializer, body=forms.ItemChangeSerializer)
    def put(self, request: Request, id: int) -> Response:
        """Replaces an item's definition. A new name carries through to the items that use it."""
        sent = self.body(forms.ItemChangeSerializer)
        return self.shown(_started(items.update(self.user, id, **sent)))

    @call("delete_item")
    def delete(self, request: Request, id: int) -> Response:
        """Deletes an item and its data. If others use it, the answer is 409 and names them."""
        items.delete(self.user, id)
        running.deleted(id)
        return Response(status=204)


class Duplicate(View):
    @call("duplicate_item", {201: forms.ItemSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Copies an item under a new name."""
        return self.shown(_started(items.duplicate(self.user, id)), 201)


class Favourite(View):
    writes = Role.VIEWER

    @call("add_favourite")
    def put(self, request: Request, id: int) -> Response:
        """Makes an item one of your favourites."""
        items.set_favourite(self.user, id, True)
        return Response(status=204)

    @call("remove_favourite")
    def delete(self, request: Request, id: int) -> Response:
        """Takes an item out of your favourites."""
        items.set_favourite(self.user, id, False)
        return Response(status=204)


class Topology(View):
    @call("get_topology", forms.TopologySerializer, query=forms.TopologyQuery)
    def get(self, request: Request, id: int) -> Response:
        """An item's neighbours or, for the extended family, all that leads to it and all that it leads to."""
        return Response(dependencies.topology(item_of(id), **self.query(forms.TopologyQuery)))


class Tags(View):
    @call("list_tags", forms.TagListSerializer)
    def get(self, request: Request) -> Response:
        """Every tag, and how many items have it."""
        return Response({"results": lookup.tag_counts()})


class Declarations(View):
    @call("get_declarations", forms.DeclarationsSerializer)
    def get(self, request: Request) -> Response:
        """The stages, sources, sinks and functions that there are, with their settings and help."""
        return Response(_declarations())


@cache
def _declarations() -> dict[str, Any]:
    return {"stages": stage_types(), "sources": _types(SOURCES), "sinks": _types(SINKS), "functions": function_help()}


def _types(registry: dict[str, type[Declaration]]) -> list[dict[str, Any]]:
    schemas = {name: declaration.model_json_schema() for name, declaration in registry.items()}
    return [
        {"type": name, "title": schema["title"], "description": schema["description"], "schema": schema}
        for name, schema in schemas.items()
    ]
