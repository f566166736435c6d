"""A real `osa serve` process, on a free port and a data folder of its own."""

import os
import re
import signal
import subprocess
import sys

from tests.support.api import Api, ok
from tests.support.needs import wait_for

OSA = [sys.executable, "-m", "osa"]
ADMIN, PASSWORD = "ada", "correct horse battery"


class Server:
    def __init__(self, folder, **environment):
        self.data_dir = folder / "data"
        self.environment = os.environ | {"OSA_DATA_DIR": str(self.data_dir)} | environment
        self.port = 0
        self.process = None
        self.api = None  # the admin's client, after set_up()
        self._log = folder / "server.log"
        self._clients = []
        self._log.touch()

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        for client in self._clients:
            client.close()
        if self.process:
            self.stop(signal.SIGKILL)
        print(self.output)
        assert "Traceback" not in self.output, "the server logged an exception"

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def socket_url(self):
        return f"ws://127.0.0.1:{self.port}"

    @property
    def output(self):
        """What it has printed, over all its runs."""
        return self._log.read_text()

    @property
    def setup_url(self):
        return re.findall(r"http://\S+/setup\?token=\w+", self.output)[-1]

    def start(self, *options):
        """Returns once it is ready. It keeps its port from one run to the next."""
        printed_before = len(self.output)
        with self._log.open("a") as log:
            command = [*OSA, "serve", "--port", str(self.port), *options]
            self.process = subprocess.Popen(command, env=self.environment, stdout=log, stderr=log)

        def ready():
            assert self.process.poll() is None, self.output
            return re.search(r"running at http://\S+:(\d+)\n", self.output[printed_before:])

        self.port = int(wait_for(ready, 90)[1])
        return self

    def stop(self, how=signal.SIGTERM):
        """Returns its exit status."""
        self.process.send_signal(how)
        try:
            return self.process.wait(30)
        finally:
            self.process.kill()

    def restart(self, how=signal.SIGTERM):
        self.stop(how)
        self.start()

    def command(self, *arguments, input=None):
        """Runs another `osa` command on its data folder."""
        command = [*OSA, *arguments]
        return subprocess.run(command, env=self.environment, input=input, capture_output=True, text=True, timeout=90)

    def client(self, token=None):
        self._clients.append(Api(self.url, token))
        return self._clients[-1]

    def set_up(self):
        """Creates the first admin through the printed link."""
        session = self.client()
        ok(session.post("setup/", json={"token": self.setup_url.split("=")[1], "name": ADMIN, "password": PASSWORD}))
        session.headers["X-CSRFToken"] = session.cookies["csrftoken"]
        self.api = self._with_token(session)
        return self

    def add_user(self, name, role):
        """A client with the new user's token. Their password is PASSWORD."""
        ok(self.api.post("users/", json={"name": name, "role": role, "password": PASSWORD}))
        session = self.client()
        session.sign_in(name, PASSWORD)
        return self._with_token(session)

    def _with_token(self, session):
        return self.client(ok(session.post("tokens/", json={"name": "Tests"}))["token"])
