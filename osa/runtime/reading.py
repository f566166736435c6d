"""Reads an item's log for the REST calls."""

from typing import Any

from osa.catalog.models import Item
from osa.connectors.formats.writers import json_rows
from osa.engine.problems import located
from osa.eventlog import batches, logs
from osa.eventlog.models import Log
from osa.runtime import frames, history, streams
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
    log = log_of(item)
    if log is None or log.schema is None:
        return {"fields": [], "rows": [], "total": 0}
    start = 0 if item.kind == "reference" else max(log.events - limit, 0)
    pages = frames.read(log, start, min(start + limit, log.events), log.schema)
    found = [row for page in pages for row in json_rows(page.frame, page.schema)]
    return {"fields": log.fields, "rows": found, "total": log.events}


def values(item: Item, field: str, q: str = "") -> dict[str, Any]:
    log = log_of(item)
    if log is None or log.schema is None:
        return {"results": []}
    with located("field"):
        wanted = log.schema[field]
    seen = [history.table(log)] if item.kind == "reference" else [page.frame for page in history.recent(log)]
    return {"results": counted(seen, wanted, q)}
