"""Starts a process on the data folder: the server, a worker, or a command."""

import errno
import gc
import os
import signal
import socket
import sys
from contextlib import nullcontext

import django
from django.conf import settings
from django.db import DatabaseError

from osa.config.folder import locked
from osa.engine.problems import Problem

_EVERYWHERE = ("0.0.0.0", "::")
_SECONDS_TO_FINISH = 5  # for the requests that are under way when the server is told to stop


def prepare() -> None:
    """Sets Django up, and creates or migrates the data folder."""
    os.umask(0o077)  # the folder may be one that others can list
    os.environ["DJANGO_SETTINGS_MODULE"] = "osa.config.settings"
    try:
        django.setup()
        from osa.config.databases import migrate

        with locked(settings.DATA_DIR / "migrate.lock", 600, "Another process is still migrating the data folder."):
            migrate()
    except (OSError, DatabaseError) as error:
        raise Problem(f"The data folder cannot be used: {error}. Name another in OSA_DATA_DIR.") from None


def serve(host: str, port: int) -> None:
    import uvicorn

    # Uvicorn stops in good order on either signal, and then raises it again.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: sys.exit(0))
    listener = _listen(host, port)
    own_name = socket.gethostname() if host in _EVERYWHERE else host
    os.environ["OSA_ALLOWED_HOSTS"] = f"{os.environ.get('OSA_ALLOWED_HOSTS', '')} {own_name}"
    prepare()
    from osa.config.asgi import application

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            if self.started:
                print(greeting, flush=True)

    greeting = _housekeep_and_greet("localhost" if host in _EVERYWHERE else host, listener.getsockname()[1])
    server = Server(
        uvicorn.Config(
            application,
            lifespan="on",
            log_config=None,
            access_log=False,
            server_header=False,
            ws_per_message_deflate=False,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        )
    )
    gc.freeze()  # or each full collection would pause every request to look through the libraries
    taken = f"Another server is using {settings.DATA_DIR}. Stop it, or name another folder in OSA_DATA_DIR."
    with nullcontext() if settings.BROKER_URL else locked(settings.DATA_DIR / "server.lock", 0, taken):
        server.run([listener])
    if not server.started:
        raise Problem("The server could not start. The lines above say why.")


def work() -> None:
    prepare()
    import osa.config.celery  # noqa: F401
    from osa.runtime import service

    service.work()


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Problem(f"Port {port} is taken by another program. Stop it, or choose another with --port.") from None
        raise Problem(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _housekeep_and_greet(host: str, port: int) -> str:
    from django.contrib.sessions.backends.db import SessionStore

    from osa.accounts.users import setup_token
    from osa.catalog import uploads

    SessionStore.clear_expired()
    uploads.sweep()
    address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    lines = [f"Open Stream Analytics is running at {address}", f"Its data is in {settings.DATA_DIR}"]
    if token := setup_token():
        lines.append(f"To create the first admin, open {address}/setup?token={token}")
    return "\n".join(lines)
