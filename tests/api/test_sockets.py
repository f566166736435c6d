"""Who may open a WebSocket."""

import json

import pytest
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from tests.support.server import PASSWORD

PREVIEW = {"type": "preview", "request": 1, "source": "orders", "stages": [], "stage": 0, "history": "all"}


def first_answer(server, path="/ws/preview/", **headers):
    with connect(server.socket_url + path, additional_headers=headers, proxy=None) as socket:
        socket.send(json.dumps(PREVIEW))
        return json.loads(socket.recv(30))["type"]


def test_a_token_or_our_own_page_opens_it_and_nothing_else_does(running, viewer, orders):
    session = running.client()
    session.sign_in("vic", PASSWORD)
    cookie = f"osa_session={session.cookies['osa_session']}"
    assert first_answer(running, Authorization=f"Bearer {viewer.token}") == "outline"
    assert first_answer(running, Cookie=cookie, Origin=running.url) == "outline"
    for headers in (
        {},
        {"Authorization": "Bearer osa_wrong"},
        {"Origin": running.url, "Cookie": "osa_session=wrong-and-long"},
        {"Cookie": cookie},
        {"Cookie": cookie, "Origin": "http://127.0.0.1:1"},
        {"path": "/ws/other/", "Authorization": f"Bearer {viewer.token}"},
    ):
        with pytest.raises(WebSocketException):
            first_answer(running, **headers)
