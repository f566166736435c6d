"""Bringing files in: uploads, samples and bundles."""

import shutil
from tempfile import TemporaryFile

from django.conf import settings
from django.core.files.move import file_move_safe
from django.core.files.uploadedfile import TemporaryUploadedFile
from drf_spectacular.types import OpenApiTypes
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from osa.api import bodies
from osa.api.serializers import data as forms
from osa.api.serializers.catalog import ImportedSerializer, NewItemSerializer
from osa.api.views.base import View, call
from osa.catalog import bundles, fields, uploads
from osa.runtime import items as running

_BUNDLE = {
    "application/json": OpenApiTypes.OBJECT,
    "application/zip": OpenApiTypes.BINARY,
    "multipart/form-data": forms.FileSerializer,
}


class _TakesFile(View):
    parser_classes = [MultiPartParser]

    def file(self) -> TemporaryUploadedFile:
        bodies.refuse_over(self.request, settings.MAX_UPLOAD_BYTES)
        file: TemporaryUploadedFile = self.body(forms.FileSerializer)["file"]
        return file


class Uploads(_TakesFile):
    @call("upload_file", {201: forms.UploadSerializer}, body=forms.FileSerializer)
    def post(self, request: Request) -> Response:
        """Stores a file for a stream or reference to read. It is removed after a day if nothing uses it."""
        file = self.file()
        uploads.sweep()
        handle = uploads.keep(file.name or "", lambda to: file_move_safe(file.temporary_file_path(), str(to)))
        return Response({"path": handle, "name": file.name, "size": file.size}, 201)


class Samples(View):
    @call("sample_source", forms.SampleSerializer, body=NewItemSerializer)
    def post(self, request: Request) -> Response:
        """Shows how a stream or reference would be read: its fields, its first rows, and what would be set aside."""
        return Response(fields.sample_unsaved(**self.body(NewItemSerializer)))


class Bundles(_TakesFile):
    @call("import_bundle", {201: ImportedSerializer}, body=_BUNDLE)
    def post(self, request: Request) -> Response:
        """Imports a bundle's JSON, or a zip of it with its files. Either every item is created, or none."""
        if request.content_type.startswith("multipart/"):
            imported = bundles.import_file(self.user, self.file())
        else:
            bodies.refuse_over(request, settings.MAX_UPLOAD_BYTES)
            with TemporaryFile(dir=settings.DATA_DIR) as file:
                shutil.copyfileobj(request._request, file)
                file.seek(0)
                imported = bundles.import_file(self.user, file)
        for item in imported:
            running.saved(item)
        return Response(ImportedSerializer({"items": imported}).data, 201)
