"""Tells which format an input is in, and hands it to that format's reader."""

import codecs
import re
import unicodedata
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from osa.connectors.formats.csv import read_csv
from osa.connectors.formats.json import is_json_lines, read_json, read_json_lines
from osa.connectors.formats.raw import Raw, Wanted
from osa.connectors.formats.text import Bytes, decoded, wrong_encoding
from osa.connectors.spelling import Spelling
from osa.engine.problems import Problem

Format = Literal["json", "json_lines", "csv", "xml"]
BULK_FROM = 1 << 21  # bytes of JSON Lines from which it pays to start DuckDB

_OTHER_FILES = {
    b"PK\x03\x04": "an Excel workbook or a zip file",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"\x1f\x8b": "a gzip file",
    b"PAR1\x15": "a Parquet file",
    b"%PDF-": "a PDF document",
}
_JSON = re.compile(rb'\s*(?:\{|\[\s*(?:[\[\]{"]|[-\d][-\d.,\s]*\]\s*\Z))|(?:[^\n]*\n){1,5}\{\s*"[^"]')
_XML = re.compile(rb"\s*<(?:[?!]|[A-Za-z_][^<>]*(?:/>|>[^<]*<))")


def format_named(name: str) -> Format | None:
    """The format that a content type or a file's suffix stands for."""
    name = name.partition(";")[0].strip().lower()
    if name.endswith(("ndjson", "jsonl", "jsonlines", "json-lines")):
        return "json_lines"
    if name.endswith(("csv", "tsv", "tab-separated-values")):
        return "csv"
    return "json" if name.endswith("json") else "xml" if name.endswith("xml") else None


def read_raw(data: Bytes, named: Format | None, spelling: Spelling, wanted: Wanted, path: Path | None = None) -> Raw:
    """`path`, if given, is a file that holds `data`."""
    for start, what in _OTHER_FILES.items():
        if data[: len(start)] == start:
            raise Problem(f"This is {what}. Save the data as CSV or JSON Lines.", path=("source", "path"))
    transcoded = codecs.lookup(spelling.encoding).name != "utf-8"
    if transcoded:
        data, path = decoded(data, spelling.encoding).encode(), None
    elif data[:3] == codecs.BOM_UTF8:
        data, path = data[3:], None
    head = data[:65536]
    if b"\0" in head[:4]:
        raise Problem(wrong_encoding(spelling.encoding), path=("source", "encoding"))
    if not re.search(rb"\S", data):
        return Raw({}, [], lambda rows: [])
    named = named or ("json" if _JSON.match(head) else "xml" if _XML.match(head) else "csv")
    if named == "csv":
        return read_csv(unicodedata.normalize("NFC", decoded(data, "utf-8")), spelling, wanted)
    if named == "xml":
        from osa.connectors.formats.xml import read_xml

        return read_xml(decoded(data, "utf-8") if transcoded else data[:], wanted)
    if len(data) >= BULK_FROM and is_json_lines(data) and (raw := _in_bulk(data, wanted, path)):
        return raw
    if named == "json_lines" and (is_json_lines(data) or not re.match(rb"\s*(?:\[|\{\s*\n)", head)):
        return read_json_lines(data[:], wanted)
    return read_json(data[:], wanted)


def _in_bulk(data: Bytes, wanted: Wanted, path: Path | None) -> Raw | None:
    from osa.connectors.formats.json_bulk import read_in_bulk  # DuckDB is slow to load

    if path and not re.search(r"[*?\[]", str(path.resolve())):  # DuckDB would take such a path for a pattern
        return read_in_bulk(path, data, wanted)
    with TemporaryDirectory() as folder:
        path = Path(folder, "events.jsonl")
        path.write_bytes(data)
        return read_in_bulk(path, data, wanted)
