"""Publishing explorations, and reading their results."""

from django.http import StreamingHttpResponse
from rest_framework.request import Request
from rest_framework.response import Response

from osa.api.serializers import data as forms
from osa.api.serializers.catalog import FieldRenameSerializer, ItemSerializer, StagesSerializer, VersionSerializer
from osa.api.views.base import CSV, View, call, csv_download, item_of
from osa.catalog import versions
from osa.catalog.models import Kind
from osa.engine.stages import rename_field
from osa.runtime import downloads, health, publishing, reading


class Publish(View):
    @call("publish", ItemSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Runs the draft as the next version. It reads the events accepted after this answer, or a whole file."""
        publishing.publish(item_of(id, Kind.EXPLORATION).id, self.user)
        return self.shown(id)


class Unpublish(View):
    @call("unpublish", ItemSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Stops the published version. The draft stays."""
        publishing.unpublish(item_of(id, Kind.EXPLORATION).id)
        return self.shown(id)


class Discard(View):
    @call("discard_draft", ItemSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Takes the draft back to the published version."""
        versions.discard(item_of(id, Kind.EXPLORATION).id)
        return self.shown(id)


class Published(View):
    @call("get_published", VersionSerializer)
    def get(self, request: Request, id: int) -> Response:
        """The version that is running."""
        return Response(VersionSerializer(versions.published(item_of(id, Kind.EXPLORATION))).data)


class Results(View):
    @call("get_results", forms.ResultsSerializer, query=forms.ResultsQuery)
    def get(self, request: Request, id: int) -> Response:
        """The published results, in order."""
        return Response(reading.results(item_of(id, Kind.EXPLORATION), **self.query(forms.ResultsQuery)))


class Download(View):
    @call("download_results", CSV, query=forms.DownloadQuery)
    def get(self, request: Request, id: int) -> StreamingHttpResponse:
        """The results of one of the draft's stages, or all the published ones, as CSV."""
        item, wanted = item_of(id, Kind.EXPLORATION), self.query(forms.DownloadQuery)
        if wanted["published"]:
            return csv_download(f"{item.name}.csv", downloads.published(item))
        return csv_download(f"{item.name}.csv", downloads.draft(item, wanted.get("stage"), wanted["history"]))


class Diagnostics(View):
    @call("get_diagnostics", forms.DiagnosticsSerializer)
    def get(self, request: Request, id: int) -> Response:
        """How many events have gone in to and come out of an exploration."""
        return Response(health.diagnostics(item_of(id, Kind.EXPLORATION)))


class RenameField(View):
    @call("rename_field", StagesSerializer, body=FieldRenameSerializer)
    def post(self, request: Request) -> Response:
        """Rewrites stages to read a field by its new name. Nothing is saved."""
        return Response({"stages": rename_field(**self.body(FieldRenameSerializer))})
