import json
from contextlib import contextmanager
from datetime import UTC, datetime

import polars as pl
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.runtime.examples import (
    START,
    as_csv,
    download,
    draft,
    event,
    file_stream,
    join,
    keep,
    live_event,
    pick,
    published,
    rest_stream,
    status,
    total,
    union,
    unique,
)
from tests.support.api import ok
from tests.support.needs import wait_for


class Editor:
    def __init__(self, socket):
        self.socket, self.request = socket, 0

    def send(self, **message):
        self.request += 1
        self.socket.send(json.dumps({"request": self.request} | message))

    def next(self, kind="results", holds=lambda answer: True):
        while True:
            answer = json.loads(self.socket.recv(60))
            if answer["request"] == self.request:
                assert answer["type"] != "error" or kind == "error", answer
                if answer["type"] == kind and holds(answer):
                    return answer

    def ask(self, source, *stages, **settings):
        self.send(type="preview", source=source["name"], stages=list(stages), **settings)

    def preview(self, source, *stages, **settings):
        self.ask(source, *stages, **settings)
        return self.next()


@contextmanager
def opened(server, token):
    headers = {"Authorization": f"Bearer {token}"}
    with connect(f"{server.socket_url}/ws/preview/", additional_headers=headers, max_size=None, proxy=None) as socket:
        yield Editor(socket)


@pytest.fixture
def api(module_server):
    return module_server.api


@pytest.fixture
def editor(module_server):
    with opened(module_server, module_server.api.token) as editor:
        yield editor


def test_a_stranger_is_told_nothing(api, module_server):
    stream = file_stream(api, [event(0)])
    with opened(module_server, "wrong") as stranger, pytest.raises(ConnectionClosed) as closed:
        stranger.ask(stream)
        stranger.socket.recv(30)
    assert closed.value.rcvd.code == 4401


def test_an_edit_gives_an_outline_and_then_each_stages_results(api, editor):
    stream, stages = file_stream(api, [event(n, n) for n in range(120)]), [keep("n >= 30"), total()]
    editor.ask(stream, *stages)
    outline = editor.next("outline")
    assert pick(outline["source"]["fields"], "name") == ["t", "key", "n", "event_time"]
    assert "total" in pick(outline["stages"][1]["fields"], "name")
    answer = editor.next()
    assert (answer["reset"], answer["stage"], answer["counts"]) == (True, 2, [120, 90, 2])
    assert pick(answer["rows"], "total") == [sum(range(30, 60)), sum(range(60, 120))]
    assert (answer["status"]["state"], answer["so_far"]) == ("ended", [])
    answer = editor.preview(stream, *stages, stage=1)
    assert (answer["total"], sum(answer["histogram"]["counts"]), answer["rows"][0]["n"]) == (90, 90, 30)
    editor.send(type="values", stage=1, field="n", q="11")
    assert pick(editor.next("values")["results"], "value") == list(range(110, 120))


def test_a_faulty_stage_leaves_the_results_before_it(api, editor):
    answer = editor.preview(file_stream(api, [event(0)]), keep("n = 1"), keep("m = 1"), total())
    assert (answer["stage"], answer["counts"]) == (1, [1, 1, None, None])


def test_it_goes_on_live_with_the_rows_so_far(api, editor):
    stream = rest_stream(api)
    assert editor.preview(stream, total())["status"]["state"] == "waiting"
    api.post_events(stream, [event(0, 1), event(1, 2)])
    answer = editor.next()
    assert (answer["rows"], pick(answer["so_far"], "total"), answer["status"]["state"]) == ([], [3], "live")
    api.post_events(stream, [event(2, 4), event(60, 8)])
    answer = editor.next()
    assert (answer["reset"], pick(answer["rows"], "total"), pick(answer["so_far"], "total")) == (False, [7], [8])
    assert answer["counts"] == [4, 1]


