"""Results as CSV, whole and exact. A problem is raised by the call itself, before the first byte is given."""

import time
from collections.abc import Iterable, Iterator
from tempfile import SpooledTemporaryFile

from django.conf import settings

from osa.catalog.models import Item
from osa.connectors.formats.writers import csv_bytes
from osa.engine.problems import Problem
from osa.engine.schema import Schema
from osa.eventlog import batches, leases, logs
from osa.eventlog.models import Log, Reader
from osa.runtime import deliver, drafts, frames, origins, sheets, wiring
from osa.runtime.names import item_of, job_name, log_name

PATIENCE_SECONDS = 20
_PIECE = 2**20


def draft(item: Item, stage: int | None, history: str) -> Iterator[bytes]:
    """Unlike the preview, it reads all of the history, however many events that is."""
    declared, length = item.declared, drafts.history_length(history)
    if stage is not None and stage > len(declared.stages):
        raise Problem(f"“{item.name}” has no stage {stage}.", path=("stage",))
    wanted = drafts.Draft.of(declared.source, declared.stages[:stage], declared.time_zone)
    for index, outline in enumerate(wanted.outline.stages):
        if problem := outline.as_json()["problem"]:
            raise Problem(f"Put stage {index + 1} right first. {problem['message']}", path=("stages", index))
    log = _caught_up(wanted.log)
    return _spooled(log, _draft_csv(wanted, log, length))


def _draft_csv(draft: drafts.Draft, log: Log, length: int | None) -> Iterator[bytes]:
    plan = draft.outline.plan
    start, needed = drafts.history_start(log, length), plan.needed_fields()
    earliest = drafts.lead_in(plan, start)
    position = 0 if earliest is None else batches.position_of(log, earliest)
    pages = frames.read(log, position, log.events, Schema(field for field in plan.source if field.name in needed))
    yield csv_bytes(plan.schema.empty(), plan.schema)
    for step in drafts.replay(draft.run(plan), log, pages, earliest):
        yield csv_bytes(drafts.since(step[-1], start), plan.schema, header=False)


def published(item: Item) -> Iterator[bytes]:
    log = logs.find(log_name(item.pk))
    if log is None or not log.about:
        raise Problem(f"“{item.name}” has not been published, so it has no results.", code="not_published")
    log = _caught_up(log)
    return _spooled(log, sheets.csv_of(log, sheets.columns_of(log)))


def target(item: Item) -> Iterator[bytes]:
    """It comes from the target's log, so it is the same from any process and never ends in half a row."""
    log = logs.find(log_name(item.pk))
    if log is None:
        raise Problem(f"Nothing has been published to “{item.name}” yet.", code="not_published")
    log = _caught_up(log)
    return _spooled(log, sheets.csv_of(log, deliver.columns_of(wiring.target_spec(item), log)))


def _caught_up(log: Log) -> Log:
    """Its head once what is on its way has come, so that a download just after a publish is not a part of the whole."""
    deadline = time.monotonic() + PATIENCE_SECONDS

    def catch_up(log: Log) -> None:
        job = leases.find(job_name(item_of(log.name))) if log.name else None
        readers = Reader.objects.filter(job=job).exclude(role=wiring.REFERENCE).select_related("log")
        for reader in readers.all():
            catch_up(reader.log)
        goals = {reader.pk: reader.log for reader in readers.all()}
        while job and job.active and not job.error and _is_behind(log, goals):
            if time.monotonic() > deadline:
                raise Problem("The results are still being worked out. Try again in a moment.", code="busy")
            time.sleep(0.02)
            job = leases.find(job.name)

    catch_up(log)
    return logs.head(log.pk)


def _is_behind(log: Log, goals: dict[int, Log]) -> bool:
    if log.about and (origins.is_loading(log) or any(goal.ended for goal in goals.values())):
        return True  # until its job has finished
    readers = Reader.objects.filter(pk__in=goals)
    return any(reader.until is not None or reader.position < goals[reader.pk].events for reader in readers)


def _spooled(log: Log, pieces: Iterable[bytes]) -> Iterator[bytes]:
    """All of it is made first: a fault halfway must not leave a file that looks whole."""
    spool = SpooledTemporaryFile(32 * _PIECE, dir=str(settings.DATA_DIR))  # noqa: SIM115
    held = batches.count(log)
    for piece in pieces:
        spool.write(piece)
    if batches.count(log) != held or logs.find(log.name or "") != log:
        spool.close()
        raise Problem("The data was replaced while it was being downloaded. Try again.", code="conflict")
    spool.seek(0)

    def read() -> Iterator[bytes]:
        with spool:
            yield from iter(lambda: spool.read(_PIECE), b"")

    return read()
