"""The HTTP side of the server. Importing it sets Django up."""

import json
from collections.abc import Iterable
from importlib import import_module
from tempfile import SpooledTemporaryFile
from wsgiref.types import StartResponse, WSGIEnvironment
from wsgiref.util import FileWrapper

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from osa.engine.problems import Problem

BLOCK = 2**18

_django = get_wsgi_application()
import_module(settings.ROOT_URLCONF)  # now, rather than while the first caller waits


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    environ["wsgi.file_wrapper"] = lambda file, _: FileWrapper(file, BLOCK)
    return (_chunked if "HTTP_TRANSFER_ENCODING" in environ else _django)(environ, start_response)


def _chunked(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    """Django reads a body by its length, which a chunked one does not state."""
    with SpooledTemporaryFile(BLOCK, dir=str(settings.DATA_DIR)) as spool:
        while block := environ["wsgi.input"].read(BLOCK):
            spool.write(block)
            if spool.tell() > settings.MAX_EVENTS_BYTES:
                limit = f"A body with no Content-Length may hold {settings.MAX_EVENTS_BYTES // 2**20} MB at most."
                start_response("413 Content Too Large", [("Content-Type", "application/json")])
                return [json.dumps(Problem(limit, code="too_large").as_json()).encode()]
        length = str(spool.tell())
        spool.seek(0)
        return _django(environ | {"CONTENT_LENGTH": length, "wsgi.input": spool}, start_response)
