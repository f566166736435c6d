"""Files that users upload. A definition names one by a handle, `<random>/<file name>`, and can name nothing else."""

import os
import re
import secrets
import shutil
import time
from collections.abc import Callable
from pathlib import Path

from django.conf import settings
from django.db import transaction

from osa import definitions
from osa.catalog.models import Use
from osa.connectors.file import FileSource
from osa.engine.problems import Problem

KEEP_UNUSED_SECONDS = 24 * 3600

_UNSAFE = r'\x00-\x1f\ud800-\udfff/\\:*?"<>|'
_HANDLE = re.compile(rf"[0-9a-f]{{32}}/[^{_UNSAFE}.][^{_UNSAFE}]*")
_MAX_NAME_BYTES = 200


def _folder() -> Path:
    return Path(settings.DATA_DIR) / "uploads"


def keep(file_name: str, write: Callable[[Path], object]) -> str:
    """Gives `write` a new place to put a file, and returns its handle once the file is on the disk."""
    name = re.sub(f"[{_UNSAFE}]", "_", file_name).encode()[-_MAX_NAME_BYTES:].decode(errors="ignore")
    handle = f"{secrets.token_hex(16)}/{name.strip('. ') or 'file'}"
    path = _folder() / handle
    _folder().mkdir(mode=0o700, exist_ok=True)
    path.parent.mkdir()
    try:
        write(path)
        with path.open("rb+") as file:
            os.fsync(file.fileno())
    except BaseException:
        drop(handle)
        raise
    return handle


def resolve(handle: str) -> Path:
    path = _folder() / handle
    if not (_HANDLE.fullmatch(handle) and len(path.name.encode()) <= _MAX_NAME_BYTES and path.is_file()):
        raise Problem(f"“{handle}” is not an uploaded file. Upload the file, or put it in a zip with its bundle.")
    return path


def drop(handle: str) -> None:
    shutil.rmtree((_folder() / handle).parent, ignore_errors=True)


def path_in(declared: definitions.Item) -> str | None:
    """The file that this definition names, if any."""
    source = getattr(declared, "source", None)
    return source.path if isinstance(source, FileSource) else None


def key_of(handle: str) -> str:
    return f"upload:{handle.partition('/')[0]}"


@transaction.atomic  # so that no item can take up a file between the check and its removal
def sweep() -> None:
    """Removes the uploads that no item uses, apart from recent ones: a wizard may still be open on them."""
    used = set(Use.objects.filter(key__range=("upload:", "upload;")).values_list("key", flat=True))
    for folder in _folder().glob("*"):
        if key_of(folder.name) not in used and _is_old(folder):
            shutil.rmtree(folder, ignore_errors=True)
    for part in filter(_is_old, Path(settings.DATA_DIR).glob("tmp*.upload*")):  # on its way in when a server died
        part.unlink(missing_ok=True)


def _is_old(path: Path) -> bool:
    try:
        return time.time() - path.stat().st_mtime > KEEP_UNUSED_SECONDS
    except FileNotFoundError:  # another request has just moved it
        return False
