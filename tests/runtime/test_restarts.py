import json
import random
import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx

from tests.runtime.examples import (
    FIELDS,
    as_csv,
    csv_target,
    delivered,
    diagnostics,
    event,
    file_stream,
    finished,
    keep,
    latest,
    pick,
    published,
    rest_stream,
    settled,
    status,
    total,
)
from tests.support.api import as_fields
from tests.support.needs import wait_for

EXPLORATIONS = [
    [keep("n > 500")],
    [total("1m", ["key"])],
    [total({"type": "sliding", "size": "5m"}, ["key"])],
    [total({"type": "running"}, ["key"]), keep("total % 7 = 0")],
]


def osa_run(server, folder, events, stages):
    (folder / "events.csv").write_text(as_csv(events))
    source = {"type": "file", "path": "events.csv"}
    items = [
        {"kind": "shape", "name": "shape", "fields": as_fields(FIELDS)},
        {"kind": "stream", "name": "events", "shape": "shape", "time_field": "t", "source": source},
        {"kind": "exploration", "name": "run", "source": "events", "stages": stages},
    ]
    (folder / "bundle.json").write_text(json.dumps({"format": 1, "items": items}))
    return [json.loads(line) for line in server.command("run", str(folder / "bundle.json")).stdout.splitlines()]


def test_results_through_kills_and_stops_in_midstream_are_those_of_osa_run(server, tmp_path):
    api, chance = server.api, random.Random(1)
    events = [event(n / 4, chance.randrange(1000), f"key {chance.randrange(40)}") for n in range(12_000)]
    stream = rest_stream(api)
    targets = [csv_target(api) for _ in EXPLORATIONS]
    explorations = [
        published(api, stream, *stages, targets=[to]) for stages, to in zip(EXPLORATIONS, targets, strict=True)
    ]
    sender = server.client(api.token)

    def arrived(start, batch):
        try:
            headers = {"Idempotency-Key": str(start)}
            return sender.post(f"streams/{stream['id']}/events/", json=batch, headers=headers).status_code == 202
        except httpx.TransportError:
            return False

    def send_all():
        for start in range(0, len(events), 100):
            wait_for(lambda start=start: arrived(start, events[start : start + 100]), 120)

    with ThreadPoolExecutor(1) as pool:
        sending = pool.submit(send_all)
        for count, how in ((2000, signal.SIGKILL), (5000, signal.SIGTERM), (8000, signal.SIGKILL)):
            wait_for(lambda count=count: status(api, stream)["events"] >= count, 120)
            server.restart(how)
        sending.result()
    api.post_events(stream, event(10**6, 0, "last"))

    assert status(api, stream)["events"] == len(events) + 1
    for stages, exploration, target in zip(EXPLORATIONS, explorations, targets, strict=True):
        results = [row for row in settled(api, exploration) if row["key"] != "last"]
        assert results == osa_run(server, tmp_path, events, stages)
        rows = delivered(server, target)
        assert pick(rows, "key") == pick(api.results(exploration), "key")


def test_a_playing_file_goes_on_where_it_was_killed(server):
    api = server.api
    stream = file_stream(api, [event(n, n) for n in range(300)], speed=100)
    exploration = published(api, stream, total("100s"))
    wait_for(lambda: diagnostics(api, exploration)["consumed"])
    server.restart(signal.SIGKILL)
    assert pick(finished(api, exploration), "total") == [sum(range(n, n + 100)) for n in (0, 100, 200)]
    assert pick(latest(api, stream), "n") == list(range(300))


def test_a_start_finishes_what_a_crash_left_between_the_catalog_and_the_log(server):
    api = server.api
    exploration = published(api, file_stream(api, [event(0, 5)]), total())
    server.stop()
    with closing(sqlite3.connect(server.data_dir / "eventlog.sqlite3")) as database, database:
        for name in ("snapshot", "reader", "job", "batch", "log"):
            database.execute(f"delete from eventlog_{name}")
    server.start()
    assert pick(finished(api, exploration), "total") == [5]
