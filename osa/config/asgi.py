"""The ASGI application: HTTP, the WebSockets, and the start and stop of the jobs."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from a2wsgi import WSGIMiddleware
from channels.routing import ProtocolTypeRouter, URLRouter
from django.urls import re_path

import osa.config.celery  # noqa: F401
from osa.config import wsgi
from osa.engine.problems import Problem
from osa.live.routing import websocket_urlpatterns
from osa.runtime import service

HTTP_THREADS = 64

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]


async def _lifespan(scope: Message, receive: Receive, send: Send) -> None:
    for phase, act in (("startup", service.start), ("shutdown", service.stop)):
        await receive()
        try:
            await asyncio.to_thread(act)
        except Problem as problem:
            await send({"type": f"lifespan.{phase}.failed", "message": problem.message})
            return
        await send({"type": f"lifespan.{phase}.complete"})


# Django's own ASGI handler would store a whole body before checking who sent it, hold a whole download
# in memory, and open new database connections for every request.
_threads: Any = WSGIMiddleware(wsgi.application, workers=HTTP_THREADS)  # type: ignore[arg-type]


async def _http(scope: Message, receive: Receive, send: Send) -> None:
    async def whole_body() -> Message:
        message = await receive()
        if message["type"] == "http.disconnect":  # or what has come so far would pass for the whole
            raise ConnectionError("The request ended early.")
        return message

    with suppress(ConnectionError, asyncio.CancelledError):  # the sender left, or outstayed the server's stop
        await _threads(scope, whole_body, send)


async def _no_such_socket(scope: Message, receive: Receive, send: Send) -> None:
    await send({"type": "websocket.close"})


_sockets = URLRouter([*websocket_urlpatterns, re_path("", _no_such_socket)])  # type: ignore[arg-type]
application = ProtocolTypeRouter({"http": _http, "websocket": _sockets, "lifespan": _lifespan})
