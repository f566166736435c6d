"""Signing in, users and tokens."""

import pytest

from tests.support.api import ok, refusal
from tests.support.server import ADMIN, PASSWORD


def user_id(api, name):
    return next(user["id"] for user in ok(api.get("users/"))["results"] if user["name"] == name)


def test_the_link_makes_one_admin_once(new_server):
    client = new_server.start().client()
    assert ok(client.get("session/")) == {"user": None, "needs_setup": True}
    form = {"token": new_server.setup_url.split("=")[1], "name": "first", "password": PASSWORD}
    refusal(client.post("setup/", json=form | {"token": "0" * 32}), 403)
    assert refusal(client.post("setup/", json=form | {"password": "short"}), 400)["location"] == "password"

    assert ok(client.post("setup/", json=form))["user"]["role"] == "admin"
    assert ok(client.get("session/")) == {"user": {"id": 1, "name": "first", "role": "admin"}, "needs_setup": False}
    refusal(new_server.client().post("setup/", json=form | {"name": "second"}), 403)

    new_server.restart()
    assert new_server.output.count("/setup?token=") == 1
    assert ok(client.get("session/"))["user"]["name"] == "first"


def test_signing_in_and_out(running):
    client = running.client()
    wrong = refusal(client.post("session/", json={"name": ADMIN, "password": "not the password"}), 400)
    assert refusal(client.post("session/", json={"name": "nobody", "password": PASSWORD}), 400) == wrong
    assert client.sign_in(ADMIN.upper(), PASSWORD)["user"]["name"] == ADMIN
    ok(client.get("items/"))
    cookies = dict(client.cookies)
    ok(client.delete("session/"))
    client.cookies.update(cookies)
    refusal(client.get("items/"), 401)


def test_a_session_writes_only_from_our_own_pages(running, api):
    client = running.client()
    client.sign_in(ADMIN, PASSWORD)
    form = {"definition": {"kind": "connection", "name": "c"}}
    refusal(client.post("items/", json=form, headers={"X-CSRFToken": ""}), 403)
    refusal(client.post("items/", json=form, headers={"Origin": "http://elsewhere.example"}), 403)
    ok(client.post("items/", json=form, headers={"Origin": running.url}))
    ok(client.post("uploads/", files={"file": ("a.csv", b"a\n1\n")}))


def test_a_form_on_another_site_cannot_sign_a_browser_in(running):
    body = f'{{"name": "{ADMIN}", "password": "{PASSWORD}"}}'
    refusal(running.client().post("session/", content=body, headers={"Content-Type": "text/plain"}), 415)


def test_a_token_is_shown_once_stored_hashed_and_can_be_revoked(running, api, analyst):
    issued = ok(analyst.post("tokens/", json={"name": "Nightly job"}))
    assert issued["last_used_at"] is None
    client = running.client(issued["token"])
    listed = ok(client.get("tokens/"))["results"][0]
    assert (listed["name"], "token" in listed, bool(listed["last_used_at"])) == ("Nightly job", False, True)
    stored = b"".join(file.read_bytes() for file in running.data_dir.glob("catalog.sqlite3*"))
    assert b"Nightly job" in stored
    assert issued["token"].encode() not in stored

    assert issued["id"] not in [token["id"] for token in ok(api.get("tokens/"))["results"]]
    refusal(api.delete(f"tokens/{issued['id']}/"), 404)
    ok(analyst.delete(f"tokens/{issued['id']}/"))
    refusal(client.get("items/"), 401)


def test_the_last_admin_stays(api):
    me = user_id(api, ADMIN)
    refusal(api.delete(f"users/{me}/"), 409, "last_admin")
    refusal(api.patch(f"users/{me}/", json={"role": "viewer"}), 409, "last_admin")
    other = ok(api.post("users/", json={"name": "deputy", "role": "admin"}))
    assert ok(api.patch(f"users/{other['id']}/", json={"role": "viewer"}))["role"] == "viewer"


def test_a_removed_user_loses_access_and_their_work_stays(running, api, orders):
    leaver = running.add_user("leaver", "analyst")
    work = leaver.publish(leaver.create("exploration", "Work", source="orders"))
    assert work["owner"] == "leaver"
    ok(api.delete(f"users/{user_id(api, 'leaver')}/"))
    refusal(leaver.get("items/"), 401)
    assert api.item(work) == work | {"owner": None}
    assert ok(api.get(f"explorations/{work['id']}/published/"))["published_by"] is None


def test_a_new_password_ends_other_sessions(running, api):
    user = ok(api.post("users/", json={"name": "pat", "role": "admin", "password": PASSWORD}))
    here, elsewhere = running.client(), running.client()
    here.sign_in("pat", PASSWORD)
    elsewhere.sign_in("pat", PASSWORD)
    ok(here.patch(f"users/{user['id']}/", json={"password": "another long one"}))
    refusal(elsewhere.get("items/"), 401)
    elsewhere.sign_in("pat", "another long one")
    ok(here.delete(f"users/{user['id']}/"))


@pytest.mark.parametrize(
    ("change", "location"),
    [
        ({"name": ADMIN.upper()}, "name"),
        ({"name": " "}, "name"),
        ({"name": "two\nlines"}, "name"),
        ({"role": "king"}, "role"),
        ({"password": "password"}, "password"),
    ],
)
def test_a_bad_user_is_refused(api, change, location):
    assert refusal(api.post("users/", json={"name": "new", "role": "viewer"} | change), 400)["location"] == location
