"""Who is calling, and whether their role allows the call."""

from copy import copy
from typing import Any

from django.http import QueryDict
from rest_framework import authentication
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from osa.accounts import tokens
from osa.accounts.models import User
from osa.engine.problems import Problem


class TokenAuthentication(authentication.BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, None] | None:
        user = tokens.bearer(request.META.get("HTTP_AUTHORIZATION", ""))
        return (user, None) if user else None


class SessionAuthentication(authentication.SessionAuthentication):
    def enforce_csrf(self, request: Request) -> None:
        """By the header alone: looking for a form field would read the body before the role is checked."""
        bodiless: Any = copy(request._request)
        bodiless.POST = QueryDict()
        super().enforce_csrf(bodiless)


def role_needed(view: Any, method: str) -> str | None:
    """None for a call that is open to all."""
    role: str | None = view.reads if method in SAFE_METHODS else view.writes
    return role


class HasRole(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        role = role_needed(view, request.method or "")
        if role is None:
            return True
        if not isinstance(request.user, User):
            return False
        if not request.user.may(role):
            raise Problem(f"Only an {role} can do this, and your role is {request.user.role}.", code="forbidden")
        return True
