import sqlite3
from contextlib import closing
from datetime import UTC, datetime

from tests.runtime.examples import (
    FIELDS,
    as_csv,
    diagnostics,
    download,
    draft,
    event,
    file_stream,
    finished,
    keep,
    pick,
    published,
    republish,
    rest_stream,
    settled,
    status,
    total,
    unique,
)
from tests.support.api import ok
from tests.support.needs import wait_for


def test_it_reads_the_events_accepted_after_the_answer(api):
    stream = rest_stream(api)
    api.post_events(stream, event(0, 10))
    exploration = published(api, stream, keep("n > 1"))
    api.post_events(stream, [event(1, 1), event(2, 2), event(3, 3)])
    assert pick(settled(api, exploration), "n") == [2, 3]
    page = ok(api.get(f"explorations/{exploration['id']}/results/", params={"after": 1, "limit": 5}))
    assert (pick(page["events"], "n"), page["next"]) == ([3], 2)
    counts = {"state": "running", "incoming": 3, "consumed": 3, "produced": 2, "outgoing": 2, "version": 1}
    assert diagnostics(api, exploration).items() >= counts.items()


def test_a_first_publish_starts_warm(api):
    stream = rest_stream(api)
    api.post_events(stream, [event(0, 100), event(61, 1), event(62, 2)])
    tumbling, running = published(api, stream, total()), published(api, stream, total({"type": "running"}))
    api.post_events(stream, [event(63, 4), event(120, 0)])
    assert pick(settled(api, tumbling), "total") == [7]
    assert 107 in pick(settled(api, running), "total")
    assert not {100, 101} & set(pick(api.results(running), "total"))


def test_a_new_version_takes_over_an_open_window_with_no_gap_or_repeat(api):
    stream = rest_stream(api)
    exploration = published(api, stream, total())
    api.post_events(stream, [event(0, 1), event(60, 2), event(70, 3)])
    settled(api, exploration)
    republish(api, exploration, total(formula="sum(n) * 10"))
    api.post_events(stream, [event(80, 4), event(120, 5), event(180)])
    assert pick(settled(api, exploration), "total") == [1, 90, 50]


def test_versions_published_in_midstream_lose_and_repeat_no_event(api):
    stream = rest_stream(api)
    exploration = published(api, stream)
    for number in range(0, 60, 10):
        api.post_events(stream, [event(n, n) for n in range(number, number + 10)])
        republish(api, exploration, keep(f"n > {-1 - number}"))
    assert pick(settled(api, exploration), "n") == list(range(60))


def test_unpublishing_stops_it_and_keeps_its_results(api):
    stream = rest_stream(api)
    exploration = published(api, stream)
    api.post_events(stream, event(0, 1))
    settled(api, exploration)
    ok(api.post(f"explorations/{exploration['id']}/unpublish/"))
    api.post_events(stream, event(1, 2))
    assert status(api, exploration)["state"] == "draft"
    api.publish(exploration)
    api.post_events(stream, event(2, 3))
    assert pick(settled(api, exploration), "n") == [1, 3]


def test_a_file_gives_the_results_of_its_latest_version_and_contents_alone(api):
    stream = file_stream(api, [event(0, 1), event(60, 2)])
    first = published(api, stream, total())
    second = published(api, first, total("1h", formula="sum(total)"))
    assert (pick(finished(api, first), "total"), pick(finished(api, second), "total")) == ([1, 2], [3])
    republish(api, first, total(formula="sum(n) * 10"))
    assert (pick(finished(api, first), "total"), pick(finished(api, second), "total")) == ([10, 20], [30])
    ok(api.change(stream, source=api.upload(as_csv([event(0, 7)]))))
    assert (pick(finished(api, first), "total"), pick(finished(api, second), "total")) == ([70], [70])


def test_an_exploration_waits_for_the_one_that_it_reads_and_says_so(api):
    stream = rest_stream(api)
    first = draft(api, stream, keep("n > 1"))
    second = published(api, first, total())
    assert "not published" in status(api, second)["error"]
    api.publish(first)
    api.post_events(stream, [event(0, 1), event(1, 2), event(60, 0)])
    assert pick(api.results(second, at_least=1), "total") == [2]
    assert status(api, second)["state"] == "running"


