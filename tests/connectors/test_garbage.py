"""Whatever is sent is read or refused with a message, and what is read has the promised types."""

import json
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from osa.connectors.decode import read_body, read_text
from osa.connectors.formats.writers import csv_bytes, json_rows
from osa.engine.problems import Problem
from osa.engine.schema import FieldType

NAMES = st.sampled_from(["t", "T", "v", "", " ", "*", "^v$", "event_time", "input_event_time", "a.b", "a", "ß", "SS"])
WORDS = st.sampled_from(
    [
        *("1", "-0", "007", "1.5", "1,5", "1.234", "1,234", "1e400", "9" * 30, "(1)", "$", "NA", "", " ", "true", "٣"),
        *("2026-01-31", "01/02/2026", "0000-01-01T00:00:00Z", "9999-12-31 23:59:59", "+99999-01-01T00:00:00Z"),
        *("31 Foo 2026", "٢٠٢٦-٠١-٠١", "20260131", "5m", "1:2:nan", "[1]", "\0", '"', "\r", "<a>"),
    ]
)
SCALARS = WORDS | st.none() | st.booleans() | st.floats() | st.integers(-(2**70), 2**70)
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner), max_leaves=3)
JSON = st.lists(st.dictionaries(NAMES, VALUES, max_size=4), max_size=4).map(json.dumps)
CSV = st.builds(
    lambda separator, names, rows: "\n".join(separator.join(cells) for cells in [names, *rows]),
    st.sampled_from(",;"),
    st.lists(NAMES, min_size=2, max_size=2),
    st.lists(st.lists(WORDS, min_size=1, max_size=3), max_size=5),
)
SHAPES = st.none() | st.dictionaries(NAMES.filter(bool), st.sampled_from(FieldType), min_size=1, max_size=4)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    data=(JSON | CSV).map(str.encode) | st.binary(max_size=20),
    shape=SHAPES,
    inferred=st.booleans(),
    time_field=st.sampled_from([None, "t", "event_time"]),
    time_zone=st.sampled_from(["UTC", "Asia/Tehran"]),
    is_file=st.booleans(),
)
def test_nothing_crashes(reading, data, shape, inferred, time_field, time_zone, is_file):
    settings = reading(shape, inferred=inferred, time_field=time_field, time_zone=time_zone)
    with suppress(Problem):
        decoded = read_text(data, settings) if is_file else read_body(data, "", settings, 2 * 10**15)
        assert decoded.frame.schema == decoded.schema.empty().schema
        assert not decoded.frame["event_time"].has_nulls()
        assert not decoded.set_aside.null_count().sum_horizontal().item()
        assert len(json_rows(decoded.frame, decoded.schema)) == decoded.frame.height
        assert csv_bytes(decoded.frame, decoded.schema).endswith(b"\n")
