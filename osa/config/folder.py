"""The data folder, which holds everything that the server stores."""

import os
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from platformdirs import user_data_path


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
