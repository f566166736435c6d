"""The expand stage, on lists as a stream reads them."""

import json
import random

import pytest

from osa.connectors.decode import read_body, read_file, read_text
from osa.connectors.reading import Reading
from osa.engine.operators import expand
from osa.engine.problems import Problem
from osa.engine.schema import Element, Field, FieldType, Schema
from osa.engine.stages import build_plan
from tests.engine.harness import plain_rows, play

EXPAND = {"type": "expand", "field": "items"}


def lines(events):
    return "\n".join(map(json.dumps, events)).encode()


def results(decoded, *stages, **options):
    plan = build_plan(stages, decoded.schema, time_zone="UTC", references=None)
    frame = play(plan, decoded.frame, **options).drop("event_time")
    return [dict(zip(frame.columns, row, strict=True)) for row in plain_rows(frame, plan.schema)]


def expanded(*lists, stages=(EXPAND,)):
    return results(read_text(lines({"items": each} for each in lists), Reading()), *stages)


def flattened(value, name):
    if isinstance(value, dict):
        return {inner: each for key in value for inner, each in flattened(value[key], f"{name}.{key}").items()}
    return {} if value is None else {name: value}


def random_element(rng, layout):
    if rng.random() < 0.15:
        return None
    if isinstance(layout, dict):
        keys = rng.sample(list(layout), rng.randint(0, len(layout)))
        return {key: random_element(rng, layout[key]) for key in keys}
    return rng.choice(layout)


def random_layout(rng, depth=0):
    if depth < 2 and rng.random() < 0.7 - depth / 2:
        keys = rng.sample(["sku", "qty", "x.y", "2xx", "*", "^a$", "é \"'", "0"], rng.randint(1, 4))
        return {key: random_layout(rng, depth + 1) for key in keys}
    texts = ["", "a", "null", "12", 'say "\\"\n', "[1]", "},{", "😀"]
    return rng.choice([[0, -1, 2**63 - 1, 2**53 + 1], [2.5, 7, -1e-7, 1e300], texts, [True, False], [[], [1, [2]]]])


@pytest.mark.parametrize("seed", range(40))
def test_it_gives_what_a_plain_loop_gives(seed):
    rng = random.Random(seed)
    layout = random_layout(rng)
    events = [{"id": 0, "items": [random_element(rng, layout)]}]
    for number in range(1, rng.randint(1, 25)):
        items = [random_element(rng, layout) for _ in range(rng.randint(0, 4))]
        events.append({"id": number, "items": None if rng.random() < 0.1 else items})
    model = [
        {"id": event["id"], "position": position} | flattened(element, "items")
        for event in events
        for position, element in enumerate(event["items"] or [], 1)
    ]
    got = results(read_text(lines(events), Reading()), EXPAND, batch_size=rng.choice([1, 3, 100]), restore=seed % 2)
    hollow = {"items"} if isinstance(layout, dict) else set()  # objects that hold no value at all are given as text
    assert [{name: row[name] for name in row.keys() - hollow if row[name] is not None} for row in got] == model


def test_the_peers_of_a_real_server(shared):
    path, name = shared / "data/nginx_status/status.jsonl", "upstreams.trac-backend.peers"
    got = results(read_file(path, Reading(time_field="timestamp")), {"type": "expand", "field": name})
    events = sorted(map(json.loads, path.read_text().splitlines()), key=lambda event: event["timestamp"])
    peers = [flattened(peer, name) for event in events for peer in event["upstreams"]["trac-backend"]["peers"]]
    assert len(got) == len(peers) == 200
    assert all(row.items() >= peer.items() for row, peer in zip(got, peers, strict=True))


def test_mixed_values_are_text_and_lose_nothing():
    got = expanded([1, "a", 2.5, True, {"n": 1}, [2]], [{"n": 2**64}])
    assert [row["items"] for row in got] == ["1", "a", "2.5", "true", '{"n":1}', "[2]", '{"n":18446744073709551616}']
    assert [row["items.n"] for row in got][-3:] == ["1", None, "18446744073709551616"]


def test_keys_in_another_letter_case_are_one_field():
    assert [row["items.Qty"] for row in expanded([{"Qty": 1}, {"qty": 2.5, "": 0}])] == [1, 2.5]


