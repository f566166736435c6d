"""The data folder, which holds everything that the server stores."""

import os
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from platformdirs import user_data_path

from osa.engine.problems import Problem


def data_folder() -> Path:
    """The folder, made if need be. All that is stored in it is for its owner alone."""
    folder = Path(os.environ.get("OSA_DATA_DIR") or user_data_path("osa", appauthor=False)).expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    """The key that signs sessions. The first process to ask makes it."""
    path = folder / "secret.key"
    if not path.exists():
        with NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)  # unlike a rename, it cannot replace the key of a process that was quicker
    return path.read_text()


@contextmanager
def locked(path: Path, wait: float, refusal: str) -> Iterator[None]:
    """Keeps other processes out. SQLite's lock works on every system, and ends with the process."""
    with closing(sqlite3.connect(path, timeout=wait)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise Problem(refusal) from None
        yield
