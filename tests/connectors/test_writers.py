import csv
import io
import zipfile

import polars as pl
import pytest

from osa.connectors.csv_sink import append_csv
from osa.connectors.formats.writers import csv_bytes, json_rows, write_file
from osa.engine.problems import Problem
from osa.engine.schema import Field, FieldType, Schema

SCHEMA = Schema.of_events(
    [Field("=name", FieldType.TEXT), Field("*", FieldType.LIST), Field("took", FieldType.DURATION)]
)
COLUMNS = {"=name": ["=1+1", "-5", 'a "b"\n'], "*": ['[1,{"a":2}]', None, "[]"], "took": [1_500_000, None, 0]}
FRAME = pl.DataFrame(COLUMNS | {"event_time": [0, 250_000, 1]}, schema=SCHEMA.empty().schema)


def test_json():
    assert json_rows(FRAME, SCHEMA) == [
        {"=name": "=1+1", "*": [1, {"a": 2}], "took": 1.5, "event_time": "1970-01-01T00:00:00.000Z"},
        {"=name": "-5", "*": None, "took": None, "event_time": "1970-01-01T00:00:00.250Z"},
        {"=name": 'a "b"\n', "*": [], "took": 0, "event_time": "1970-01-01T00:00:00.000001Z"},
    ]
    assert json_rows(SCHEMA.empty(), SCHEMA) == []


def test_text_in_csv_never_becomes_a_formula():
    rows = list(csv.reader(io.StringIO(csv_bytes(FRAME, SCHEMA).decode())))
    assert [row[0] for row in rows] == ["'=name", "'=1+1", "-5", 'a "b"\n']
    assert rows[1][1:] == ['[1,{"a":2}]', "1.5", "1970-01-01T00:00:00.000Z"]


def test_text_in_excel_never_becomes_a_formula(tmp_path):
    write_file(tmp_path / "out.xlsx", [FRAME], SCHEMA)
    sheet = zipfile.ZipFile(tmp_path / "out.xlsx").read("xl/worksheets/sheet1.xml").decode()
    assert "<t>=1+1</t>" in sheet
    assert "<f>" not in sheet


def test_parquet(tmp_path):
    write_file(tmp_path / "out.parquet", FRAME.iter_slices(2), SCHEMA)
    assert pl.read_parquet(tmp_path / "out.parquet").equals(FRAME)


def test_a_failed_run_leaves_the_earlier_file_alone(tmp_path):
    def failing():
        yield FRAME
        raise Problem("Stopped.")

    (tmp_path / "out.csv").write_text("earlier")
    with pytest.raises(Problem):
        write_file(tmp_path / "out.csv", failing(), SCHEMA)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.csv", "earlier")]


def test_the_sink_drops_a_write_that_was_never_recorded(tmp_path):
    path = tmp_path / "target" / "out.csv"
    offset = append_csv(path, 0, FRAME[:1], SCHEMA)
    append_csv(path, offset, FRAME[1:2], SCHEMA)
    assert append_csv(path, offset, FRAME[1:], SCHEMA) == path.stat().st_size
    assert path.read_bytes() == csv_bytes(FRAME, SCHEMA)
