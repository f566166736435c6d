"""Results as CSV, whole and exact. A problem is raised by the call itself, before the first byte is given."""

import time
from collections.abc import Iterable, Iterator
from functools import cache
from tempfile import SpooledTemporaryFile

from django.conf import settings

from osa.catalog.models import Item
from osa.connectors.formats.writers import csv_bytes
from osa.engine.problems import Problem
from osa.eventlog import batches, leases, logs
from osa.eventlog.models import Log, Reader
from osa.runtime import deliver, drafts, frames, origins, sheets, wiring
from osa.runtime.names import REFERENCE, item_of, job_name, log_name
from osa.runtime.places import Inputs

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
    inputs = wanted.inputs.with_heads({key: _caught_up(log) for key, log in wanted.inputs.logs.items()})
    return _spooled(_draft_csv(wanted, inputs, length), *inputs.logs.values())


def _draft_csv(draft: drafts.Draft, inputs: Inputs, length: int | None) -> Iterator[bytes]:
    plan, start = draft.outline.plan, drafts.history_start(inputs.source, length)
    earliest, needed = drafts.lead_in(plan, start), draft.inputs.needed(plan)
    pages = {
        key: frames.read(log, 0 if earliest is None else batches.position_of(log, earliest), log.events, needed[key])
        for key, log in inputs.logs.items()
    }
    yield csv_bytes(plan.schema.empty(), plan.schema)
    for step in drafts.replay(draft.run(), inputs, pages, earliest):
        yield csv_bytes(frames.since(step[-1], start), plan.schema, header=False)


def published(item: Item) -> Iterator[bytes]:
    log = drafts.current(log_name(item.pk))
    if log is None:
        raise Problem(f"“{item.name}” has not been published, so it has no results.", code="not_published")
    log = _caught_up(log)
    return _spooled(sheets.csv_of(log, sheets.columns_of(log)), log)


def target(item: Item) -> Iterator[bytes]:
    """It comes from the target's log, so it is the same from any process and never ends in half a row."""
    log = logs.find(log_name(item.pk))
    if log is None:
        raise Problem(f"Nothing has been published to “{item.name}” yet.", code="not_published")
    log = _caught_up(log)
    return _spooled(sheets.csv_of(log, deliver.columns_of(wiring.target_spec(item), log)), log)


def _caught_up(log: Log) -> Log:
    """Its head once what is on its way has come, so that a download just after a publish is not a part of the whole."""
    deadline = time.monotonic() + PATIENCE_SECONDS

    @cache  # several paths may lead to one log
    def catch_up(log: Log) -> None:
        job = leases.find(job_name(item_of(log.name))) if log.name else None
        readers = Reader.objects.filter(job=job).exclude(role=REFERENCE).select_related("log")
        for reader in readers.all():
            catch_up(reader.log)
        goals = {reader.pk: reader.log for reader in readers.all()}
        can_start = all(goal.about and goal.fields for goal in goals.values()) or not log.about
        while job and job.active and not job.error and can_start and _is_behind(log, goals):
            if time.monotonic() > deadline:
                raise Problem("The results are still being worked out. Try again in a moment.", code="busy")
            time.sleep(0.02)
            job = leases.find(job.name)

    catch_up(log)
    return logs.head(log.pk)


def _is_behind(log: Log, goals: dict[int, Log]) -> bool:
    if origins.is_loading(log):
        return True  # until its job has finished
    readers = Reader.objects.filter(pk__in=goals)
    if log.about and any(goals[reader.pk].ended and not reader.ended for reader in readers):
        return True
    return any(reader.until is not None or reader.position < goals[reader.pk].events for reader in readers)


def _spooled(pieces: Iterable[bytes], *read_from: Log) -> Iterator[bytes]:
    """All of it is made first: a fault halfway must not leave a file that looks whole."""
    spool = SpooledTemporaryFile(32 * _PIECE, dir=str(settings.DATA_DIR))  # noqa: SIM115
    held = list(map(batches.count, read_from))
    for piece in pieces:
        spool.write(piece)
    if list(map(batches.count, read_from)) != held or any(logs.find(log.name or "") != log for log in read_from):
        spool.close()
        raise Problem("The data was replaced while it was being downloaded. Try again.", code="conflict")
    spool.seek(0)

    def read() -> Iterator[bytes]:
        with spool:
            yield from iter(lambda: spool.read(_PIECE), b"")

    return read()
