from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

from tests.runtime.examples import (
    FIELDS,
    as_csv,
    at,
    event,
    file_stream,
    finished,
    latest,
    pick,
    published,
    rest_stream,
    settled,
    status,
    total,
    unique,
)
from tests.support.api import ok
from tests.support.needs import wait_for


def set_aside(api, stream, **query):
    return ok(api.get(f"items/{stream['id']}/set-aside/", params=query))


def resend(api, stream, *events):
    return api.post(f"items/{stream['id']}/set-aside/resend/", json={"events": list(events)})


def types(api, item):
    return {field["name"]: field["type"] for field in api.item(item)["fields"]}


def test_a_file_is_there_at_once_sorted_and_ended(api):
    stream = file_stream(api, [event(3, 3), event(1, 1), event(2, 2)])
    assert pick(latest(api, stream), "n") == [1, 2, 3]
    assert status(api, stream)["state"] == "ended"
    values = ok(api.get(f"items/{stream['id']}/values/", params={"field": "KEY", "q": "A"}))
    assert values == {"results": [{"value": "a", "count": 3}]}
    assert "only a stream whose source is REST" in api.post(f"streams/{stream['id']}/events/", json={}).text


def test_a_file_plays_at_its_pace_and_then_ends(api):
    stream = file_stream(api, [event(0, 0), event(1, 1), event(10**6, 2)], speed=10)
    wait_for(lambda: status(api, stream)["events"] == 2)
    assert status(api, stream)["state"] == "live"
    ok(api.change(stream, source=stream["definition"]["source"] | {"speed": 10**7}))
    wait_for(lambda: status(api, stream)["state"] == "ended")
    assert pick(latest(api, stream), "n") == [0, 1, 2]


def test_a_gap_in_a_playing_file_closes_its_windows(api):
    stream = file_stream(api, [event(0, 5), event(10**6)], speed=100)
    assert pick(api.results(published(api, stream, total("1m")), at_least=1), "total") == [5]
    assert status(api, stream)["events"] == 1


def test_a_loop_goes_on_with_later_times(api):
    stream = file_stream(api, [event(second, second) for second in range(3)], speed=100, loop=True)
    rows = wait_for(lambda: (rows := latest(api, stream))[8:] and rows)
    assert pick(rows, "n")[:9] == [0, 1, 2] * 3
    assert pick(rows, "event_time") == sorted(set(pick(rows, "event_time")))
    assert status(api, stream)["late"] == 0
    ok(api.delete(f"items/{stream['id']}/"))


def test_a_generator_feeds_an_exploration_and_keeps_its_events_when_edited(api):
    stream = api.create("stream", unique("made up"), source={"type": "generator", "rate": 200})
    counting = published(api, stream, total("100ms", formula="count(*)"))
    assert pick(api.results(counting, at_least=4), "total")[1:4] == [20, 20, 20]
    before = status(api, stream)["events"]
    ok(api.change(stream, source={"type": "generator", "rate": 0.01}))
    assert status(api, stream)["events"] >= before


def test_a_repeated_key_stores_nothing_twice_even_at_the_same_moment(api):
    stream = rest_stream(api)

    def send(number):
        headers = {"Idempotency-Key": f"batch {number % 4}"}
        return ok(api.post(f"streams/{stream['id']}/events/", json=[event(0, number % 4), {}, 7], headers=headers))

    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(send, range(24)))
    assert all(answer == answers[0] and answer["accepted"] == 1 for answer in answers)
    assert sorted(pick(latest(api, stream), "n")) == [0, 1, 2, 3]
    assert set_aside(api, stream)["count"] == 4 * answers[0]["set_aside"]


def test_fields_are_inferred_and_widen_under_a_running_exploration(api):
    stream = rest_stream(api, None)
    summing = published(api, stream, total())
    api.post_events(stream, [event(0, 1), event(1, 2)])
    assert types(api, stream)["n"] == "integer"
    settled(api, summing)
    api.post_events(stream, [event(2, 0.5) | {"note": "new"}, event(60)])
    assert types(api, stream) == FIELDS | {"n": "number", "note": "text", "event_time": "timestamp"}
    assert pick(api.results(summing, at_least=1), "total") == [3.5]
    assert types(api, summing)["total"] == "number"
    assert pick(latest(api, stream), "note") == [None, None, "new", None]


