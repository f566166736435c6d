"""Reads the bodies of requests, within their limits, and writes those of answers."""

from codecs import BOM_UTF8
from collections.abc import Iterable
from typing import IO, Any

from django.conf import settings
from pydantic_core import from_json, to_json
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from osa.engine.problems import Problem


def refuse_over(request: Request, limit: int) -> None:
    """Judges by the stated length, so none of a body that is too large is read."""
    if int(request.META.get("CONTENT_LENGTH") or 0) > limit:
        size = f"{limit // 2**30} GB" if limit >= 2**30 else f"{limit // 2**20} MB"
        raise Problem(f"This is larger than the limit of {size}. Send it in smaller parts.", code="too_large")


def read(request: Request, limit: int) -> bytes:
    refuse_over(request, limit)
    return request.stream.read() if request.stream else b""


class JsonParser(BaseParser):
    media_type = "application/json"

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        body = read(parser_context["request"], settings.MAX_JSON_BYTES)
        try:
            return from_json(body.removeprefix(BOM_UTF8), allow_inf_nan=False)  # it also bounds the nesting
        except ValueError as error:
            raise Problem(f"The request is not valid JSON: {error}.", code="malformed") from None


class JsonRenderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(self, data: Any, accepted_media_type: str | None = None, renderer_context: Any = None) -> bytes:
        return b"" if data is None else to_json(data)


class AnyAccept(DefaultContentNegotiation):
    """Each call has one form of answer, so none is refused for its Accept header."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        first = next(iter(renderers))
        return first, first.media_type
