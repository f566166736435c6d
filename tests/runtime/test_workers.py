"""`osa serve` and `osa worker` as separate processes, with Redis as their broker."""

import os
import shutil
import signal
import socket
import sqlite3
import subprocess
from contextlib import ExitStack, closing

import pytest

from tests.runtime.examples import csv_target, delivered, event, pick, published, rest_stream, settled, total
from tests.support.needs import missing, wait_for
from tests.support.server import OSA, Server


@pytest.fixture
def launch(tmp_path):
    with ExitStack() as stack, (tmp_path / "processes.log").open("w") as log:

        def launch(*command, env=None):
            process = stack.enter_context(subprocess.Popen(command, env=env, cwd=tmp_path, stdout=log, stderr=log))
            stack.callback(process.kill)
            return process

        yield launch
    assert "Traceback" not in (tmp_path / "processes.log").read_text()


@pytest.fixture
def server(tmp_path, launch):
    if not shutil.which("redis-server"):
        missing("redis-server is not installed")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch("redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", "")
    wait_for(lambda: "Ready to accept" in (tmp_path / "processes.log").read_text())
    with Server(tmp_path, OSA_BROKER_URL=f"redis://127.0.0.1:{port}/0") as server:
        yield server.start().set_up()


def test_a_worker_that_thaws_after_losing_its_leases_repeats_nothing(server, launch):
    api, stream, target = server.api, rest_stream(server.api), csv_target(server.api)
    exploration = published(api, stream, total({"type": "running"}), targets=[target])

    def send(*seconds):
        api.post_events(stream, [event(second) for second in seconds])
        settled(api, exploration)
        delivered(server, target)

    first = launch(*OSA, "worker", env=server.environment)
    send(0, 1)
    second = launch(*OSA, "worker", env=server.environment)
    with closing(sqlite3.connect(server.data_dir / "eventlog.sqlite3", timeout=30)) as database:
        database.execute("begin immediate")  # or it might freeze with the database locked
        first.send_signal(signal.SIGSTOP)
        os.waitpid(first.pid, os.WUNTRACED)
    send(2, 3)
    first.send_signal(signal.SIGCONT)
    send(4, 5)
    second.terminate()
    assert second.wait(30) == 0
    send(6, 7, 100)
    totals = pick(api.results(exploration), "total")
    assert totals[:8] == list(range(1, 9))
    assert pick(delivered(server, target), "total") == [str(number) for number in totals]
