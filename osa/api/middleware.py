"""Refuses a request that was meant for another host."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from osa.accounts.hosts import is_own_host
from osa.api import errors
from osa.engine.problems import Problem

Handler = Callable[[HttpRequest], HttpResponse]


def known_hosts_only(respond: Handler) -> Handler:
    def check(request: HttpRequest) -> HttpResponse:
        if is_own_host(request.META.get("HTTP_HOST", "localhost")):
            return respond(request)
        message = "This server does not answer to that host name. An admin can add it to OSA_ALLOWED_HOSTS."
        return errors.answer(Problem(message, code="unknown_host"))

    return check