def test_a_window_on_a_quiet_stream_says_when_it_closes_and_does(api, editor):
    stream = rest_stream(api)
    api.post_events(stream, event(0, 5) | {"t": datetime.now(UTC).isoformat()})
    assert editor.preview(stream, total("36500d"))["status"]["closes_in"] > 0
    editor.ask(stream, total("1s"))
    assert pick(editor.next(holds=lambda answer: answer["rows"])["rows"], "total") == [5]


@pytest.mark.parametrize(
    ("window", "first"), [("1m", 60), ({"type": "sliding", "size": "1m"}, 60), ({"type": "running"}, 510)]
)
def test_the_start_of_the_history_cuts_no_window(api, editor, window, first):
    answer = editor.preview(file_stream(api, [event(n) for n in range(600)]), total(window), history="90s")
    assert (answer["counts"][0], answer["rows"][0]["total"], answer["status"]["partial"]) == (91, first, False)


def test_beyond_its_budget_it_shows_whole_windows_or_says_that_it_cannot(api, editor):
    count = 1_200_000
    times = (pl.int_range(count) * 100_000 + int(START.timestamp() * 1e6)).cast(pl.Datetime("us"))
    source = api.upload(pl.select(t=times, n=pl.lit(1)).write_csv())
    stream = api.create("stream", unique("large"), source=source, time_field="t")
    wait_for(lambda: status(api, stream)["state"] == "ended", 120)
    answer = editor.preview(stream)
    assert (answer["total"], len(answer["rows"]), answer["status"]["history_cut"]) == (1_000_000, 5000, True)
    answer = editor.preview(stream, total("20m"))
    assert (set(pick(answer["rows"], "total")), answer["status"]["partial"]) == ({12_000}, False)
    assert editor.preview(stream, total("1w"))["status"]["partial"]
    answer = editor.preview(file_stream(api, [event(0), event(120_000, 0)]), union(stream), total("20m"))
    assert (set(pick(answer["rows"], "total")), answer["status"]["history_cut"]) == ({12_000, 0}, True)
    rows = download(api, f"explorations/{draft(api, stream, total('1w'))['id']}/download/")
    assert pick(rows, "total") == [str(count)]


def test_it_follows_both_sides_of_a_join_and_names_the_one_that_it_waits_for(api, editor):
    orders, payments = rest_stream(api), rest_stream(api)
    api.post_events(orders, [event(0, 1), event(100, 2, "b")])
    answer = editor.preview(orders, join(payments, keep="all"))
    assert (pick(answer["rows"], "n"), pick(answer["so_far"], "n")) == ([1], [2])
    assert (answer["status"]["held_by"], answer["status"]["closes_in"]) == (payments["name"], None)
    api.post_events(payments, [event(1, 5), event(100, 0, "z")])
    answer = editor.next()
    assert (pick(answer["rows"], f"{payments['name']}_n"), answer["status"]["held_by"]) == ([5], None)
    api.post_events(payments, [event(101, 6, "b"), event(200, 0, "z")])
    api.post_events(orders, event(200, 3, "c"))
    answer = editor.next(holds=lambda answer: answer["rows"])
    assert (answer["reset"], pick(answer["rows"], f"{payments['name']}_n"), answer["counts"]) == (False, [6], [3, 2])


def test_a_short_history_has_the_partners_from_before_it(api, editor):
    own, other = file_stream(api, [event(0, 1), event(95, 2), event(100, 3, "b")]), file_stream(api, [event(88)])
    answer = editor.preview(own, join(other), history="6s")
    assert (pick(answer["rows"], "n"), answer["counts"], answer["status"]["state"]) == ([2], [2, 1], "ended")


def test_a_timer_fires_while_both_streams_are_quiet(api, editor):
    own, other = rest_stream(api), rest_stream(api)
    api.post_events(other, live_event(2))
    api.post_events(own, live_event(1))
    editor.ask(own, union(published(api, other)), union(other), {"type": "missing_event", "within": "2s"})
    assert pick(editor.next(holds=lambda answer: answer["rows"])["rows"], "n") == [1]


