"""Decides where a published version begins in the logs that it reads, and which references it sees from where on.

It works on the job's `spec`, in the caller's transaction:

- `tables` lists the states of the references: `logs` by the item's id, and the places `from` which they hold.
- `given` is a time up to which results are not wanted, as when a version with other inputs has given them.
"""

from typing import Any

from osa.eventlog import logs
from osa.eventlog.models import Job, Log, Reader
from osa.runner.run import later, lowest_first
from osa.runtime import origins, timekeeping
from osa.runtime.names import INPUT_ROLES, OTHER, REFERENCE, SOURCE, log_name
from osa.runtime.places import Inputs, Place, Places, clock_at

Tables = dict[str, Any]


def of_job(job: Job) -> list[Reader]:
    """One for each log of events that it reads."""
    return list(Reader.objects.filter(job=job, role__in=INPUT_ROLES).select_related("log").order_by("pk"))


def logs_named_in(spec: dict[str, Any]) -> dict[str | None, str]:
    return {None: log_name(spec["source"])} | {name: log_name(item_id) for name, item_id in spec["streams"].items()}


def begin(job: Job, inputs: Inputs) -> None:
    """A file is read from its start, and with it all the other inputs. A live source is read from now."""
    places, job.spec["given"] = dict.fromkeys(inputs.logs, Place()), None
    if not origins.starts_with_file(inputs.source):
        timekeeping.bring_up_to_date(inputs.logs.values())  # or windows that ended long ago would come out as new
        places = {key: Place.at_head(logs.head(key)) for key in inputs.logs}
        loaded = [places[key] for key, log in inputs.logs.items() if not origins.is_loading(log)]
        if len(loaded) < len(places) and (clock := clock_at(loaded)) is not None:
            job.spec["given"] = clock - 1  # as though the files had been there all along
    _put(job, inputs, places, {key: place.position for key, place in places.items()})
    _note_references(job, [], {})


def can_take_over(job: Job, inputs: Inputs, results: Log) -> bool:
    """A new version goes on from the old one's places, unless one of them is a single pass over whole files."""
    whole = all(map(origins.is_whole, inputs.logs.values())) or origins.is_whole(results)
    return not whole and Reader.objects.filter(job=job, role=SOURCE, log=inputs.source).exists()


def take_over(job: Job, before: dict[str, Any], inputs: Inputs, results: Log) -> None:
    """With other inputs, the old places mean nothing, so it goes on from the time that the results had reached."""
    old = {reader.log_id: reader for reader in of_job(job)}
    job.spec["given"] = before["given"]
    if old.keys() != inputs.logs.keys() or bool(before["streams"]) != bool(job.spec["streams"]):
        job.spec["given"] = later(before["given"], _given_by(list(old.values()), results))
        starts = {key: old[key].start if key in old else log.events for key, log in inputs.logs.items()}
        timekeeping.bring_up_to_date(inputs.logs.values())
        _put(job, inputs, dict.fromkeys(inputs.logs, Place()), starts)
    _inherit_references(job, before["tables"], inputs.places)


def _given_by(readers: list[Reader], results: Log) -> int | None:
    """An input that was never published gave the old version no clock, and so it gave no results."""
    clock = clock_at(Place.of(reader) for reader in readers if reader.log.about or reader.role == SOURCE)
    reached = max([clock, *(reader.log.newest for reader in readers)], key=lowest_first)
    newest = min(results.newest, reached, key=lowest_first)  # results may be left from another source
    return later(None if clock is None else clock - 1, newest)


def _put(job: Job, inputs: Inputs, places: Places, starts: dict[int, int]) -> None:
    Reader.objects.filter(job=job, role__in=INPUT_ROLES).delete()
    for key, place in places.items():
        role = SOURCE if key == inputs.source.pk else OTHER
        Reader.objects.create(job=job, role=role, log_id=key, start=starts[key], **place._asdict())


def forget_clocks(reader: Reader) -> None:
    """For a log whose events have been given new times."""
    Reader.objects.filter(pk=reader.pk).update(clock=None)
    spec, key = reader.job.spec, str(reader.log_id)
    spec["given"] = None
    for tables in spec["tables"][1:]:
        tables["from"][key] = Place(tables["from"][key][0])
    reader.job.save(update_fields=["spec"])


def change_references(job: Job) -> None:
    """Their present rows take effect after the events that have been accepted so far."""
    _note_references(job, job.spec["tables"], {str(each.log_id): Place.at_head(each.log) for each in of_job(job)})


def _note_references(job: Job, earlier: list[Tables], places: dict[str, Place]) -> None:
    """Records which state of each reference holds from these places on, and keeps the states from being swept."""
    job.spec["tables"] = [*earlier, {"from": places, "logs": _references_now(job)}]
    job.save(update_fields=["spec"])
    Reader.objects.filter(job=job, role=REFERENCE).delete()
    needed = {log_id for tables in job.spec["tables"] for log_id in tables["logs"].values()}
    Reader.objects.bulk_create(Reader(job=job, role=REFERENCE, log_id=log_id) for log_id in needed)


def _references_now(job: Job) -> dict[str, int]:
    return {str(item_id): Log.objects.get(name=log_name(item_id)).pk for item_id in job.spec["references"].values()}


def _inherit_references(job: Job, before: list[Tables], heads: Places) -> None:
    """A new version's replay sees what the old one saw, except where a reference had other fields then.

    A new input is read up to its present head before any of those changes, so that it holds none of them up.
    """
    now = _references_now(job)

    def inherited(tables: Tables) -> Tables:
        held = {key: tables["logs"].get(key, log_id) for key, log_id in now.items()}
        alike = {key: old for key, old in held.items() if logs.head(old).fields == logs.head(now[key]).fields}
        places = {str(key): tables["from"].get(str(key), head) for key, head in heads.items()}
        return {"from": places if tables["from"] else {}, "logs": now | alike}

    *earlier, last = map(inherited, before)
    _note_references(job, earlier, last["from"])
