"""Takes the events that are posted to a stream, and those that are sent again after being set aside."""

from collections.abc import Callable
from functools import partial
from typing import Any

import polars as pl

from osa.catalog import lookup
from osa.catalog.models import Item
from osa.connectors.decode import read_again, read_body
from osa.connectors.reading import Decoded, Reading
from osa.engine.problems import Problem, located
from osa.eventlog import aside, logs
from osa.eventlog.database import now, sharing_a_commit, writing
from osa.eventlog.models import Log, SetAside
from osa.runtime import jobs, origins, streams, wiring
from osa.runtime.moments import iso

MAX_KEY = 255
Answer = dict[str, int]


def accept(item: Item, body: bytes, content_type: str, idempotency_key: str | None = None) -> Answer:
    """Returns once the events are on the disk. A key that was seen before gets its first answer."""
    if idempotency_key and len(idempotency_key) > MAX_KEY:
        raise Problem(f"An Idempotency-Key has at most {MAX_KEY} characters.", code="limit")

    def store(log: Log, decoded: Decoded, arrival: int) -> Answer:
        if idempotency_key and (answer := logs.receipt(log, idempotency_key)):
            return answer
        answer = _store(log, decoded, arrival)
        if idempotency_key:
            logs.keep_receipt(log, idempotency_key, answer)
        return answer

    return _take(item, partial(read_body, body, content_type), store)


def _take(item: Item, read: Callable[[Reading, int], Decoded], store: Callable[[Log, Decoded, int], Answer]) -> Answer:
    """Decodes outside the transaction, and again if another request or an edit changed the fields meanwhile."""

    def attempt(seen: Log, decoded: Decoded, arrival: int) -> Answer | None:
        with logs.changing(seen.pk) as log:
            return store(log, decoded, arrival) if (log.name, log.about) == (seen.name, seen.about) else None

    while True:
        seen = _rest_log(item)
        decoded = read(origins.reading(seen.about), arrival := now())
        if answer := sharing_a_commit(partial(attempt, seen, decoded, arrival)):
            if answer["accepted"] and decoded.schema != seen.schema:
                lookup.set_fields(item.pk, logs.head(seen.pk).schema or decoded.schema)
                wiring.source_changed(seen, seen)  # an exploration may have failed for want of the new fields
            return answer


def _rest_log(item: Item) -> Log:
    log = streams.log_of(item) if item.kind == "stream" else None
    if log is None or log.about["type"] != "rest":
        raise Problem(f"“{item.name}” takes no posted events: only a stream whose source is REST does.")
    return log


def _store(log: Log, decoded: Decoded, arrival: int) -> Answer:
    frame = decoded.frame
    if frame.height:
        if not decoded.reading.time_field:
            frame = frame.with_columns(times := logs.arrival_times(log, frame.height))
            arrival = times.to_physical()[0]
        origins.learn(log.about, decoded)
        logs.append_source(log, frame, decoded.schema, arrival)
    aside.keep(log, decoded.set_aside)
    return {"accepted": frame.height, "set_aside": decoded.events_set_aside}


def set_aside(item: Item, before: int | None = None, limit: int = 100) -> dict[str, Any]:
    """The newest first. `next` is the `before` of the following page."""
    if item.kind not in ("stream", "reference"):
        return {"results": [], "next": None, "count": 0}
    log = streams.log_of(item)
    found = aside.newest(log, before, limit + 1)
    results = [
        {"id": one.pk, "at": iso(one.at), "kind": one.kind, "place": one.place, "reason": one.reason, "text": one.text}
        for one in found[:limit]
    ]
    return {"results": results, "next": found[limit - 1].pk if len(found) > limit else None, "count": log.set_aside}


def resend(item: Item, events: list[dict[str, Any]]) -> Answer:
    """Reads events that were set aside again, each with a corrected `text` if given. Those that still fail stay."""
    if item.kind != "stream":
        raise Problem(f"“{item.name}” is no stream. Correct its file and upload it again.")
    log = streams.log_of(item)
    kept = aside.by_id(log, [event["id"] for event in events])
    texts: dict[SetAside, str] = {}
    for index, event in enumerate(events):
        with located("events", index):
            old = kept.get(event["id"])
            if old is None:
                raise Problem("This event is no longer set aside. It may have been sent again already.")
            if old.kind != "event":
                raise Problem("Only this value was left out: its event was kept, and would be counted twice.")
            texts[old] = event.get("text") or old.text
    answers = (
        _correct_file(item, log, texts) if origins.is_file(log) else [_resend(item, *one) for one in texts.items()]
    )
    return {key: sum(answer[key] for answer in answers) for key in ("accepted", "set_aside")}


def _resend(item: Item, old: SetAside, text: str) -> Answer:
    def store(log: Log, decoded: Decoded, arrival: int) -> Answer:
        if not aside.remove(log, [old.pk]):  # sent twice at once
            return {"accepted": 0, "set_aside": 0}
        placed = decoded.set_aside.with_columns(place=pl.lit(old.place))
        return _store(log, Decoded(decoded.frame, placed, decoded.reading), arrival)

    try:
        return _take(item, partial(read_again, text), store)
    except Problem as problem:
        return _still_aside(old, text, problem.message)


def _still_aside(old: SetAside, text: str, reason: str) -> Answer:
    with writing():
        SetAside.objects.filter(pk=old.pk).update(text=text, reason=reason)
    return {"accepted": 0, "set_aside": 1}


def _correct_file(item: Item, log: Log, texts: dict[SetAside, str]) -> list[Answer]:
    """A file is played in time order, so it is played again with the corrected events in their places."""
    answers, corrections = [], {}
    for old, text in texts.items():
        try:
            decoded = read_again(text, origins.reading(log.about), now(), exempt=True)
            if not decoded.frame.height:
                raise Problem(decoded.set_aside["reason"][0])
        except Problem as problem:
            answers.append(_still_aside(old, text, problem.message))
        else:
            corrections[old.place] = text
            answers.append({"accepted": decoded.frame.height, "set_aside": decoded.events_set_aside})
    if corrections:
        with writing():
            log = streams.log_of(item)
            lease = streams.restart(
                item, log.about | {"corrections": log.about.get("corrections", {}) | corrections}, log
            )
        if lease:
            jobs.run(lease)
    return answers
