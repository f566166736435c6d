"""Gives every failure the one form of error: `{"code", "message", "location"}`."""

from typing import Any

from django.core.exceptions import ObjectDoesNotExist, SuspiciousOperation
from django.http import HttpRequest, JsonResponse, UnreadablePostError
from rest_framework import exceptions

from osa.engine.problems import Problem, Step

_STATUS = {
    "not_signed_in": 401,
    "forbidden": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "conflict": 409,
    "in_use": 409,
    "last_admin": 409,
    "too_large": 413,
    "unsupported_media_type": 415,
    "server_error": 500,
}
_UNREADABLE = Problem(
    "The request is malformed, or did not arrive whole. Check it and send it again.", code="malformed"
)


def answer(problem: Problem) -> JsonResponse:
    status = _STATUS.get(problem.code, 400)
    return JsonResponse(
        problem.as_json(), status=status, headers={"WWW-Authenticate": "Bearer"} if status == 401 else None
    )


def handle(error: Exception, context: dict[str, Any]) -> JsonResponse | None:
    """What this does not know is a fault of ours: Django logs it, and calls `server_error`."""
    problem = _as_problem(error, context["view"])
    return answer(problem) if problem else None


def _as_problem(error: Exception, view: Any) -> Problem | None:
    match error:
        case Problem():
            return error
        case exceptions.ValidationError():
            return _first_invalid(error.detail, ())
        case exceptions.NotAuthenticated() | exceptions.AuthenticationFailed():
            return Problem("Sign in, or send a valid API token as “Authorization: Bearer TOKEN”.", code="not_signed_in")
        case exceptions.PermissionDenied():  # a lack of rights is raised as a Problem, so this is the CSRF check
            return Problem(
                "This request did not come from one of this server’s pages. Reload the page.", code="forbidden"
            )
        case ObjectDoesNotExist():
            return Problem("That does not exist. It may have been deleted.", code="not_found")
        case exceptions.MethodNotAllowed():
            return Problem(f"This address takes {', '.join(view.allowed_methods)}.", code="method_not_allowed")
        case exceptions.UnsupportedMediaType():
            types = " or ".join(parser.media_type for parser in view.get_parsers())
            return Problem(f"Send this with the Content-Type {types}.", code="unsupported_media_type")
        case exceptions.ParseError() | SuspiciousOperation() | UnreadablePostError():
            return _UNREADABLE
    return None


def _first_invalid(detail: Any, path: tuple[Step, ...]) -> Problem:
    if isinstance(detail, exceptions.ErrorDetail):
        setting = next((f"“{step}”" for step in reversed(path) if isinstance(step, str)), "the request")
        if detail.code in ("required", "blank", "null", "empty"):
            return Problem(f"Fill in {setting}.", code="incomplete", path=path)
        return Problem(f"Check {setting}: {detail[0].lower()}{detail[1:].rstrip('.')}.", path=path)
    step, inner = next(
        entry for entry in (detail.items() if isinstance(detail, dict) else enumerate(detail)) if entry[1]
    )
    is_place = step != "non_field_errors" and not (isinstance(detail, list) and isinstance(inner, str))
    return _first_invalid(inner, (*path, step) if is_place else path)


def bad_request(request: HttpRequest, exception: Exception) -> JsonResponse:
    return answer(_UNREADABLE)


def not_found(request: HttpRequest, exception: Exception | None = None) -> JsonResponse:
    hint = " A call’s address ends with a slash." if request.path.startswith("/api") and request.path[-1] != "/" else ""
    return answer(Problem(f"There is nothing at this address.{hint}", code="not_found"))


def server_error(request: HttpRequest) -> JsonResponse:
    message = "Something went wrong on the server. Try again; if it goes on, an admin can find the cause in its log."
    return answer(Problem(message, code="server_error"))
