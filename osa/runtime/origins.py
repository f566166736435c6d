"""The notes kept with a log on where its events come from, and what follows from them for its clock."""

from typing import Any

from osa.catalog import lookup
from osa.catalog.models import Item
from osa.connectors.reading import Decoded, Reading
from osa.definitions import Reference, Stream, parse_item
from osa.engine.durations import SECOND
from osa.engine.schema import Schema
from osa.eventlog import logs
from osa.eventlog.database import now
from osa.eventlog.models import Log

_LABELS = ("name", "description", "tags", "shape")
# Senders cannot reach a server that is down, so its first moments are no evidence that they are quiet.
_LISTENING_FROM = now() + 3 * SECOND


def settings_of(item: Item) -> dict[str, Any]:
    """All that decides a stream's events or a reference's rows. An edit that leaves it alone changes nothing."""
    shape = lookup.shape_of(item)
    definition = {key: value for key, value in item.definition.items() if key not in _LABELS}
    return {"definition": definition, "shape": None if shape is None else shape.as_json()}


def notes_for(item: Item) -> dict[str, Any]:
    """`type`, `file` and `pace` pass on to the logs of the explorations that read it."""
    source = item.definition["source"]
    pace = (source.get("speed") or (1 if source.get("loop") else None)) if source["type"] == "file" else 1
    return {"settings": settings_of(item), "type": source["type"], "file": source.get("path"), "pace": pace}


def notes_for_results(source: Log) -> dict[str, Any]:
    passed_on = {key: source.about.get(key) for key in ("type", "file", "pace")}
    return passed_on | {"root": source.about.get("root", source.pk)}


def declared(about: dict[str, Any]) -> Any:
    """The `Stream` or `Reference` that the notes were made for."""
    return parse_item(about["settings"]["definition"] | {"name": "source"})


def reading(about: dict[str, Any]) -> Reading:
    item: Stream | Reference = declared(about)
    learnt = about.get("learnt", {})
    if isinstance(item, Stream) and not item.time_unit:
        item = item.model_copy(update={"time_unit": learnt.get("time_unit")})
    named = about["settings"]["shape"]
    shape = named or learnt.get("shape")
    return item.reading(None if shape is None else Schema.from_json(shape), inferred=not named)


def learn(about: dict[str, Any], decoded: Decoded) -> None:
    """Notes what the data has shown, so that what comes next is read in the same way."""
    shape = decoded.reading.shape
    about["learnt"] = {"shape": shape.as_json() if shape else None, "time_unit": decoded.reading.time_unit}


def is_file(log: Log) -> bool:
    return log.about.get("type") == "file"


def is_loading(log: Log) -> bool:
    return is_file(log) and not log.about["pace"] and not log.ended


def keep_time(log: Log, deadline: int | None) -> int | None:
    """Moves a quiet REST stream's clock if a reader's deadline is due. Gives the wall time to ask again, if any.

    `log` may be the results of an exploration: the move then reaches it through the stream at its root.
    Files and generators move their own clocks.
    """
    if deadline is None or log.about.get("type") != "rest":
        return None
    root = logs.head(log.about["root"]) if "root" in log.about else log
    due = logs.stream_clock(root).wall_time_of(deadline)
    if due is None or (root.clock is not None and root.clock >= deadline):
        return None
    due = max(due, _LISTENING_FROM)
    if due <= now():
        logs.idle(root.pk)
    return max(due, now() + SECOND // 100)


def seconds_until(log: Log, deadline: int | None) -> float | None:
    """How long a reader will wait for the clock to reach its deadline, where that can be told."""
    if deadline is None or log.clock is None or not log.about.get("pace"):
        return None
    if log.about["type"] != "rest":
        return max(0.0, (deadline - log.clock) / log.about["pace"] / SECOND)
    due = logs.stream_clock(logs.head(log.about.get("root", log.pk))).wall_time_of(deadline)
    return None if due is None else max(0.0, (due - now()) / SECOND)
