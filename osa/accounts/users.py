"""Adds, changes and removes users."""

from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.crypto import constant_time_compare, salted_hmac

from osa.accounts.models import MAX_NAME, Role, User, name_key
from osa.engine.problems import Problem, unknown


def named(name: str) -> User:
    try:
        return User.objects.get_by_natural_key(name)
    except User.DoesNotExist:
        raise unknown("user", name, User.objects.values_list("name", flat=True)) from None


def add(name: str, role: str, password: str | None = None) -> User:
    """A user with no password can use tokens, and cannot sign in."""
    user = User(role=role, password=_hashed(password))
    with transaction.atomic():
        _rename(user, name)
        user.save()
    return user


def change(user_id: int, *, name: str | None = None, role: str | None = None, password: str | None = None) -> User:
    """A new password ends the user's sessions."""
    hashed = None if password is None else _hashed(password)
    with transaction.atomic():
        user = User.objects.get(id=user_id)
        if name is not None:
            _rename(user, name)
        if role not in (None, Role.ADMIN):
            _keep_an_admin(user)
        user.role = role or user.role
        user.password = hashed or user.password
        user.save()
    return user


@transaction.atomic
def remove(user_id: int) -> None:
    """The user's items stay, with no owner."""
    user = User.objects.get(id=user_id)
    _keep_an_admin(user)
    user.delete()


def setup_token() -> str | None:
    """The secret in the link that makes the first admin, for as long as there is no user."""
    return None if User.objects.exists() else salted_hmac("first admin", "", algorithm="sha256").hexdigest()[:32]


@transaction.atomic
def add_first_admin(token: str, name: str, password: str) -> User:
    expected = setup_token()
    if expected is None:
        raise Problem("This link has been used. Sign in instead.", code="forbidden")
    if not constant_time_compare(token, expected):
        raise Problem("This link is not valid. Open the one that “osa serve” printed.", code="forbidden")
    return add(name, Role.ADMIN, password)


def _hashed(password: str | None) -> str:
    try:
        if password is not None:
            validate_password(password)
    except ValidationError as error:
        raise Problem(error.messages[0], path=("password",)) from None
    return make_password(password)


def _rename(user: User, name: str) -> None:
    user.name, user.key = name.strip(), name_key(name)
    if not 0 < len(user.name) <= MAX_NAME or not user.name.isprintable():
        raise Problem(f"Give the user a name of 1 to {MAX_NAME} printable characters.", path=("name",))
    if User.objects.filter(key=user.key).exclude(id=user.id).exists():
        raise Problem(f"There is already a user named “{user.name}”.", code="name_taken", path=("name",))


def _keep_an_admin(user: User) -> None:
    if user.role == Role.ADMIN and not User.objects.filter(role=Role.ADMIN).exclude(id=user.id).exists():
        raise Problem(f"“{user.name}” is the only admin. Make another user an admin first.", code="last_admin")