def test_only_a_time_that_states_its_offset_is_one():
    (row,) = expanded([{"at": "1970-01-01T01:00:05+01:00", "day": "1970-01-01 00:00"}])
    assert (row["items.at"], row["items.day"]) == (5, "1970-01-01 00:00")


def test_a_list_in_a_list_is_expanded_in_turn():
    got = expanded([{"tags": ["a", "b"]}, {"tags": ["c"]}], stages=[EXPAND, {"type": "expand", "field": "items.tags"}])
    assert [list(row.items()) for row in got] == [
        [("input_position", outer), ("position", inner), ("items.tags", tag)]
        for outer, inner, tag in [(1, 1, "a"), (1, 2, "b"), (2, 1, "c")]
    ]


def test_a_list_that_is_called_position_moves_aside():
    decoded = read_text(lines([{"position": [59.9, 10.7]}]), Reading())
    got = results(decoded, {"type": "expand", "field": "position"})
    assert got == [{"position": 1, "input_position": 59.9}, {"position": 2, "input_position": 10.7}]


def test_later_events_add_keys_and_widen_but_an_odd_value_is_null_and_reported():
    reading = Reading(shape=Schema([Field("items", FieldType.LIST)]))
    for items in ([], [{"qty": 1, "n": 1, "note": None}], [{"qty": 1.5, "note": True}]):
        decoded = read_body(lines([{"items": items}]), "", reading, 0)
        reading = decoded.reading
        assert decoded.set_aside.is_empty()
    odd = [{"qty": "many", "n": True, "note": 1}, 7, {"qty": [1], "n": 2**63}, {"qty": "2", "n": "N/A"}]
    decoded = read_body(lines([{"items": []}, {"items": odd}]), "", reading, 0)
    values = [(row["items.qty"], row["items.n"], row["items.note"]) for row in results(decoded, EXPAND)]
    assert values == [(None, None, None)] * 3 + [(2.0, None, None)]
    assert decoded.set_aside["text"].to_list() == ["many", "[1]", "true", str(2**63), "1"]
    assert decoded.set_aside.row(0)[1:3] == ("line 2", "“many” in “items.qty” is not a number, so it reads as empty.")


def test_a_fraction_is_never_cut_to_fit():
    decoded = read_text(lines([{"items": [2.5, 3.0]}]), Reading())
    schema = Schema.of_events([Field("items", FieldType.LIST, (Element((), FieldType.INTEGER),))])
    plan = build_plan([EXPAND], schema, time_zone="UTC", references=None)
    assert play(plan, decoded.frame)["items"].to_list() == [None, 3]


@pytest.mark.parametrize(
    ("formula", "values"),
    [("list(n)", [2, 3]), ("list(n * seconds(1))", [2.0, 3.0]), ("list(event_time)", [0, 1]), ("list(n > 2)", [0, 1])],
)
def test_a_summarys_list_keeps_its_type(formula, values):
    window = {"type": "tumbling", "size": "1m"}
    summary = {"type": "summarize", "window": window, "fields": [{"name": "items", "formula": formula}]}
    got = results(read_text(lines([{"n": 2}, {"n": 3}]), Reading()), summary, EXPAND)
    assert [row["items"] for row in got] == values


def test_text_is_split_and_expanded():
    split = {"type": "calculate", "fields": [{"name": "items", "formula": "split(tags, ';')"}]}
    got = results(read_text(b'{"tags": "a;007;\\"b"}', Reading()), split, EXPAND)
    assert [row["items"] for row in got] == ["a", "007", '"b']


def test_it_refuses_what_is_no_list_and_stops_at_its_limit(monkeypatch):
    with pytest.raises(Problem, match="needs a list"):
        expanded("text")
    monkeypatch.setattr(expand, "MAX_VALUES_AT_ONCE", 1000)
    with pytest.raises(Problem, match="1,000 values at once"):
        expanded([{f"key {number}": 1} for number in range(40)])


def test_a_union_has_the_elements_of_both_lists():
    own, other = (read_text(lines([{"items": [each]}]), Reading()) for each in ({"n": 1}, {"n": 2.5, "ok": True}))
    union = {"type": "union", "stream": "other"}
    streams = {"other": other.schema}.get
    plan = build_plan([union, EXPAND], own.schema, time_zone="UTC", references=None, streams=streams)
    assert (plan.schema["items.n"].type, plan.schema["items.ok"].type) == (FieldType.NUMBER, FieldType.BOOLEAN)
