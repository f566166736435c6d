"""Signing in and out, users, and API tokens."""

from django.contrib import auth
from django.middleware.csrf import get_token
from rest_framework.request import Request
from rest_framework.response import Response

from osa.accounts import tokens, users
from osa.accounts.models import Role, User
from osa.api.serializers import accounts as forms
from osa.api.serializers.common import PageQuery
from osa.api.views.base import View, call
from osa.engine.problems import Problem


def _session(user: object) -> Response:
    known = user if isinstance(user, User) else None
    return Response(forms.SessionSerializer({"user": known, "needs_setup": bool(users.setup_token())}).data)


class Session(View):
    # Another site cannot sign a browser in: it is not allowed to send JSON here.
    reads = writes = None

    @call("get_session", forms.SessionSerializer)
    def get(self, request: Request) -> Response:
        """Who is signed in. It also sets the `csrftoken` cookie, whose value a page sends as `X-CSRFToken`."""
        get_token(request._request)
        return _session(request.user)

    @call("sign_in", forms.SessionSerializer, body=forms.SignInSerializer)
    def post(self, request: Request) -> Response:
        """Signs in."""
        user = auth.authenticate(request._request, **self.body(forms.SignInSerializer))
        if user is None:
            raise Problem("The name or the password is wrong.", code="wrong_password")
        auth.login(request._request, user)
        return _session(user)

    @call("sign_out")
    def delete(self, request: Request) -> Response:
        """Signs out."""
        auth.logout(request._request)
        return Response(status=204)


class Setup(View):
    reads = writes = None

    @call("set_up", forms.SessionSerializer, body=forms.SetupSerializer)
    def post(self, request: Request) -> Response:
        """Creates the first admin, and signs them in."""
        user = users.add_first_admin(**self.body(forms.SetupSerializer))
        auth.login(request._request, user)
        return _session(user)


class Users(View):
    reads = writes = Role.ADMIN

    @call("list_users", forms.UserPageSerializer, query=PageQuery)
    def get(self, request: Request) -> Response:
        """All users, by name."""
        return self.page(User.objects.all(), forms.UserPageSerializer, self.query(PageQuery)["limit"], "key")

    @call("add_user", {201: forms.UserSerializer}, body=forms.NewUserSerializer)
    def post(self, request: Request) -> Response:
        """Adds a user. One with no password cannot sign in."""
        return Response(forms.UserSerializer(users.add(**self.body(forms.NewUserSerializer))).data, 201)


class OneUser(View):
    reads = writes = Role.ADMIN

    @call("change_user", forms.UserSerializer, body=forms.UserChangeSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """Changes a name, a role or a password. A new password signs the user out elsewhere."""
        user = users.change(id, **self.body(forms.UserChangeSerializer))
        if user == request._request.user:
            auth.update_session_auth_hash(request._request, user)
        return Response(forms.UserSerializer(user).data)

    @call("remove_user")
    def delete(self, request: Request, id: int) -> Response:
        """Removes a user and their tokens. Their items stay."""
        users.remove(id)
        return Response(status=204)


class Tokens(View):
    writes = Role.VIEWER

    @call("list_tokens", forms.TokenPageSerializer, query=PageQuery)
    def get(self, request: Request) -> Response:
        """Your own tokens, newest first."""
        return self.page(self.user.tokens.all(), forms.TokenPageSerializer, self.query(PageQuery)["limit"], "-id")

    @call("issue_token", {201: forms.IssuedTokenSerializer}, body=forms.NewTokenSerializer)
    def post(self, request: Request) -> Response:
        """Makes a token that has your rights."""
        token, secret = tokens.issue(self.user, **self.body(forms.NewTokenSerializer))
        return Response(forms.TokenSerializer(token).data | {"token": secret}, 201)


class OneToken(View):
    writes = Role.VIEWER

    @call("revoke_token")
    def delete(self, request: Request, id: int) -> Response:
        """Revokes one of your tokens."""
        self.user.tokens.get(id=id).delete()
        return Response(status=204)
