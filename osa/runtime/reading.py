"""Reads an item's log for the REST calls."""

from typing import Any

from osa.catalog import dependencies, lookup
from osa.catalog.models import Item
from osa.connectors.formats.writers import json_rows
from osa.engine.problems import located
from osa.eventlog import batches, logs
from osa.eventlog.models import Log
from osa.runtime import deliver, frames, history, sheets, streams, wiring
from osa.runtime.names import log_name
from osa.runtime.values import counted


def log_of(item: Item) -> Log | None:
    """An exploration has none until it is published, nor a target until something is published to it."""
    return streams.log_of(item) if item.kind in ("stream", "reference") else logs.find(log_name(item.pk))


def results(item: Item, after: int, limit: int) -> dict[str, Any]:
    """Each result has the fields of the version that gave it."""
    log = log_of(item)
    pages = batches.pages(log, after, min(after + limit, log.events)) if log else ()
    events = [row for runs in pages for run in runs for row in json_rows(run.frame, run.schema)]
    return {"events": events, "next": after + len(events)}


def rows(item: Item, limit: int) -> dict[str, Any]:
    """A reference's first rows, or else the latest, oldest first."""
    log, zone = log_of(item), _time_zone(item)
    if log is None or log.schema is None:
        return {"fields": [], "rows": [], "total": 0, "time_zone": zone}
    first = item.kind == "reference"
    start, stop = (0, min(limit, log.events)) if first else (batches.start_of_last(log, limit), log.events)
    if item.kind == "target":
        schema, total = deliver.columns_of(wiring.target_spec(item), log), batches.count(log)
        parts = [sheets.under(schema, run) for runs in batches.pages(log, start, stop) for run in runs]
    else:
        schema, total = log.schema, log.events
        parts = [(page.frame, schema) for page in frames.read(log, start, stop, schema)]
    found = [row for part in parts for row in json_rows(*part)]
    return {"fields": schema.as_json(), "rows": found, "total": total, "time_zone": zone}


def _time_zone(item: Item) -> str:
    """A target has that of the explorations that are published to it, where they agree."""
    senders = dependencies.users_of(item.key).exclude(published=None) if item.kind == "target" else [item]
    zones = set(map(lookup.time_zone_of, senders))
    return zones.pop() if len(zones) == 1 else "UTC"


def values(item: Item, field: str, q: str = "") -> dict[str, Any]:
    log = log_of(item)
    if log is None or log.schema is None:
        return {"results": []}
    with located("field"):
        wanted = log.schema[field]
    seen = [history.table(log)] if item.kind == "reference" else [page.frame for page in history.recent(log)]
    return {"results": counted(seen, wanted, q)}
