"""What every call is built on."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import QueryDict, StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.pagination import CursorPagination
from rest_framework.response import Response
from rest_framework.views import APIView

from osa.accounts.models import Role, User
from osa.api.serializers.catalog import ItemSerializer
from osa.api.serializers.common import Form
from osa.catalog import lookup
from osa.catalog.models import Item
from osa.engine.problems import Problem

CSV = {(200, "text/csv"): OpenApiTypes.BINARY}

Handler = TypeVar("Handler", bound=Callable[..., Any])


def call(name: str, answers: Any = None, *, body: Any = None, query: Any = None) -> Callable[[Handler], Handler]:
    """Describes a call for the OpenAPI document. With no `answers`, it answers 204."""
    parameters = [query] if query else []
    return extend_schema(operation_id=name, request=body, parameters=parameters, responses=answers or {204: None})


class View(APIView):
    reads: str | None = Role.VIEWER  # the role that a GET needs; None opens it to all
    writes: str | None = Role.ANALYST

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def body(self, form: type[Form]) -> dict[str, Any]:
        return _checked(form, self.request.data)

    def query(self, form: type[Form]) -> dict[str, Any]:
        """A parameter that is left empty counts as not given."""
        given = QueryDict(mutable=True)
        for name, values in self.request.query_params.lists():
            if any(values):
                given.setlist(name, [value for value in values if value])
        return _checked(form, given)

    def page(self, rows: QuerySet[Any], form: type[Form], limit: int, *ordering: str) -> Response:
        pages = CursorPagination()
        pages.page_size, pages.ordering = limit, ordering
        try:
            results = pages.paginate_queryset(rows, self.request)
        except (NotFound, ValidationError, ValueError):
            raise Problem("That is no page of this list. Start again from its first page.", path=("cursor",)) from None
        return Response(form({"results": results, "next": pages.get_next_link()}).data)

    def shown(self, item_id: int, status: int = 200) -> Response:
        return Response(ItemSerializer(lookup.seen_by(self.user).get(id=item_id)).data, status)


def _checked(form: type[Form], data: Any) -> dict[str, Any]:
    filled = form(data=data)
    filled.is_valid(raise_exception=True)
    return dict(filled.validated_data)


def item_of(item_id: int, *kinds: str) -> Item:
    item = Item.objects.get(id=item_id)
    if kinds and item.kind not in kinds:
        wanted = " or ".join(map(lookup.a_kind, kinds))
        raise Problem(f"“{item.name}” is {lookup.a_kind(item.kind)}, and this is for {wanted}.", code="not_found")
    return item


def csv_download(name: str, blocks: Iterator[bytes]) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(blocks, content_type="text/csv; charset=utf-8", headers=headers)
