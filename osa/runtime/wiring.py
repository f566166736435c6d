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
from osa.eventlog.notices import announce
from osa.runtime import origins, readers
from osa.runtime.names import INPUT_ROLES, REFERENCE, job_name, log_name
from osa.runtime.places import Inputs, Place, clock_at


def start(spec: dict[str, Any], schema: Schema | None) -> None:
    """Starts an exploration's job, in place of any earlier version's. `schema` is that of its results."""
    name = log_name(spec["item"])
    with writing():
        named = readers.logs_named_in(spec).items()
        inputs = Inputs({key: logs.find(log) or logs.create(log, None, {}) for key, log in named})
        before, job = leases.find(job_name(spec["item"])), leases.assign(job_name(spec["item"]), dict(spec))
        old = results = logs.find(name)
        from_file = origins.starts_with_file(inputs.source)
        if before and old and readers.can_take_over(job, inputs, old):
            readers.take_over(job, before.spec, inputs, old)
        else:
            readers.begin(job, inputs)
            if old and (from_file or origins.starts_with_file(old) or not old.about):
                results = None
        with logs.changing((results or logs.create(name, None, {})).pk) as results:
            results.about = origins.notes_for_results(inputs.source, inputs.logs.values())
            results.fields = results.fields if schema is None else schema.as_json()
            logs.advance(results, clock_at(map(Place.of, readers.of_job(job))))
        published = before is None or before.spec["version"] != spec["version"]
        _subscribe(spec, results, published=published, redone=results != old and from_file)
        if old:
            source_changed(old, results)
        logs.sweep()


def stop(item_id: int) -> None:
    """Its results stay, and its targets still get those that they lack."""
    with writing():
        leases.remove(job_name(item_id))
        announce(log_name(item_id))  # so that previews of its results say so
        _unsubscribe(item_id)
        logs.sweep()


def source_changed(old: Log, new: Log) -> None:
    """Tells the explorations that read `old` that it was edited, or that `new` has taken its place."""
    with writing():
        for name in list(
            Job.objects.filter(reader__log=old, reader__role__in=INPUT_ROLES).values_list("name", flat=True)
        ):
            reader = Reader.objects.filter(job__name=name, log=old, role__in=INPUT_ROLES).select_related("job").first()
            if reader:  # else it has been started again already, along with another of its inputs
                _input_changed(reader, replaced=old != new, retimed=old == new and old.era != new.era)
        logs.sweep()


def _input_changed(reader: Reader, *, replaced: bool, retimed: bool) -> None:
    job = reader.job
    item = Item.objects.filter(pk=job.spec["item"]).first()
    zone = lookup.time_zone_of(item) if item else job.spec["time_zone"]  # which may be its stream's
    if retimed:
        readers.forget_clocks(reader)
    if replaced or retimed or zone != job.spec["time_zone"]:
        start(job.spec | {"time_zone": zone}, Log.objects.get(name=log_name(job.spec["item"])).schema)
    elif job.error:
        leases.assign(job.name)


def reference_replaced(old: Log) -> None:
    with writing():
        for job in Job.objects.filter(reader__log=old, reader__role=REFERENCE, active=True):
            readers.change_references(leases.assign(job.name))
        logs.sweep()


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
