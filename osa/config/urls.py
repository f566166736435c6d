"""The REST calls, and the front end at every other address."""

from django.urls import include, path, re_path

from osa.api import errors
from osa.api.views import server

urlpatterns = [
    path("api/", include("osa.api.urls")),
    path("healthz", server.Health.as_view()),
    re_path(r"^(?!(?:api|static|ws)(?:/|$))", server.front_end),
]
handler400 = errors.bad_request
handler404 = errors.not_found
handler500 = errors.server_error
