"""A real `osa serve` on a temporary data folder, for the benchmarks that go through the server."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.server import Server


@contextmanager
def served() -> Iterator[Server]:
    with TemporaryDirectory(prefix="osa-benchmark-") as folder:
        server = Server(Path(folder)).start()
        try:
            yield server.set_up()
        finally:
            server.stop()
