"""What the OpenAPI document says of every call: how to sign it, the role that it needs, and its errors."""

from typing import Any

from drf_spectacular.authentication import SessionScheme
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiResponse

from osa.api.access import role_needed
from osa.api.serializers.common import ProblemSerializer


class _TokenScheme(OpenApiAuthenticationExtension):
    target_class = "osa.api.access.TokenAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, Any]:
        return {"type": "http", "scheme": "bearer"}


class _SessionScheme(SessionScheme):
    target_class = "osa.api.access.SessionAuthentication"
    name = "session"


class Schema(AutoSchema):
    def get_auth(self) -> list[Any]:
        return super().get_auth() if role_needed(self.view, self.method) else []

    def get_description(self) -> str:  # type: ignore[override]
        role = role_needed(self.view, self.method)
        return f"{super().get_description()}\n\n" + (f"Needs the role `{role}`." if role else "Open to all.")

    def _is_list_view(self, serializer: Any = None) -> bool:
        return False  # a list's serializer describes its whole page

    def _get_response_bodies(self, direction: Any = "response") -> dict[str, Any]:
        error = OpenApiResponse(ProblemSerializer, "What is wrong, and where.")
        answers: dict[str, Any] = super()._get_response_bodies(direction)
        return answers | {"4XX": self._get_response_for_code(error, "4XX", direction=direction)}
