"""A pattern's matches are marked at their events, and a stage's input is profiled."""

from datetime import UTC, datetime, timedelta

import polars as pl
import pytest

from osa.engine.schema import Field, FieldType, Schema
from osa.engine.stages import build_plan
from osa.runner.run import Run
from osa.runtime.marks import MAX_MARKS, Marking, mark
from osa.runtime.profiles import profile
from osa.runtime.tally import Tally

START = datetime(1970, 1, 1, tzinfo=UTC)
TYPES = {"key": "text", "rank": "integer", "event_time": "timestamp"}
SCHEMA = Schema.from_json({"name": name, "type": type_} for name, type_ in TYPES.items())
ROWS = [("a", 1), ("b", 5), ("a", 9), (None, 2), ("a", 3), ("a", 4)]


def events(rows):
    timed = [(*row, START + timedelta(seconds=index)) for index, row in enumerate(rows)]
    return pl.DataFrame(timed, SCHEMA.empty().schema, orient="row")


def marked(rows, stage, **marking):
    plan = build_plan([stage], SCHEMA, time_zone="UTC", references=None)
    tallies = [Tally(schema, 0, 1) for schema in (SCHEMA, plan.schema)]
    for tally, frame in zip(tallies, Run(plan, {}).step(events(rows), end=True), strict=True):
        tally.add(frame)
    return mark(*tallies, Marking(**marking))


def marks(drawing):
    return {series["name"]: series["marks"] for series in drawing["series"]}


def test_a_ranked_event_is_marked_where_it_was_though_its_field_was_moved_aside():
    stage = {"type": "top_n", "field": "rank", "n": 2, "window": {"type": "tumbling", "size": "1m"}}
    assert sorted(each[:2] for each in marks(marked(ROWS, stage, y="rank"))[""]) == [(1000, 5), (2000, 9)]


def test_a_silence_runs_from_the_last_event_in_its_own_lane():
    drawing = marked(ROWS, {"type": "missing_event", "by": ["key"], "within": "3s"}, by=["key"])
    assert marks(drawing) == {"b": [(1000, 0, 1000, 4000)], "a": [], "(empty)": []}


def test_a_line_is_of_the_group_with_most_matches_or_of_the_chosen_one():
    stage = {"type": "alarm", "by": ["key"], "raise": "rank > 4", "clear": "rank < 4"}
    assert marks(marked(ROWS, stage, y="rank", by=["key"])) == {"a": [(2000, 9, 2000, 2000), (4000, 3, 2000, 4000)]}
    assert marked(ROWS, stage, y="rank", by=["key"], group="b")["series"][0]["points"] == [(1000, 5)]
    assert marked(ROWS, stage, y="key") is None and marked(ROWS, stage, by=["gone"]) is None


def test_many_matches_are_thinned_until_one_zooms_in():
    rows, stage = [("a", n) for n in range(20_000)], {"type": "change", "fields": ["rank"]}
    whole = marked(rows, stage, y="rank")
    assert whole["in_sight"] == 19_999 and MAX_MARKS / 2 < len(marks(whole)[""]) <= MAX_MARKS
    near = marked(rows, stage, y="rank", between=(100_000, 199_000))
    assert [y for _, y, *_ in marks(near)[""]] == list(range(100, 200))
    assert {(n * 1000, n) for n in range(100, 200)} <= set(near["series"][0]["points"])


def test_a_profile_tells_gaps_levels_and_first_values():
    found = profile(events(ROWS), SCHEMA)
    assert (found["rows"], found["gap"]) == (6, 1)
    assert found["fields"]["key"] == {"distinct": 2, "gap": 2, "first": ["a", "b"]}
    assert found["fields"]["rank"].items() >= {"distinct": 6, "gap": None, "high": 9}.items()
    assert profile(SCHEMA.empty(), SCHEMA)["fields"]["key"] == {"distinct": 0, "gap": None, "first": []}


@pytest.mark.parametrize("name", ["^a$", "*", "x", "group", "row"])
def test_a_field_may_have_any_name(name):
    schema = Schema.of_events([Field(name, FieldType.INTEGER)])
    frame = pl.DataFrame({name: [1, 2], "event_time": events(ROWS[:2])["event_time"]})
    tally = Tally(schema, 0, 1)
    tally.add(frame)
    assert marks(mark(tally, tally, Marking(y=name, by=[name], group="2"))) == {"2": [(1000, 2, 1000, 1000)]}
    assert profile(frame, schema)["fields"][name]["distinct"] == 2
