"""An item's data: events in, rows out, and its health."""

from django.conf import settings
from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response

from osa.api import bodies
from osa.api.serializers import data as forms
from osa.api.views.base import CSV, View, call, csv_download, item_of
from osa.catalog.models import Kind
from osa.runtime import downloads, health, ingest, reading

_EVENTS = {"application/json": OpenApiTypes.ANY} | dict.fromkeys(
    ("application/x-ndjson", "text/csv", "application/xml"), OpenApiTypes.STR
)
_KEY = OpenApiParameter("Idempotency-Key", str, "header", description="A repeated key stores nothing twice.")


class Events(View):
    @call("send_events", {202: forms.AcceptedSerializer}, body=_EVENTS, query=_KEY)
    def post(self, request: Request, id: int) -> Response:
        """Sends events to a REST stream. They are on the disk when the answer comes."""
        stream, body = item_of(id, Kind.STREAM), bodies.read(request, settings.MAX_EVENTS_BYTES)
        return Response(
            ingest.accept(stream, body, request.content_type, request.META.get("HTTP_IDEMPOTENCY_KEY")), 202
        )


class Rows(View):
    @call("get_rows", forms.RowsSerializer, query=forms.RowsQuery)
    def get(self, request: Request, id: int) -> Response:
        """A reference's first rows, or the latest of a stream, a published exploration or a target."""
        item = item_of(id, Kind.STREAM, Kind.REFERENCE, Kind.EXPLORATION, Kind.TARGET)
        return Response(reading.rows(item, **self.query(forms.RowsQuery)))


class Values(View):
    @call("get_values", forms.ValuesSerializer, query=forms.ValuesQuery)
    def get(self, request: Request, id: int) -> Response:
        """The values that a field has been seen to have, commonest first."""
        item = item_of(id, Kind.STREAM, Kind.REFERENCE, Kind.EXPLORATION)
        return Response(reading.values(item, **self.query(forms.ValuesQuery)))


class SetAside(View):
    @call("list_set_aside", forms.SetAsidePageSerializer, query=forms.SetAsideQuery)
    def get(self, request: Request, id: int) -> Response:
        """The events that were set aside and the values that did not fit, newest first."""
        return Response(ingest.set_aside(item_of(id), **self.query(forms.SetAsideQuery)))


class Resend(View):
    @call("resend_set_aside", forms.AcceptedSerializer, body=forms.ResendSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Sends a stream's set-aside events again, as they were or corrected."""
        return Response(ingest.resend(item_of(id, Kind.STREAM), **self.body(forms.ResendSerializer)))


class Status(View):
    @call("get_status", forms.StatusSerializer)
    def get(self, request: Request, id: int) -> Response:
        """The health of a stream, a reference, an exploration or a target."""
        return Response(health.status(item_of(id, Kind.STREAM, Kind.REFERENCE, Kind.EXPLORATION, Kind.TARGET)))


class TargetDownload(View):
    @call("download_target", CSV)
    def get(self, request: Request, id: int) -> StreamingHttpResponse:
        """A CSV target's file."""
        target = item_of(id, Kind.TARGET)
        return csv_download(target.declared.sink.file_name, downloads.target(target))
