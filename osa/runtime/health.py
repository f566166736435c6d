"""How an item is doing: what has gone in and out, what waits, and what is wrong."""

from typing import Any

from osa.catalog.models import Item
from osa.eventlog import batches, leases
from osa.eventlog.models import Job, Log, Reader
from osa.runtime import origins, reading, wiring
from osa.runtime.moments import iso
from osa.runtime.names import job_name


def status(item: Item) -> dict[str, Any]:
    """`events` counts a stream's events, an exploration's results, or those delivered to a target."""
    log, job = reading.log_of(item) or Log(), leases.find(job_name(item.pk))
    answer = {"events": log.events, "last_event_at": iso(log.arrived_at), "set_aside": log.set_aside, "late": log.late}
    if item.kind == "exploration":
        counts = diagnostics(item)
        return answer | {key: counts[key] for key in ("state", "error", "backlog", "late")}
    error = job.error if job else None
    if item.kind != "target":
        return answer | {"state": "failing" if error else stream_state(log), "error": error, "backlog": 0}
    readers = list(Reader.objects.filter(job__name=job_name(item.pk)).select_related("log"))
    backlog = sum(map(_backlog, readers))
    busy = backlog or any(reader.until is None and not reader.log.ended for reader in readers)
    state = "failing" if error else "running" if busy else "idle"
    return answer | {"state": state, "error": error, "backlog": backlog, "events": _rows_held(log)}


def stream_state(log: Log) -> str:
    if log.ended:
        return "ended"
    return "loading" if origins.is_loading(log) else "live" if log.events else "waiting"


def _rows_held(log: Log) -> int:
    return batches.count(log) if log.pk else 0


def _backlog(reader: Reader) -> int:
    return (reader.log.events if reader.until is None else reader.until) - reader.position


def diagnostics(item: Item) -> dict[str, Any]:
    """Read against the flow, so that whatever is counted as consumed has its results counted too."""
    reader = Reader.objects.filter(job__name=job_name(item.pk), role=wiring.SOURCE).select_related("job", "log").first()
    delivered = [delivery.position for delivery in wiring.deliveries(item.pk)]
    produced = (reading.log_of(item) or Log()).events
    answer = {"produced": produced, "outgoing": min(delivered, default=produced)}
    if reader is None:
        idle = dict.fromkeys(("incoming", "consumed", "backlog", "late"), 0)
        return answer | idle | {"state": "draft", "error": None, "version": None}
    error = reader.job.error or _trouble_upstream(reader)
    return answer | {
        "state": "failing" if error else "running" if reader.job.active else "finished",
        "error": error,
        "version": reader.job.spec["version"],
        "incoming": reader.log.events - reader.start,
        "consumed": reader.position - reader.start,
        "backlog": _backlog(reader),
        "late": reader.late,
    }


def _trouble_upstream(reader: Reader) -> str | None:
    source = Item.objects.filter(pk=reader.job.spec["source"]).first()
    if source is None or not reader.job.active:
        return None
    if source.kind == "exploration" and source.published_id is None:
        return f"It reads “{source.name}”, which is not published."
    error = Job.objects.filter(name=job_name(source.pk)).values_list("error", flat=True).first()
    return f"It reads “{source.name}”, which has stopped. {error}" if error else None
