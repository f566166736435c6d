"""Streams whose fields are learnt from their events, and the zone that their results are shown in."""

import pytest

from tests.runtime.examples import csv_target, keep, latest, pick, published, rest_stream, status, unique
from tests.support.api import ok
from tests.support.needs import wait_for


@pytest.mark.parametrize("first", [None, "", "N/A"])
def test_an_exploration_recovers_as_the_first_real_value_is_accepted(api, first):
    stream = rest_stream(api, None, time_field=None)
    exploration = published(api, stream, keep("v > 1"))
    api.post_events(stream, {"key": "a", "v": first})
    wait_for(lambda: status(api, exploration)["error"])
    api.post_events(stream, {"key": "b", "v": 3})
    assert status(api, exploration)["error"] is None
    assert pick(api.results(exploration, 1), "v") == [3]


def test_text_that_looks_like_a_missing_value_is_kept_and_settles_as_text(api):
    stream = rest_stream(api, None, time_field=None)
    for region in ("NA", "EU", 7):
        api.post_events(stream, {"region": region})
    assert pick(latest(api, stream), "region") == ["NA", "EU", "7"]


def test_only_the_integers_left_as_detected_widen_in_a_corrected_shape(api):
    stream = rest_stream(api, {"load": "integer", "count": "integer"}, time_field=None, widen=["Load"])
    for value in (1, 1.5, 2):
        api.post_events(stream, {"load": value, "count": value})
    ok(api.change(stream, tolerance="5s"))
    rows = latest(api, stream)
    assert (pick(rows, "load"), pick(rows, "count")) == ([1, 1.5, 2], [1, None, 2])


@pytest.mark.parametrize("kind", ["stream", "reference"])
def test_they_widen_in_a_new_file_too(api, kind):
    item = api.create(kind, unique(kind), {"load": "integer"}, source=api.upload("load\n1\n"), widen=["load"])
    ok(api.change(item, source=api.upload("load\n1\n2.5\n")))
    assert pick(latest(api, item), "load") == [1, 2.5]


def test_results_and_targets_have_the_zone_of_their_stream(api):
    def zone(item):
        return ok(api.get(f"items/{item['id']}/rows/"))["time_zone"]

    target = csv_target(api)
    exploration = published(api, rest_stream(api, time_zone="Asia/Tokyo"), targets=[target])
    assert (zone(exploration), zone(target)) == ("Asia/Tokyo", "Asia/Tokyo")
    published(api, rest_stream(api, time_zone="Europe/Paris"), targets=[target])
    assert zone(target) == "UTC"


@pytest.mark.parametrize("name", ["*", "^v$"])
def test_a_field_named_like_a_pattern_joins_widens_and_changes_type(api, name):
    stream = rest_stream(api, None, time_field=None)
    for event in ({"key": "a"}, {name: 1}, {name: 2.5}):
        api.post_events(stream, event)
    assert pick(latest(api, stream), name) == [None, 1, 2.5]
    assert len(ok(api.get(f"items/{stream['id']}/values/", params={"field": name}))["results"]) == 2
    ok(api.change(stream, {name: "text"}))
    assert pick(latest(api, stream), name) == [None, "1", "2.5"]
    ok(api.change(stream, {name: "integer"}, time_field=name))
    assert pick(latest(api, stream), "event_time")[1] == "1970-01-01T00:00:01.000Z"


def test_a_field_that_joins_does_not_take_over_the_values_of_another(api):
    stream = rest_stream(api, None, time_field=None)
    api.post_events(stream, {"event_time": 1})
    api.post_events(stream, {"event_time": 2, "input_event_time": 9})
    rows = latest(api, stream)
    assert (pick(rows, "input_event_time"), pick(rows, "input_input_event_time")) == ([1, 2], [None, 9])
