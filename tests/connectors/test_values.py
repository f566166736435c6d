import json

import pytest

from osa.engine.problems import Problem


def table(*values):
    return "n,v\n" + "".join(f'{n},"{value}"\n' for n, value in enumerate(values))


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (["1", "NA", "", "-3"], "integer"),
        (["1", "2.5"], "number"),
        (["1.0", "2.0"], "number"),
        (["1", "2", "3", "oops"], "integer"),
        (["1.5", "#DIV/0!", "-"], "number"),
        (["10001", "08123"], "text"),
        (["1", "12345678901234567890"], "text"),
        (["+4912345678", "+4987654321"], "text"),
        (["192.168.100.200", "10.200.100.101"], "text"),
        ([*range(100), "5A", "N7"], "text"),
        (["$1", "€2"], "text"),
        (["1.2.3", "1.9.4"], "text"),
        (["TRUE", "false"], "boolean"),
        (["2026-01-31", "N/A"], "timestamp"),
        (["09:30", "10:00"], "text"),
        (["20260131", "20260201"], "integer"),
        (["", ""], "text"),
    ],
)
def test_inferred_types(read, values, kind):
    assert read(table(*values)).types["v"] == kind


def test_the_last_row_of_a_file_has_a_say_in_its_types(read):
    assert read(table(*range(1, 5000), "007"))["v"][-2:] == ["4999", "007"]


@pytest.mark.parametrize(
    ("kind", "fitting", "unfit"),
    [
        ("integer", {"20": 20, "20.0": 20, "1e3": 1000, "9223372036854775807": 2**63 - 1}, ["20.5", "1e19", "x"]),
        ("integer", {}, ["9223372036854775808", "9007199254740993.0"]),
        ("number", {"-.5": -0.5, "1E-2": 0.01, "1,234.5": 1234.5}, ["inf", "NaN", "1e999", "5%", "1,5"]),
        ("boolean", {"Yes": True, "0": False}, ["2"]),
        ("duration", {"90": 90.0, "0.25": 0.25, "5m": 300.0, "01:30:00": 5400.0}, ["1mo", "soon"]),
        ("list", {"[1, [2]]": [1, [2]]}, ["1", "[1"]),
        ("timestamp", {"1767225600": "2026-01-01T00:00:00.000Z"}, ["2026-02-30", "2026-01-01 25:00", "1e30"]),
    ],
)
def test_a_value_fits_or_is_null_and_reported(read, kind, fitting, unfit):
    empty = ["", "NA", "n/a", "null"]
    result = read(table(*fitting, *unfit, *empty), {"v": kind}, time_unit="s")
    assert result["v"] == [*fitting.values(), *[None] * (len(unfit) + len(empty))]
    assert [(one["kind"], one["text"]) for one in result.problems] == [("value", text) for text in unfit]
    assert result.problems[0]["place"] == f"line {len(fitting) + 2}"


def test_na_is_text_in_a_text_field(read):
    assert read(table("NA", "null", ""), {"v": "text"})["v"] == ["NA", "null", None]