def test_the_outline_has_the_plan_and_what_a_faulty_join_condition_can_read(api, editor):
    stream = file_stream(api, [event(0)])
    editor.ask(stream, keep("n > 0"), join(stream, where="n >"), total())
    sound, faulty, unreached = editor.next("outline")["stages"]
    assert (sound["plan"], sound["joined"], unreached["plan"]) == (["Filter on n"], None, [])
    assert (faulty["fields"], faulty["plan"], faulty["problem"]["location"]) == (None, [], "where")
    assert {"n", f"{stream['name']}_n"} <= set(pick(faulty["joined"], "name"))


def test_another_input_that_is_a_draft_is_explained_and_then_read_once_it_is_published(api, editor):
    stream = rest_stream(api)
    other = draft(api, stream, keep("n > 1"))
    editor.ask(stream, union(other))
    assert editor.next("outline")["stages"][0]["problem"]["code"] == "not_published"
    assert editor.next()["counts"] == [0, None]
    api.publish(other)
    api.post_events(stream, [event(0, 1), event(1, 2), event(2, 0)])
    assert editor.next(holds=lambda answer: answer["counts"] == [3, 3])["status"]["upstream_error"] is None
    ok(api.post(f"explorations/{other['id']}/unpublish/"))
    assert (
        "not published"
        in editor.next(holds=lambda answer: answer["status"]["upstream_error"])["status"]["upstream_error"]
    )


def test_only_the_newest_of_a_burst_of_edits_goes_on(api, editor):
    stream = rest_stream(api)
    api.post_events(stream, [event(n, n) for n in range(50)])
    for least in range(40):
        editor.ask(stream, keep(f"n > {least}"))
    assert editor.next()["total"] == 10
    api.post_events(stream, event(50, 50))
    answer = json.loads(editor.socket.recv(60))
    assert (answer["request"], answer["total"]) == (editor.request, 11)


def test_a_filter_that_removes_everything_gets_a_suggestion(api, editor):
    answer = editor.preview(file_stream(api, [event(0, key="Open")]), keep("n > 0 and key = 'opne'"))
    assert answer["status"]["hint"] == {"stage": 1, "field": "key", "value": "opne", "suggestion": "Open"}


def test_it_starts_again_when_its_stream_or_reference_is_edited(api, editor):
    stream = file_stream(api, [event(0, 1)])
    names = api.create("reference", unique("names"), source=api.upload("key,name\na,Ann\n"))
    lookup = {"type": "lookup", "reference": names["name"], "on": [{"left": "key", "right": "key"}]}
    assert pick(editor.preview(stream, lookup)["rows"], "name") == ["Ann"]
    ok(api.change(names, source=api.upload("key,name\na,Amy\n")))
    assert pick(editor.next()["rows"], "name") == ["Amy"]
    ok(api.change(stream, source=api.upload(as_csv([event(0, 2)]))))
    assert pick(editor.next(holds=lambda answer: answer["rows"])["rows"], "n") == [2]


def test_a_source_that_is_a_draft_is_shown_once_it_is_published(api, editor):
    first = draft(api, file_stream(api, [event(0, 1), event(1, 2)]), keep("n = 2"))
    editor.ask(first)
    assert editor.next("error")["problem"]["code"] == "not_published"
    api.publish(first)
    assert pick(editor.next(holds=lambda answer: answer["rows"])["rows"], "n") == [2]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"source": "nowhere"}, "no stream “nowhere”"),
        ({"history": "a while"}, "length of time"),
        ({"time_zone": "Mars"}, "not a time zone"),
        ({"stages": 3}, "stages"),
        ({"type": "dance"}, "dance"),
    ],
)
def test_a_bad_request_is_explained_and_the_next_is_answered(api, editor, settings, words):
    stream = file_stream(api, [event(0)])
    editor.send(**{"type": "preview", "source": stream["name"]} | settings)
    assert words in editor.next("error")["problem"]["message"]
    assert editor.preview(stream)["total"] == 1
