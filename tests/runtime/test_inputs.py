"""Published explorations and downloads over several streams, and over other explorations."""

from datetime import UTC, datetime, timedelta

from tests.runtime.examples import (
    as_csv,
    csv_target,
    delivered,
    diagnostics,
    download,
    draft,
    event,
    file_stream,
    finished,
    join,
    keep,
    live_event,
    pick,
    published,
    republish,
    rest_stream,
    settled,
    status,
    total,
    union,
    unique,
)
from tests.support.api import ok, refusal
from tests.support.needs import wait_for


def test_the_stream_that_is_behind_is_waited_for_and_named(api):
    orders, payments = rest_stream(api), rest_stream(api)
    exploration = published(api, orders, join(payments, keep="all"))
    assert status(api, exploration)["held_by"] is None
    api.post_events(orders, [event(0, 1, "a"), event(1, 2, "b"), event(100, 3, "c")])
    assert (settled(api, exploration), status(api, exploration)["held_by"]) == ([], payments["name"])
    api.post_events(payments, [event(5, 7, "b"), event(200, 0, "z")])
    pairs = [(row["n"], row[f"{payments['name']}_n"]) for row in settled(api, exploration)]
    assert (pairs, status(api, exploration)["held_by"]) == ([(2, 7), (1, None)], orders["name"])
    assert diagnostics(api, exploration).items() >= {"incoming": 5, "consumed": 5, "late": 0}.items()


def test_files_give_their_results_anew_when_either_is_replaced(api, module_server):
    own, other, target = file_stream(api, [event(0, 1), event(9, 3)]), file_stream(api, [event(5, 2)]), csv_target(api)
    exploration = published(api, own, union(other), targets=[target])
    assert pick(finished(api, exploration), "n") == [1, 2, 3]
    ok(api.change(other, source=api.upload(as_csv([event(20, 4)]))))
    assert pick(finished(api, exploration), "n") == [1, 3, 4]
    assert pick(delivered(module_server, target), "n") == ["1", "3", "4"]
    assert pick(download(api, f"explorations/{exploration['id']}/download/", history="5s"), "n") == ["3", "4"]


def test_a_file_that_has_ended_holds_nothing_back_and_can_be_replaced_under_a_live_source(api):
    stream, rates = rest_stream(api), file_stream(api, [event(0, 10)])
    api.post_events(stream, [event(1, 1), event(2, 0, "later")])
    lookup = {"type": "lookup", "reference": rates["name"], "on": [{"left": "key", "right": "key"}], "keep": "matched"}
    exploration = published(api, stream, lookup)
    api.post_events(stream, [event(50, 2), event(51, 3)])
    assert (pick(settled(api, exploration), "n"), status(api, exploration)["held_by"]) == ([2], None)
    ok(api.change(rates, source=api.upload(as_csv([event(0, 20)]))))
    api.post_events(stream, event(52, 4))
    rows = api.results(exploration, at_least=2)
    assert [(row["n"], row[f"{rates['name']}_n"]) for row in rows] == [(2, 10), (3, 20)]


def test_a_file_as_the_source_is_read_from_its_start_beside_a_live_stream(api):
    stream = rest_stream(api)
    api.post_events(stream, [event(1, 2), event(10, 4)])
    exploration = published(api, file_stream(api, [event(0, 1), event(2, 3)]), union(stream))
    api.post_events(stream, event(11, 5))
    assert pick(download(api, f"explorations/{exploration['id']}/download/", published=True), "n") == list("1234")
    republish(api, exploration, union(stream), keep("n > 0"))
    api.post_events(stream, event(12, 6))
    assert (pick(settled(api, exploration), "n"), status(api, exploration)["state"]) == ([1, 2, 3, 4, 5], "running")


def test_timers_fire_on_quiet_streams_and_through_an_exploration(api):
    orders, payments = rest_stream(api), rest_stream(api)
    sequence = {"first": "n = 1", "then": "n = 2", "within": "1s"}
    stages = [
        join(published(api, payments, keep("n > 0")), within="1s", keep="all"),
        {"type": "missing_event", "within": "1s"},
        {"type": "not_followed_by", **sequence},
        {"type": "sustained", "when": "n = 1", "for": "1s"},
        {"type": "top_n", "field": "n", "n": 1, "window": {"type": "tumbling", "size": "1s"}},
        {"type": "cql", "query": "dstream(select n from input [range 1])"},
        {
            "type": "cql",
            "query": "select * from input match_recognize (measures A.n as n include timer events "
            "pattern (A B*) duration 1 define B as n > 1) as m",
        },
    ]
    explorations = [published(api, orders, stage) for stage in stages]
    api.post_events(payments, live_event(0, "other"))
    api.post_events(orders, live_event(1))
    assert [pick(api.results(each, at_least=1), "n") for each in explorations] == [[1]] * len(stages)
    assert status(api, explorations[0])["held_by"] is None


