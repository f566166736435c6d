"""A chart's points stand for all of a stage's rows."""

from datetime import UTC, datetime, timedelta

import polars as pl
import pytest

from osa.engine.schema import Schema
from osa.runtime.drawings import MAX_POINTS, Chart, draw

START = datetime(2026, 1, 1, tzinfo=UTC)
TYPES = {"shop": "text", "id": "integer", "*": "number", "event_time": "timestamp"}
SCHEMA = Schema.from_json({"name": name, "type": type_} for name, type_ in TYPES.items())


def drawn(rows, **chart):
    timed = [(*row, START + timedelta(seconds=index)) for index, row in enumerate(rows)]
    frame = pl.DataFrame(timed, SCHEMA.empty().schema, orient="row")
    return draw([frame.head(2), frame.slice(2)], SCHEMA, Chart(**chart))


def points(drawing):
    return {series["name"]: series["points"] for series in drawing["series"]}


SALES = [("b", 1, 1.0), ("a", 1, 8.0), ("a", 2, 2.0), ("a", 2, None), (None, 2, 3.0), ("c", 2**53 + 1, None)]


@pytest.mark.parametrize("combine, of_a", [("average", 5), ("total", 10), ("latest", 2), ("highest", 8), ("lowest", 2)])
def test_a_bar_combines_its_rows_and_skips_nulls(combine, of_a):
    drawing = drawn(SALES, type="bar", x="shop", y=["*"], combine=combine)
    assert dict(points(drawing)["*"]) == {"a": of_a, "b": 1, "(empty)": 3, "c": None}
    assert drawing["categories"][-2:] == ["b", "c"]


def test_bars_count_rows_by_exact_labels_for_each_part():
    drawing = drawn(SALES, type="bar", x="id", split="shop")
    assert points(drawing) == {
        "(empty)": [("2", 1)],
        "a": [("1", 1), ("2", 2)],
        "b": [("1", 1)],
        "c": [("9007199254740993", 1)],
    }


def test_a_pie_gathers_its_small_slices_and_keeps_its_total():
    drawing = drawn([(f"s{n}", n, float(n)) for n in range(-1, 31)], type="pie", x="shop", y=["*"], combine="total")
    slices = points(drawing)["*"]
    assert (slices[0], slices[-1], len(slices)) == (("s30", 30), ("21 others", sum(range(22))), 10)
    assert drawing["notes"] == ["only the values above zero"]


def test_a_long_line_is_thinned_and_keeps_its_spikes():
    rows = [("a", 1, {12_345: 99.0, 40_001: -99.0}.get(n, n % 7)) for n in range(50_000)]
    line = points(drawn(rows, type="line", x="event_time", y=["*"]))["*"]
    assert len(line) < 1100 and line == sorted(line)
    assert {((START.timestamp() + 12_345) * 1000, 99), ((START.timestamp() + 40_001) * 1000, -99)} <= set(line)


def test_what_is_left_out_is_said():
    rows = [(f"s{n % 70}", n, float(n)) for n in range(70_000)]
    scatter = drawn(rows, type="scatter", x="id", y=["*"], split="shop")
    assert scatter["notes"] == ["10 of the 70 values of shop; filter to see others", "a sample of the points"]
    assert sum(map(len, points(scatter).values())) == pytest.approx(MAX_POINTS, rel=0.2)
    assert drawn(rows, type="bar", x="shop")["notes"] == ["the highest 60 of 70 bars"]
    assert drawn(rows, type="bar", x="event_time")["notes"] == ["the latest 300 of 70,000 bars"]


@pytest.mark.parametrize("type_", ["line", "area", "bar", "scatter", "pie"])
def test_no_rows_and_one_place_can_be_drawn(type_):
    assert not any(points(drawn([], type=type_, x="id", y=["*"], split="shop")).values())
    assert any(points(drawn([("a", 1, 2.0)] * 6000, type=type_, x="id", y=["*"])).values())


@pytest.mark.parametrize("chart", [{"x": "gone", "y": ["*"]}, {"x": "shop", "y": ["*"]}, {"x": "id"}])
def test_a_chart_that_does_not_fit_the_fields_is_not_drawn(chart):
    assert drawn(SALES, type="line", **chart) is None
