"""The server itself: its health, its OpenAPI document and its pages."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerView
from rest_framework.request import Request
from rest_framework.response import Response

from osa.api import errors
from osa.api.serializers.data import HealthSerializer
from osa.api.views.base import View, call


class Health(View):
    reads = writes = None

    @call("get_health", HealthSerializer)
    def get(self, request: Request) -> Response:
        """Answers once the server is ready."""
        return Response({"status": "ok"})


class OpenApi(SpectacularJSONAPIView, View):
    authentication_classes = View.authentication_classes
    permission_classes = View.permission_classes


class Docs(SpectacularSwaggerView, View):
    authentication_classes = View.authentication_classes
    permission_classes = View.permission_classes


@csrf_exempt
def front_end(request: HttpRequest) -> HttpResponse:
    """Every page is the same document, which reads its address in the browser."""
    if request.method not in ("GET", "HEAD"):
        return errors.not_found(request)
    try:
        return HttpResponse((settings.FRONT_END_DIR / "index.html").read_bytes(), headers={"Cache-Control": "no-cache"})
    except FileNotFoundError:
        return HttpResponse("The pages are not built. Run “make run”.", "text/plain; charset=utf-8", 503)