def test_a_stream_with_no_event_follows_a_live_one_after_a_while_but_never_a_back_fill(api):
    live, old, silent, fieldless, due = (rest_stream(api, *given) for given in ([], [], [], [None], []))
    waiting, going = published(api, old, union(due)), published(api, live, union(silent), union(fieldless))
    api.post_events(old, [event(0, 1), event(9, 3)])
    api.post_events(live, live_event(1))
    assert status(api, going)["held_by"] == silent["name"]
    assert (pick(api.results(going, at_least=1), "n"), status(api, going)["held_by"]) == ([1], None)
    api.post_events(silent, live_event(2))
    assert pick(api.results(going, at_least=2), "n") == [1, 2]
    api.post_events(due, [event(5, 2), event(9, 4)])
    assert pick(settled(api, waiting), "n") == [1, 2]


def test_recent_events_sent_to_one_stream_after_the_other_are_all_paired(api):
    orders, payments = rest_stream(api), rest_stream(api)
    start = datetime.now(UTC) - timedelta(minutes=9)
    events = [event(0, n) | {"t": (start + timedelta(minutes=n)).isoformat()} for n in range(9)]
    before = published(api, orders, join(payments, within="1s"))
    api.post_events(orders, events)
    settled(api, before)
    between = published(api, orders, join(payments, within="1s"))
    api.post_events(payments, events)
    assert pick(api.results(before, at_least=9), "n") == pick(api.results(between, at_least=9), "n") == list(range(9))


def test_trouble_further_up_is_explained_until_it_is_put_right(api):
    own, other = rest_stream(api), rest_stream(api)
    first = draft(api, other, keep("key = 'a'"))
    second = published(api, first)
    last = published(api, own, union(second))
    assert status(api, last)["error"] == f"It depends on “{first['name']}”, which is not published."
    api.publish(first)
    api.post_events(own, [event(0, 1), event(9, 3)])
    api.post_events(other, [event(1, 2), event(9, 4)])
    assert pick(api.results(last, at_least=2), "n") == [1, 2]
    assert status(api, last).items() >= {"state": "running", "error": None}.items()
    ok(api.change(other, {"t": "timestamp", "n": "integer"}))
    assert "which has stopped" in wait_for(lambda: status(api, last)["error"])


def test_an_exploration_that_is_published_later_joins_in(api):
    own, other = file_stream(api, [event(0, 1)]), draft(api, file_stream(api, [event(1, 2), event(2, 3)]), total())
    exploration = published(api, own, union(other))
    assert status(api, exploration)["error"] == f"It reads “{other['name']}”, which is not published."
    api.publish(other)
    assert pick(finished(api, exploration), "total") == [None, 5]


def test_a_rename_of_the_other_stream_reaches_its_fields_and_stops_nothing(api):
    own, other, new = rest_stream(api), rest_stream(api), unique("paid").replace(" ", "")
    theirs = f"[{other['name']}_n]"
    exploration = published(api, own, join(other, where=f"{theirs} > n"), keep(f"{theirs} < 9"))
    ok(api.change(other, name=new))
    now = api.item(exploration)
    assert now["definition"]["stages"] == [join({"name": new}, where=f"{new}_n > n"), keep(f"{new}_n < 9")]
    assert not now["draft_changed"]
    refusal(api.delete(f"items/{other['id']}/"), 409, "in_use")
    edges = ok(api.get(f"items/{exploration['id']}/topology/"))["edges"]
    assert pick(edges, "source") == [own["id"], other["id"]]
    for stream, n in ((own, 1), (other, 2)):
        api.post_events(stream, [event(0, n), event(99, 0)])
    assert pick(settled(api, exploration), "n") == [1]


def test_no_stage_can_bring_an_explorations_own_results_back_in(api):
    stream, later = rest_stream(api), {"name": unique("later")}
    first = draft(api, stream)
    second = draft(api, stream, union(first))
    for circle in (first, second):
        error = refusal(api.change(first, stages=[keep("n > 0"), union(circle)]), 400)
        assert ("own results" in error["message"], error["location"]) == (True, "stages[1]")
    ok(api.change(first, stages=[union(later)]))
    assert "own results" in refusal(api.change(second, name=later["name"]), 400)["message"]
    definition = {"kind": "exploration", "name": later["name"], "source": second["name"]}
    assert "own results" in refusal(api.post("items/", json={"definition": definition}), 400)["message"]


def test_a_cql_query_sees_a_reference_change(api):
    stream, prices = rest_stream(api), api.create("reference", unique("prices"), source=api.upload("key,price\na,1\n"))
    query = f"istream(select p.price from input [now] as e, [{prices['name']}] as p where e.key = p.key)"
    exploration = published(api, stream, {"type": "cql", "query": query})
    api.post_events(stream, [event(0), event(1, key="none")])
    ok(api.change(prices, source=api.upload("key,price\na,2\n")))
    api.post_events(stream, [event(2), event(3, key="none")])
    assert pick(settled(api, exploration), "price") == [1, 2]