def test_an_example_gives_fields_that_can_still_widen(api):
    definition = {"kind": "stream", "name": unique("stream"), "source": {"type": "rest"}}
    stream = ok(api.post("items/", json={"definition": definition, "sample": '{"n": 20, "event_time": "x"}'}))
    assert types(api, stream) == {"n": "integer", "input_event_time": "text", "event_time": "timestamp"}
    api.post_events(stream, {"n": 20.5, "event_time": "y"})
    assert [list(row.values())[:-1] for row in latest(api, stream)] == [[20.5, "y"]]


def test_first_events_that_arrive_together_agree_on_the_fields(api):
    stream = rest_stream(api, None, time_field=None)
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda number: api.post_events(stream, {f"field{number}": number}), range(6)))
    assert len(types(api, stream)) == 7
    assert status(api, stream) | {"last_event_at": None} == {
        "state": "live",
        "error": None,
        "events": 6,
        "last_event_at": None,
        "backlog": 0,
        "set_aside": 0,
        "late": 0,
        "held_by": None,
    }


def test_what_is_set_aside_is_listed_and_can_be_sent_again_once(api):
    stream, tomorrow = rest_stream(api), (datetime.now(UTC) + timedelta(days=1)).isoformat()
    answer = api.post_events(stream, [event(0, "many"), event(1) | {"t": "soon"}, event(2) | {"t": tomorrow}])
    assert answer == {"accepted": 1, "set_aside": 2}
    first = set_aside(api, stream, limit=2)
    listed = first["results"] + set_aside(api, stream, before=first["next"])["results"]
    value, soon, future = (next(one for one in listed if text in one["text"]) for text in ("many", "soon", tomorrow))
    assert (first["count"], value["kind"], soon["kind"]) == (3, "value", "event")
    assert "time zone" in future["reason"]

    corrected = {"id": soon["id"], "text": soon["text"].replace("soon", at(1))}
    assert ok(resend(api, stream, corrected, {"id": future["id"]})) == {"accepted": 1, "set_aside": 1}
    assert (status(api, stream)["events"], set_aside(api, stream)["count"]) == (2, 2)
    assert "no longer set aside" in resend(api, stream, corrected).text
    assert "counted twice" in resend(api, stream, {"id": value["id"]}).text


def test_a_corrected_row_takes_its_place_in_a_file(api):
    rows = [event(second, 1) for second in range(100)]
    source = api.upload(as_csv([*rows, event(0, 1000) | {"t": "noon"}]))
    stream = api.create("stream", unique("file"), FIELDS, source=source, time_field="t")
    summing = published(api, stream, total())
    assert pick(finished(api, summing), "total") == [60, 40]
    [row] = set_aside(api, stream)["results"]
    assert ok(resend(api, stream, {"id": row["id"]})) == {"accepted": 0, "set_aside": 1}
    assert ok(resend(api, stream, {"id": row["id"], "text": row["text"].replace("noon", at(30))}))["accepted"] == 1
    assert pick(finished(api, summing), "total") == [1060, 40]
    assert set_aside(api, stream)["count"] == 0


def test_a_new_shape_keeps_posted_events_and_truncates_no_value(api):
    stream = rest_stream(api, {"t": "timestamp", "key": "text", "n": "number"})
    api.post_events(stream, [event(0, 2, "17"), event(1, 2.5, "x"), event(2, None, None)])
    ok(api.change(stream, {"t": "timestamp", "key": "integer", "n": "integer"}))
    assert [(row["key"], row["n"]) for row in latest(api, stream)] == [(17, 2), (None, None), (None, None)]
    ok(api.change(stream, {"t": "timestamp", "key": "text", "n": "number"}))
    assert [(row["key"], row["n"]) for row in latest(api, stream)] == [("17", 2), ("x", 2.5), (None, None)]


def test_choosing_a_time_field_later_gives_the_stored_events_their_times(api):
    stream = rest_stream(api, time_field=None)
    summing = published(api, stream, total("1d"))
    api.post_events(stream, [event(0, 1), event(1, 2)])
    settled(api, summing)
    ok(api.change(stream, time_field="t"))
    api.post_events(stream, [event(2, 4), event(86_400)])
    assert pick(latest(api, stream), "event_time") == pick(latest(api, stream), "t")
    assert status(api, stream)["late"] == 0
    assert pick(api.results(summing, at_least=1), "total") == [7]


def test_posted_events_outlast_a_spell_with_another_source(api):
    stream = rest_stream(api)
    api.post_events(stream, event(0, 7))
    ok(api.change(stream, source=api.upload(as_csv([event(0, 1)]))))
    assert pick(latest(api, stream), "n") == [1]
    ok(api.change(stream, source={"type": "rest"}))
    api.post_events(stream, event(1, 8))
    assert pick(latest(api, stream), "n") == [7, 8]
