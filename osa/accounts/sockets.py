"""Finds out who opened a WebSocket."""

from collections.abc import Mapping
from typing import Any

from channels.db import database_sync_to_async
from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest, parse_cookie

from osa.accounts import tokens
from osa.accounts.hosts import is_own_host
from osa.accounts.models import User


async def socket_user(scope: Mapping[str, Any]) -> User | None:
    """The user of a Bearer token, or of the session cookie when one of this server's own pages sent it."""
    headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
    user: User | None = await database_sync_to_async(_user)(headers)
    return user


def _user(headers: dict[str, str]) -> User | None:
    host = headers.get("host", "")
    if not is_own_host(host):
        return None
    if user := tokens.bearer(headers.get("authorization", "")):
        return user
    if headers.get("origin") not in (f"http://{host}", f"https://{host}"):
        return None
    request = HttpRequest()
    request.session = SessionStore(parse_cookie(headers.get("cookie", "")).get(settings.SESSION_COOKIE_NAME))
    signed_in = get_user(request)
    return signed_in if isinstance(signed_in, User) else None
