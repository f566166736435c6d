"""Connects a published exploration to the logs that it reads and the targets that read it.

Each function here is one transaction, or part of its caller's, and fences the jobs that it affects.
"""

from typing import Any

from osa.catalog import lookup
from osa.catalog.models import Item
from osa.engine.schema import Schema
from osa.eventlog import leases, logs
from osa.eventlog.database import writing
from osa.eventlog.models import Job, Log, Reader
from osa.runtime import origins
from osa.runtime.names import job_name, log_name

SOURCE = "source"
REFERENCE = "reference"

Tables = dict[str, Any]  # a place in the source, and the log of each reference from there on, by the item's id


def start(spec: dict[str, Any], schema: Schema | None) -> None:
    """Starts an exploration's job, in place of any earlier version's. `schema` is that of its results."""
    name = log_name(spec["item"])
    with writing():
        source = logs.find(log_name(spec["source"])) or logs.create(log_name(spec["source"]), None, {})
        before, job = leases.find(job_name(spec["item"])), leases.assign(job_name(spec["item"]), spec)
        old = results = logs.find(name)
        if before and _takes_over(job, source):
            _inherit_references(job, spec.get("tables") or before.spec["tables"])
        else:
            _note_references(job, [], -1, None)
            source = _read_from_now(job, source)
            if old and (origins.is_file(source) or origins.is_file(old) or not old.about):
                results = None
        with logs.changing((results or logs.create(name, None, {})).pk) as results:
            results.about = origins.notes_for_results(source)
            results.fields = results.fields if schema is None else schema.as_json()
        published = before is None or before.spec["version"] != spec["version"]
        _subscribe(spec, results, published=published, redone=results != old and origins.is_file(results))
        if old:
            source_changed(old, results)
        logs.sweep()


def _takes_over(job: Job, source: Log) -> bool:
    """A new version goes on from the old one's position, unless it can do the whole of a file again."""
    whole = source.ended or origins.is_loading(source)
    return not whole and Reader.objects.filter(job=job, role=SOURCE, log=source).exists()


def _read_from_now(job: Job, source: Log) -> Log:
    Reader.objects.filter(job=job, role=SOURCE).delete()
    if origins.is_file(source):
        Reader.objects.create(job=job, role=SOURCE, log=source)
        return source
    if source.about.get("type") == "rest" and "root" not in source.about:
        logs.idle(source.pk)  # or windows that ended long ago would come out as new
        source = logs.head(source.pk)
    Reader.objects.create(
        job=job, role=SOURCE, log=source, start=source.events, position=source.events, clock=source.clock
    )
    return source


def stop(item_id: int) -> None:
    """Its results stay, and its targets still get those that they lack."""
    with writing():
        leases.remove(job_name(item_id))
        _unsubscribe(item_id)
        logs.sweep()


def source_changed(old: Log, new: Log) -> None:
    """Tells the explorations that read `old` that it was edited, or that `new` has taken its place."""
    with writing():
        for reader in Reader.objects.filter(log=old, role=SOURCE).select_related("job"):
            spec, retimed = reader.job.spec, old == new and old.era != new.era
            item = Item.objects.filter(pk=spec["item"]).first()
            zone = lookup.time_zone_of(item) if item else spec["time_zone"]  # which may be its stream's
            if retimed:  # the clocks that it noted are those of the old times
                Reader.objects.filter(pk=reader.pk).update(clock=None)
                spec["tables"] = [tables | {"clock": None} for tables in spec["tables"]]
            if old != new or retimed or zone != spec["time_zone"]:
                start(spec | {"time_zone": zone}, Log.objects.get(name=log_name(spec["item"])).schema)
            elif reader.job.error:
                leases.assign(reader.job.name)
        logs.sweep()


def reference_replaced(old: Log) -> None:
    """The new rows take effect after the events that have been accepted so far."""
    with writing():
        for job in Job.objects.filter(reader__log=old, reader__role=REFERENCE, active=True):
            source = Reader.objects.get(job=job, role=SOURCE).log
            _note_references(leases.assign(job.name), job.spec["tables"], source.events, source.clock)
        logs.sweep()


def _note_references(job: Job, earlier: list[Tables], position: int, clock: int | None) -> None:
    """Records which state of each reference holds from a place on, and keeps the states from being swept."""
    job.spec["tables"] = [*earlier, {"position": position, "clock": clock, "logs": _references_now(job)}]
    job.save(update_fields=["spec"])
    Reader.objects.filter(job=job, role=REFERENCE).delete()
    needed = {log_id for tables in job.spec["tables"] for log_id in tables["logs"].values()}
    Reader.objects.bulk_create(Reader(job=job, role=REFERENCE, log_id=log_id) for log_id in needed)


def _references_now(job: Job) -> dict[str, int]:
    return {str(item_id): Log.objects.get(name=log_name(item_id)).pk for item_id in job.spec["references"].values()}


def _inherit_references(job: Job, before: list[Tables]) -> None:
    """A new version's replay sees what the old one saw, except where a reference had other fields then."""
    now = _references_now(job)

    def inherited(tables: Tables) -> Tables:
        held = {key: tables["logs"].get(key, log_id) for key, log_id in now.items()}
        alike = {key: old for key, old in held.items() if logs.head(old).fields == logs.head(now[key]).fields}
        return tables | {"logs": now | alike}

    *earlier, last = before
    _note_references(job, [inherited(tables) for tables in earlier], last["position"], last["clock"])


def _origin(exploration_id: int, file: str | None = None) -> str:
    """Marks a target's rows, and the reader that brings them, with the exploration and the file they come from."""
    return f"{exploration_id}/" if file is None else f"{exploration_id}/{file}/"


def deliveries(exploration_id: int) -> list[Reader]:
    return list(Reader.objects.filter(role__startswith=_origin(exploration_id), until=None).select_related("job"))


def _unsubscribe(exploration_id: int) -> None:
    for reader in deliveries(exploration_id):
        Reader.objects.filter(pk=reader.pk).update(until=reader.log.events)
        leases.assign(reader.job.name)


def _subscribe(spec: dict[str, Any], results: Log, *, published: bool, redone: bool) -> None:
    _unsubscribe(spec["item"])
    origin = _origin(spec["item"], results.about["file"])
    for target in Item.objects.filter(pk__in=spec["targets"]):
        job, rows = open_target(target), Log.objects.get(name=log_name(target.pk))
        # Rows from an earlier pass over the same file no longer hold. Other explorations' rows always stay.
        append = target.declared.sink.append
        if redone or (published and not append):
            outdated = origin if append else _origin(spec["item"])
            Reader.objects.filter(job=job, role__startswith=outdated).delete()
            logs.withdraw(rows, outdated)
            Job.objects.filter(pk=job.pk).update(state={})
        Reader.objects.create(job=job, role=origin, log=results, start=results.events, position=results.events)


def target_spec(target: Item) -> dict[str, Any]:
    shape = lookup.shape_of(target)
    fields = None if shape is None else shape.as_json()
    return {"work": "deliver", "item": target.pk, "file_name": target.declared.sink.file_name, "shape": fields}


def open_target(target: Item) -> Job:
    with writing():
        if not logs.find(log_name(target.pk)):
            logs.create(log_name(target.pk), None, {})
        return leases.assign(job_name(target.pk), target_spec(target))