@pytest.mark.parametrize(
    ("written", "instant"),
    [
        ("2026-01-31T09:30:00Z", "2026-01-31T09:30:00.000Z"),
        ("2026-01-31T09:30:00.123456789+0530", "2026-01-31T04:00:00.123456Z"),
        ("2026-01-31 09:30:00 UTC", "2026-01-31T09:30:00.000Z"),
        ("2026-01-31 09:30:00,25", "2026-01-31T15:30:00.250Z"),
        ("2026/1/31 9:30", "2026-01-31T15:30:00.000Z"),
        ("2026-01-31", "2026-01-31T06:00:00.000Z"),
        ("31-01-26 12:05:00", "2026-01-31T18:05:00.000Z"),
        ("1/31/26 12:05 am", "2026-01-31T06:05:00.000Z"),
        ("Sat, 31 Jan 2026 09:30:00 GMT", "2026-01-31T09:30:00.000Z"),
        ("31/Jan/2026:09:30:00 -0700", "2026-01-31T16:30:00.000Z"),
        ("20260131T093000Z", "2026-01-31T09:30:00.000Z"),
        ("20260131", "2026-01-31T06:00:00.000Z"),
        ("2026-03-08 02:30:00", "2026-03-08T08:30:00.000Z"),  # the clocks skip it
        ("2026-11-01 01:30:00", "2026-11-01T06:30:00.000Z"),  # it comes twice
        ("1769851800.25", "2026-01-31T09:30:00.250Z"),
        ("1769851800250", "2026-01-31T09:30:00.250Z"),
        ("1769851800000001", "2026-01-31T09:30:00.000001Z"),
        ("1769851800000001999", "2026-01-31T09:30:00.000001Z"),
    ],
)
def test_times(read, written, instant):
    assert read(table(written), time_field="v", time_zone="America/Chicago")["event_time"] == [instant]


def test_day_and_month_are_decided_for_the_whole_column(read):
    assert read(table("01/02/2026", "13/02/2026"))["v"][0] == "2026-02-01T00:00:00.000Z"
    assert read(table("01/02/2026", "02/13/2026"))["v"][0] == "2026-01-02T00:00:00.000Z"


@pytest.mark.parametrize(
    ("text", "setting", "yes", "no"),
    [
        (table("01/02/2026"), "day_first", "2026-02-01T00:00:00.000Z", "2026-01-02T00:00:00.000Z"),
        (table("1,234"), "decimal_comma", 1.234, 1234),
        ("n;v\n1;1.234\n", "decimal_comma", 1234, 1.234),
    ],
)
def test_what_could_be_read_two_ways_is_asked_about(read, text, setting, yes, no):
    with pytest.raises(Problem, match=f"Line 2: .* in “v” .*“{setting}”") as caught:
        read(text)
    assert caught.value.location == f"source.{setting}"
    assert (read(text, **{setting: True})["v"], read(text, **{setting: False})["v"]) == ([yes], [no])


def test_another_column_shows_the_decimal_mark(read):
    assert read("price;count\n2,5;1.234\n")["count"] == [1234]


def test_spreadsheet_day_numbers_are_not_taken_for_1970(read):
    with pytest.raises(Problem, match="day numbers"):
        read(table("46027.39"), time_field="v")


def test_an_event_with_no_usable_time_is_set_aside(read):
    result = read(table("2026-01-02", "", "soon", "2026-01-01"), time_field="V")
    assert result["n"] == [3, 0]
    assert [(one["kind"], one["place"]) for one in result.problems] == [("event", "line 3"), ("event", "line 4")]
    assert "“soon”" in result.problems[1]["reason"]


def test_a_wrong_time_field_leaves_the_other_types_alone(read):
    result = read(table("north", "south"), time_field="v")
    assert (result.rows, result.types["n"]) == ([], "integer")


def test_a_missing_time_field_names_the_nearest(read):
    with pytest.raises(Problem, match="Did you mean “stamp”"):
        read("stamp,v\n1,2\n", time_field="stmap")


def test_events_with_no_time_field_are_a_second_apart(read):
    assert read(table("a", "b"))["event_time"] == ["1970-01-01T00:00:00.000Z", "1970-01-01T00:00:01.000Z"]


def test_a_field_called_event_time_is_kept(read):
    line = json.dumps({"Event_Time": 5, "t": 9})
    assert read(line, time_field="t").rows[0]["input_Event_Time"] == 5
    assert read(line, time_field="event_time").rows == [{"t": 9, "event_time": "1970-01-01T00:00:05.000Z"}]


def test_the_time_field_keeps_the_type_that_its_shape_gives_it(read):
    result = read(table("60"), {"v": "integer"}, time_field="v")
    assert result.rows == [{"v": 60, "event_time": "1970-01-01T00:01:00.000Z"}]
