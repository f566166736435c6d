"""Imports a bundle, all or nothing."""

import posixpath
import shutil
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from django.conf import settings
from django.db import transaction

from osa import definitions
from osa.accounts.models import User
from osa.catalog import fields, items, plans, records, uploads
from osa.catalog.models import Item, key_of
from osa.definitions import Exploration, Shape
from osa.definitions.bundle import load_bundle, parse_bundle
from osa.engine.problems import Problem, located

MAX_ZIP_ENTRIES = 20_000
MAX_ZIP_RATIO = 200  # real data packs to no less than a hundredth or so
_ALWAYS_UNPACKED = 256 * 2**20


def import_file(user: User, file: IO[bytes]) -> list[Item]:
    """Imports a bundle's JSON, or a zip of it and its files. Each item comes after those that it uses."""
    is_zip = file.read(2) == b"PK"
    file.seek(0)
    if not is_zip:
        return _import(user, _load(file), None)
    try:
        with ZipFile(file) as archive, ExitStack() as unless_imported:
            packed = _Zip(archive, file.seek(0, 2), unless_imported)
            imported = _import(user, packed.document, packed)
            unless_imported.pop_all()
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError):
        raise Problem("The zip is damaged. Make it again, and send that.") from None
    return imported


def _load(file: IO[bytes]) -> Any:
    text = file.read(settings.MAX_JSON_BYTES + 1)
    if len(text) > settings.MAX_JSON_BYTES:
        raise Problem(f"A bundle’s JSON may hold {settings.MAX_JSON_BYTES // 2**20} MB at most.", code="too_large")
    return load_bundle(text)


class _Zip:
    """Files are found in the zip's own list and stored as uploads, so no name in it ever becomes a path."""

    def __init__(self, archive: ZipFile, size: int, undo: ExitStack) -> None:
        if len(archive.infolist()) > MAX_ZIP_ENTRIES:
            raise Problem(f"A zip may hold {MAX_ZIP_ENTRIES:,} files at most.", code="too_large")
        self._archive, self._undo = archive, undo
        self._room = min(max(size * MAX_ZIP_RATIO, _ALWAYS_UNPACKED), settings.MAX_UPLOAD_BYTES)
        self._entries = {_normal(entry.filename): entry for entry in archive.infolist() if not entry.is_dir()}
        self._handles: dict[str, str] = {}
        name = self._bundle_name()
        self._folder = posixpath.dirname(name)
        with self._open(self._entries[name]) as file:
            self.document = _load(file)

    def upload(self, path: str) -> str:
        """The handle of the file that the bundle knows as `path`."""
        name = _normal(posixpath.join(self._folder, _normal(path)))
        if name not in self._entries or name.startswith(("/", "../")):
            raise Problem(f"The zip has no file “{path}”. A path starts at the bundle, and stays inside the zip.")
        if name not in self._handles:
            self._handles[name] = uploads.keep(posixpath.basename(name), lambda to: self._unpack(name, to))
            self._undo.callback(uploads.drop, self._handles[name])
        return self._handles[name]

    def _unpack(self, name: str, to: Path) -> None:
        with self._open(self._entries[name]) as packed, to.open("wb") as file:
            shutil.copyfileobj(packed, file)

    def _open(self, entry: ZipInfo) -> IO[bytes]:
        if entry.flag_bits & 1 or entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) or entry.header_offset < 0:
            raise Problem(f"“{entry.filename}” cannot be unpacked. Make a plain zip, with no password.")
        self._room -= entry.file_size  # reading stops at this size, whatever the packed bytes hold
        if self._room < 0:
            most = f"{MAX_ZIP_RATIO} times its size, and to {settings.MAX_UPLOAD_BYTES // 2**30} GB at most"
            raise Problem(f"The zip is too large when unpacked. It may grow to {most}.", code="too_large")
        return self._archive.open(entry)

    def _bundle_name(self) -> str:
        names = [name for name in self._entries if name.lower().endswith(".json") and "/._" not in f"/{name}"]
        names = [name for name in names if posixpath.basename(name).lower() == "bundle.json"] or names
        top = min((name.count("/") for name in names), default=0)
        names = [name for name in names if name.count("/") == top]
        if len(names) != 1:
            found = "several JSON files" if names else "no JSON file"
            raise Problem(f"The zip has {found}. Put the bundle in it under the name bundle.json.")
        return names[0]


def _normal(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/"))


def _import(user: User, document: Any, packed: _Zip | None) -> list[Item]:
    bundle = parse_bundle(document, lambda space, name: Item.objects.filter(key=key_of(space, name)).exists())
    places = {key_of(item["kind"], item["name"].strip()): index for index, item in enumerate(document["items"])}
    shapes = {declared.name: declared.as_schema() for declared in bundle if isinstance(declared, Shape)}

    @contextmanager
    def at(declared: definitions.Item) -> Iterator[None]:
        prefix = f"{declared.kind.capitalize()} “{declared.name}”: "
        with located("items", places[key_of(declared.kind, declared.name)], prefix=prefix):
            yield

    ready = []
    for declared in bundle:
        with at(declared):
            items.require_right(user, declared.kind)
            records.refuse_taken_name(declared)
            declared = _with_upload(declared, packed) if packed else declared
            shape = shapes.get(getattr(declared, "shape", "")) or fields.named_shape(declared)
            ready.append((Item(owner=user, fields=fields.find(declared, shape)), declared))
    with transaction.atomic():
        for item, declared in ready:
            with at(declared):
                items.store(item, declared)
                if isinstance(declared, Exploration):
                    plans.checked_fields(declared)
    return [item for item, _ in ready]


def _with_upload(declared: definitions.Item, packed: _Zip) -> definitions.Item:
    if (path := uploads.path_in(declared)) is None:
        return declared
    settings = declared.as_json()
    with located("source", "path"):
        settings["source"]["path"] = packed.upload(path)
    return definitions.parse_item(settings)
