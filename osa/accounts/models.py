"""Users and their API tokens."""

from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models

MAX_NAME = 150


class Role(models.TextChoices):
    """Each role may do all that the ones before it may."""

    VIEWER = "viewer"
    ANALYST = "analyst"
    ADMIN = "admin"


def name_key(name: str) -> str:
    """A user's name matches in any letter case."""
    return AbstractBaseUser.normalize_username(name).strip().casefold()


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(key=name_key(username or ""))


class User(AbstractBaseUser):
    name = models.CharField(max_length=MAX_NAME, unique=True)
    key = models.TextField(unique=True)
    role = models.CharField(max_length=10, choices=Role)

    USERNAME_FIELD = "name"
    objects: ClassVar[UserManager] = UserManager()

    def may(self, role: str) -> bool:
        """Whether this user has the rights of `role`."""
        return Role.values.index(self.role) >= Role.values.index(role)


class Token(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=MAX_NAME)
    digest = models.CharField(max_length=64, unique=True)  # the token itself is shown once and never stored
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_at = models.DateTimeField(null=True)