def test_late_events_are_kept_and_counted(api):
    stream = rest_stream(api)
    summing, passing = published(api, stream, total()), published(api, stream)
    api.post_events(stream, [event(10, 1), event(70, 2), event(20, 4), event(120, 0)])
    assert pick(settled(api, summing), "total") == [1, 2]
    assert pick(settled(api, passing), "n") == [1, 2, 4, 0]
    assert [status(api, item)["late"] for item in (stream, summing, passing)] == [1, 1, 0]
    assert pick(download(api, f"explorations/{summing['id']}/download/"), "total") == ["5", "2"]


def test_a_quiet_stream_closes_windows_through_a_chain_and_then_writes_nothing(api, module_server):
    stream = rest_stream(api)
    last = published(api, published(api, stream, keep("n > 0")), total("1s"))
    api.post_events(stream, event(0, 5) | {"t": datetime.now(UTC).isoformat()})
    assert pick(api.results(last, at_least=1), "total") == [5]

    with closing(sqlite3.connect(f"file:{module_server.data_dir}/eventlog.sqlite3?mode=ro", uri=True)) as database:

        def heartbeat():
            return database.execute("select seen_at from eventlog_worker").fetchall()

        def after_a_heartbeat():
            before = heartbeat()
            wait_for(lambda: heartbeat() != before)
            return [database.execute(f"select * from eventlog_{name}").fetchall() for name in ("log", "job", "reader")]

        assert after_a_heartbeat() == after_a_heartbeat()


def test_a_failing_exploration_says_why_disturbs_no_other_and_loses_nothing(api):
    stream = rest_stream(api)
    broken, sound = published(api, stream, keep("key = 'a'")), published(api, stream, keep("n > 0"))
    ok(api.change(stream, {"t": "timestamp", "n": "integer"}))
    wait_for(lambda: status(api, broken)["state"] == "failing")
    assert "“key”" in status(api, broken)["error"]
    api.post_events(stream, event(0, 1))
    assert pick(settled(api, sound), "n") == [1]
    ok(api.change(stream, FIELDS))
    api.post_events(stream, event(1, 2))
    assert pick(settled(api, broken), "n") == [2]
    assert diagnostics(api, broken).items() >= {"state": "running", "error": None, "consumed": 2}.items()


def test_a_replay_sees_each_reference_as_the_first_run_did(api):
    stream = rest_stream(api, None)
    prices = api.create("reference", unique("prices"), source=api.upload("key,price\na,1\n"))
    lookup = {"type": "lookup", "reference": prices["name"], "on": [{"left": "key", "right": "key"}]}
    exploration = published(api, stream, lookup, total(formula="sum(n * price)"))
    for second, price in enumerate([10, 100]):
        api.post_events(stream, event(second))
        ok(api.change(prices, source=api.upload(f"key,price\na,{price}\n")))
    api.post_events(stream, event(2))
    settled(api, exploration)
    api.post_events(stream, event(3, 0.5))  # the integer widens, so all is replayed
    settled(api, exploration)
    republish(api, exploration, lookup, total(formula="-sum(n * price)"))
    api.post_events(stream, event(60))
    assert pick(api.results(exploration, at_least=1), "total") == [-(1 + 10 + 100 + 50)]


def test_days_follow_a_correction_of_the_streams_time_zone(api):
    stream = file_stream(api, [event(0, 1), event(12 * 3600, 2)])
    daily = published(api, stream, total("1d"))
    assert pick(finished(api, daily), "total") == [3]
    ok(api.change(stream, time_zone="America/Chicago"))
    assert pick(finished(api, daily), "total") == [1, 2]


def test_a_draft_downloads_any_stage_with_whole_windows(api):
    exploration = draft(api, file_stream(api, [event(second) for second in range(300)]), total(), keep("nothing > 1"))
    path = f"explorations/{exploration['id']}/download/"
    assert len(download(api, path, stage=0, history="90s")) == 91
    assert pick(download(api, path, stage=1, history="90s"), "total") == ["60", "60"]
    assert "stage 2" in api.get(path).json()["message"]
    assert api.get(path, params={"published": True}).json()["code"] == "not_published"
