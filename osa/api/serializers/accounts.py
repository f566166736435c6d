"""Sessions, users and tokens."""

from rest_framework import serializers as s

from osa.accounts.models import MAX_NAME, Role
from osa.api.serializers.common import Form, Page


def _password(required: bool = True) -> s.CharField:
    return s.CharField(max_length=1000, trim_whitespace=False, required=required)


class UserSerializer(Form):
    id = s.IntegerField()
    name = s.CharField()
    role = s.ChoiceField(Role.choices)


class UserPageSerializer(Page):
    results = UserSerializer(many=True)


class NewUserSerializer(Form):
    name = s.CharField(max_length=MAX_NAME)
    role = s.ChoiceField(Role.choices)
    password = _password(required=False)


class UserChangeSerializer(Form):
    name = s.CharField(max_length=MAX_NAME, required=False)
    role = s.ChoiceField(Role.choices, required=False)
    password = _password(required=False)


class SessionSerializer(Form):
    user = UserSerializer(allow_null=True)
    needs_setup = s.BooleanField(help_text="There is no user yet.")


class SignInSerializer(Form):
    name = s.CharField(max_length=MAX_NAME)
    password = _password()


class SetupSerializer(SignInSerializer):
    token = s.CharField(help_text="From the link that `osa serve` printed.")


class NewTokenSerializer(Form):
    name = s.CharField(max_length=MAX_NAME)


class TokenSerializer(Form):
    id = s.IntegerField()
    name = s.CharField()
    created_at = s.DateTimeField()
    last_used_at = s.DateTimeField(allow_null=True)


class IssuedTokenSerializer(TokenSerializer):
    token = s.CharField(help_text="Shown only this once.")


class TokenPageSerializer(Page):
    results = TokenSerializer(many=True)
