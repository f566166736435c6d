"""The job of a CSV target.

Results are copied to the target's own log, and its file is that log as text. So the file can always be
written again: when its columns change, when rows are withdrawn, or when it is missing.
"""

import os
from collections.abc import Generator
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from django.conf import settings

from osa.connectors.csv_sink import append_csv
from osa.engine.schema import Schema
from osa.eventlog import batches, logs
from osa.eventlog.batches import Events
from osa.eventlog.leases import Lease
from osa.eventlog.models import Log, Reader
from osa.runtime import frames, sheets
from osa.runtime.names import job_name, log_name
from osa.runtime.turns import Steps, Wait


def folder_of(target_id: int) -> Path:
    return Path(settings.DATA_DIR) / "targets" / str(target_id)


def columns_of(spec: dict[str, Any], rows: Log) -> Schema:
    """The target's shape, or else every field of the rows that it holds. With none yet, those that are on their way."""
    if spec["shape"]:
        return Schema.from_json(spec["shape"])
    coming = Log.objects.filter(reader__job__name=job_name(spec["item"]), reader__until=None).order_by("pk")
    return sheets.all_fields(batches.schemas(rows) or map(frames.schema_of, coming))


def deliver(lease: Lease) -> Steps:
    file = _File(lease)
    readers = list(Reader.objects.filter(job=lease.job).select_related("log").order_by("pk"))
    lease.follow(reader.log.name for reader in readers)
    while True:
        file.repair()
        for reader in readers.copy():
            if not (yield from _copy(lease, reader, file)):
                readers.remove(reader)
        file.repair()
        if not readers:
            with lease.commit():
                lease.job.active = False
            return
        yield Wait()


def _copy(lease: Lease, reader: Reader, file: "_File") -> Generator[None, None, bool]:
    """Delivers what the reader has not read. Tells whether more may come."""
    results = logs.head(reader.log_id)
    for runs in batches.pages(results, reader.position, results.events if reader.until is None else reader.until):
        with lease.commit(), logs.changing(file.log_id) as rows:
            for events in runs:
                logs.append(rows, events.frame, events.schema, origin=reader.role)
                file.add(events)
            reader.position = runs[-1].stop
            reader.save(update_fields=["position"])
        if reader.position < results.events:
            yield
    if reader.until is not None:
        with lease.commit():
            reader.delete()
            logs.sweep()
        return False
    return not results.ended


class _File:
    """The job's state says how long the file is and what its columns are. Without that, it is to be written anew."""

    def __init__(self, lease: Lease) -> None:
        self._lease, self._spec, self._state = lease, lease.job.spec, lease.job.state
        self._path = folder_of(self._spec["item"]) / self._spec["file_name"]
        self.log_id = Log.objects.get(name=log_name(self._spec["item"])).pk

    def _is_sound(self) -> bool:
        written = self._state.get("spec") == self._spec
        return written and self._path.is_file() and self._path.stat().st_size >= self._state["length"]

    def add(self, events: Events) -> None:
        """Call it inside the commit, so that a holder that has lost its lease cannot touch the file."""
        columns = Schema.from_json(self._state.get("columns", []))
        fits = self._spec["shape"] or (
            self._state.get("filled") and all(name in columns for name in events.schema.names)
        )
        if fits and self._is_sound():
            self._state["length"] = append_csv(self._path, self._state["length"], *sheets.under(columns, events))
        else:
            self._state.clear()

    def repair(self) -> None:
        if self._is_sound():
            return
        rows = logs.head(self.log_id)
        columns = columns_of(self._spec, rows)
        with self._lease.commit():
            self._state.clear()
            self._path.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=self._path.parent, prefix=".", delete=False) as draft:
            try:
                draft.writelines(sheets.csv_of(rows, columns))
                draft.flush()
                os.fsync(draft.fileno())
                with self._lease.commit():
                    Path(draft.name).replace(self._path)
                    for other in set(self._path.parent.iterdir()) - {self._path}:
                        other.unlink()
                    filled = bool(batches.schemas(rows))
                    self._state.update(spec=self._spec, length=draft.tell(), columns=columns.as_json(), filled=filled)
            finally:
                Path(draft.name).unlink(missing_ok=True)
