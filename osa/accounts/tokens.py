"""API tokens. A token has the rights of its user."""

import hashlib
import secrets
from datetime import timedelta

from django.utils import timezone

from osa.accounts.models import Token, User

_USE_PRECISION = timedelta(minutes=1)  # so that a busy sender does not cause a write with each call


def issue(user: User, name: str) -> tuple[Token, str]:
    """A new token, and its secret text."""
    secret = "osa_" + secrets.token_urlsafe(32)
    return Token.objects.create(user=user, name=name, digest=_digest(secret)), secret


def bearer(authorization: str) -> User | None:
    """The user whose token is in this Authorization header."""
    scheme, _, secret = authorization.partition(" ")
    if scheme.lower() != "bearer":
        return None
    try:
        token = Token.objects.select_related("user").get(digest=_digest(secret.strip()))
    except Token.DoesNotExist:
        return None
    now = timezone.now()
    if token.last_used_at is None or now - token.last_used_at > _USE_PRECISION:
        Token.objects.filter(id=token.id).update(last_used_at=now)
    return token.user


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
