import json
import random
import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import product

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
    join,
    keep,
    latest,
    pick,
    published,
    rest_stream,
    settled,
    status,
    total,
    union,
)
from tests.support.api import as_fields
from tests.support.needs import wait_for

EXPLORATIONS = [
    [keep("n > 500")],
    [total("1m", ["key"])],
    [total({"type": "sliding", "size": "5m"}, ["key"])],
    [total({"type": "running"}, ["key"]), keep("total % 7 = 0")],
]


def osa_run(server, folder, streams, stages):
    """`streams` holds the events of each by name. The first is the source."""
    items = [{"kind": "shape", "name": "shape", "fields": as_fields(FIELDS)}]
    for name, events in streams.items():
        (folder / f"{name}.csv").write_text(as_csv(events))
        source = {"type": "file", "path": f"{name}.csv"}
        items.append({"kind": "stream", "name": name, "shape": "shape", "time_field": "t", "source": source})
    items.append({"kind": "exploration", "name": "run", "source": next(iter(streams)), "stages": stages})
    (folder / "bundle.json").write_text(json.dumps({"format": 1, "items": items}))
    return [json.loads(line) for line in server.command("run", str(folder / "bundle.json")).stdout.splitlines()]


def random_events(seed, count):
    chance = random.Random(seed)
    return [event(n / 4, chance.randrange(1000), f"key {chance.randrange(40)}") for n in range(count)]


def combinations(other):
    lookup = {"type": "lookup", "reference": other["name"], "on": [{"left": "key", "right": "key"}]}
    return [[join(other, keep="all")], [union(other), total("1m", ["key"])], [lookup]]


def test_files_combined_with_files_give_what_osa_run_gives(server, tmp_path):
    api, events = server.api, [random_events(1, 3000), random_events(2, 2000)]
    own, other = file_stream(api, events[0]), file_stream(api, events[1], speed=500)
    explorations = [published(api, own, *stages) for stages in combinations(other)]
    server.restart(signal.SIGKILL)
    for stages, exploration in zip(combinations(other), explorations, strict=True):
        streams = {own["name"]: events[0], other["name"]: events[1]}
        assert finished(api, exploration) == osa_run(server, tmp_path, streams, stages)


def test_results_through_kills_and_stops_in_midstream_are_those_of_osa_run(server, tmp_path):
    api = server.api
    stream, other = rest_stream(api), rest_stream(api)
    events = {stream["name"]: random_events(1, 12_000), other["name"]: random_events(2, 11_000)}
    plans = EXPLORATIONS + combinations(other)
    targets = [csv_target(api) for _ in plans]
    explorations = [published(api, stream, *stages, targets=[to]) for stages, to in zip(plans, targets, strict=True)]
    sender = server.client(api.token)

    def arrived(to, start):
        try:
            batch, headers = events[to["name"]][start : start + 200], {"Idempotency-Key": str(start)}
            return not batch or sender.post(f"streams/{to['id']}/events/", json=batch, headers=headers).is_success
        except httpx.TransportError:
            return False

    def send_all():
        for start, to in product(range(0, 12_000, 200), (stream, other)):
            wait_for(partial(arrived, to, start), 120)

    with ThreadPoolExecutor(1) as pool:
        sending = pool.submit(send_all)
        for count, how in ((2000, signal.SIGKILL), (5000, signal.SIGTERM), (8000, signal.SIGKILL)):
            wait_for(lambda count=count: status(api, stream)["events"] >= count, 120)
            server.restart(how)
        sending.result()
    for each in (stream, other):
        events[each["name"]].append(event(10**6, 0, "last"))
        api.post_events(each, events[each["name"]][-1])
        assert status(api, each)["events"] == len(events[each["name"]])

    for stages, exploration, target in zip(plans, explorations, targets, strict=True):
        results, expected = settled(api, exploration), osa_run(server, tmp_path, events, stages)
        assert [row for row in results if row["key"] != "last"] == [row for row in expected if row["key"] != "last"]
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
