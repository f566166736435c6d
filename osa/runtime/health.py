"""How an item is doing: what has gone in and out, what waits, and what is wrong."""

from typing import Any

from osa.catalog.models import Item
from osa.eventlog import batches, leases
from osa.eventlog.models import Log, Reader
from osa.runtime import lineage, origins, readers, reading, timekeeping, wiring
from osa.runtime.moments import iso
from osa.runtime.names import job_name


def status(item: Item) -> dict[str, Any]:
    """`events` counts a stream's events, an exploration's results, or those delivered to a target."""
    log, job = reading.log_of(item) or Log(), leases.find(job_name(item.pk))
    answer = {"events": log.events, "last_event_at": iso(log.arrived_at), "set_aside": log.set_aside, "late": log.late}
    if item.kind == "exploration":
        counts = diagnostics(item)
        return answer | {key: counts[key] for key in ("state", "error", "backlog", "late", "held_by")}
    error, answer["held_by"] = job.error if job else None, None
    if item.kind != "target":
        return answer | {"state": "failing" if error else stream_state(log), "error": error, "backlog": 0}
    deliveries = list(Reader.objects.filter(job__name=job_name(item.pk)).select_related("log"))
    backlog = sum(map(_backlog, deliveries))
    busy = backlog or any(reader.until is None and not reader.log.ended for reader in deliveries)
    state = "failing" if error else "running" if busy else "idle"
    return answer | {"state": state, "error": error, "backlog": backlog, "events": _rows_held(log)}


def stream_state(*inputs: Log) -> str:
    if all(log.ended for log in inputs):
        return "ended"
    if any(map(origins.is_loading, inputs)):
        return "loading"
    return "live" if any(log.events for log in inputs) else "waiting"


def _rows_held(log: Log) -> int:
    return batches.count(log) if log.pk else 0


def _backlog(reader: Reader) -> int:
    return (reader.log.events if reader.until is None else reader.until) - reader.position


def diagnostics(item: Item) -> dict[str, Any]:
    """Read against the flow, so that whatever is counted as consumed has its results counted too."""
    job = leases.find(job_name(item.pk))
    own = readers.of_job(job) if job else []
    delivered = [delivery.position for delivery in wiring.deliveries(item.pk)]
    produced = (reading.log_of(item) or Log()).events
    answer = {
        "produced": produced,
        "outgoing": min(delivered, default=produced),
        "incoming": sum(reader.log.events - reader.start for reader in own),
        "consumed": sum(max(reader.position - reader.start, 0) for reader in own),
        "backlog": sum(map(_backlog, own)),
        "late": sum(reader.late for reader in own),
    }
    if job is None:
        return answer | {"state": "draft", "error": None, "version": None, "held_by": None}
    inputs = [reader.log for reader in own] if job.active else []
    error = job.error or lineage.trouble(inputs)
    return answer | {
        "state": "failing" if error else "running" if job.active else "finished",
        "error": error,
        "version": job.spec["version"],
        "held_by": lineage.name_of(timekeeping.holding_back(inputs)),
    }
