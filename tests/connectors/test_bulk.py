"""Large inputs take faster paths. These must give what reading line by line gives."""

import json
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from osa.connectors.formats import choice, csv, json_bulk
from osa.connectors.values import times

SEEDED = settings(max_examples=60, derandomize=True, deadline=None, database=None)
SHAPE = {"t": "timestamp", "n": "integer", "x": "number", "s": "text", "ok": "boolean", "in.é": "integer", "l": "list"}
ODD_VALUES = [
    None,
    True,
    False,
    0,
    1,
    20.5,
    2**53 + 1,
    2**64,
    "",
    "7",
    "NA",
    "é\n",
    "2026-01-01 10:00",
    [1, "a"],
    {"a": 1},
]
ODD_LINES = [b"", b" \r", b"{}", b"[1]", b"null", b'{"t": 5', b'{"s": "\xff"}', b'{"t": 1}{"t": 2}', b'{"t":9,"x":NaN}']


def event(n):
    time = f"2026-01-01T00:00:{n % 60:02}Z"
    return {"t": time, "n": n, "x": n / 4, "s": f"s{n}", "ok": n % 2 == 0, "in": {"é": n}, "l": [n]}


@st.composite
def odd_line(draw):
    record = event(draw(st.integers(0, 9)))
    key = draw(st.sampled_from(["t", "n", "x", "s", "ok", "in", "l"]))
    del record[key]
    spelled = draw(st.sampled_from([key, key.upper(), "in.é" if key == "in" else "other"]))
    record[spelled] = draw(st.sampled_from(ODD_VALUES))
    return json.dumps(record, ensure_ascii=draw(st.booleans())).encode()


def both_ways(read, threshold, content, shape, **options):
    careful = read(content, shape, **options)
    with patch.object(*threshold, 1), patch.object(times, "_PIECE", 8), patch.object(json_bulk, "_BATCH", 8):
        fast = read(content, shape, **options)
    assert (fast.types, fast.rows, fast.problems) == (careful.types, careful.rows, careful.problems)
    return fast


@SEEDED
@given(st.lists(odd_line() | st.sampled_from(ODD_LINES), max_size=8), st.booleans())
def test_json_lines(read, odd, seen_in_sample):
    lines = [json.dumps(event(n), ensure_ascii=False).encode() for n in range(40)]
    with patch.multiple(json_bulk, _SAMPLE_PLACES=1, _SAMPLE_BYTES=10**6 if seen_in_sample else 200):
        result = both_ways(
            read, (choice, "BULK_FROM"), b"\n".join(lines[:20] + odd + lines[20:]), SHAPE, time_field="t"
        )
    assert len(result.rows) >= 40


def test_a_field_or_a_fraction_that_comes_once_is_found(read):
    lines = [{"n": n, "gone": None, "in": {"a": "x"}} for n in range(50)]
    lines[30]["in"]["rare"], lines[40]["n"] = 7, 0.5
    with patch.multiple(json_bulk, _SAMPLE_PLACES=1, _SAMPLE_BYTES=100):
        result = both_ways(read, (choice, "BULK_FROM"), "\n".join(map(json.dumps, lines)), None)
    assert (result["in.rare"][30], result["n"][40]) == (7, 0.5)


def test_clean_lines_are_not_parsed_one_by_one(read):
    lines = [json.dumps(event(n), ensure_ascii=False) for n in range(30_000)]
    lines[12_345] = "broken"
    with patch.object(json_bulk, "parse_lines", wraps=json_bulk.parse_lines) as parse:
        result = read("\n".join(lines), SHAPE, time_field="t")
    assert (len(result.rows), result.problems[0]["place"]) == (29_999, "line 12346")
    assert parse.call_count == 2  # the sample, and the broken line


@SEEDED
@given(st.lists(st.text('a1 ,"\n', max_size=12), max_size=8), st.sampled_from(["\n", "\r\n"]))
def test_csv(read, odd, line_end):
    rows = ["a,b,c", *(f'{n}," x,""y""",z' for n in range(5)), *odd, "9,last,row"]
    shape = {"a": "integer", "b": "text", "c": "text"}
    assert both_ways(read, (csv, "_BULK_FROM"), line_end.join(rows), shape)["b"][0] == 'x,"y"'


@pytest.mark.parametrize("written", ["2026-03-08 0{}:30:00", "2026-11-01T0{}:30:00.5", "2026-01-01T0{}:00:00+05:30"])
def test_times(read, written):
    rows = "t,v\n" + "".join(f"{written.format(n % 4)},{n}\n" for n in range(20)) + "31/12/2026,20\n"
    assert len(both_ways(read, (csv, "_BULK_FROM"), rows, None, time_field="t", time_zone="America/Chicago").rows) == 21
