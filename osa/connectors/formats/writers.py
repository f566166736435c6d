"""Writes events as JSON, CSV, Excel and Parquet."""

import io
import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, Any

import polars as pl
from pydantic_core import from_json

from osa.connectors.formats.iso import iso_text
from osa.engine.formulas.values import as_json, plain
from osa.engine.problems import Problem
from osa.engine.schema import Field, FieldType, Schema, column

EXCEL_ROWS = 1_048_575
EXCEL_CELL = 32_767
_FORMULA = r"^(\s*[=+\-@]|[\t\r])"  # how a cell starts that a spreadsheet would run
_PLAIN_NUMBER = r"^[-+]?[0-9]*[.,]?[0-9]*$"


def _plain(field: Field) -> pl.Expr:
    value = column(field.name)
    return (iso_text(value) if field.type is FieldType.TIMESTAMP else plain(value, field.type)).alias(field.name)


def json_lines(frame: pl.DataFrame, schema: Schema) -> bytes:
    buffer = io.BytesIO()
    _write_json_lines(buffer, frame, schema)
    return buffer.getvalue()


def _write_json_lines(file: IO[bytes], frame: pl.DataFrame, schema: Schema) -> None:
    if frame.is_empty():
        return
    values = frame.select(map(_plain, schema))
    if all(field.type is not FieldType.LIST for field in schema):
        values.write_ndjson(file)
        return
    members = [  # a list is JSON already, and all else is plain by now
        pl.lit(json.dumps(field.name, ensure_ascii=False) + ":")
        + as_json(column(field.name), field.type if field.type is FieldType.LIST else FieldType.TEXT).fill_null("null")
        for field in schema
    ]
    file.write(values.select(("{" + pl.concat_str(members, separator=",") + "}\n").str.join()).item().encode())


def json_array(frame: pl.DataFrame, schema: Schema) -> bytes:
    return b"[" + json_lines(frame, schema).rstrip().replace(b"\n", b",") + b"]"


def json_rows(frame: pl.DataFrame, schema: Schema) -> list[dict[str, Any]]:
    return from_json(json_array(frame, schema))


def _inert(text: pl.Expr) -> pl.Expr:
    """Puts an apostrophe before text that a spreadsheet would take for a formula."""
    return pl.when(text.str.contains(_FORMULA) & ~text.str.contains(_PLAIN_NUMBER)).then("'" + text).otherwise(text)


def _csv_header(schema: Schema) -> bytes:
    names = pl.DataFrame({"name": schema.names}, {"name": pl.String}).select(_inert(pl.col("name")))
    return names.transpose().write_csv(include_header=False).encode() if len(schema) else b""


def csv_bytes(frame: pl.DataFrame, schema: Schema, header: bool = True) -> bytes:
    cells = (
        (_inert(_plain(field)) if field.type is FieldType.TEXT else _plain(field)).alias(field.name) for field in schema
    )
    buffer = io.BytesIO()
    buffer.write(_csv_header(schema) if header else b"")
    frame.select(cells).write_csv(buffer, include_header=False)
    return buffer.getvalue()


def write_json_lines(file: IO[bytes], frames: Iterable[pl.DataFrame], schema: Schema) -> None:
    for frame in frames:
        file.write(json_lines(frame, schema))


def _write_csv(file: IO[bytes], frames: Iterable[pl.DataFrame], schema: Schema) -> None:
    file.write(_csv_header(schema))
    for frame in frames:
        file.write(csv_bytes(frame, schema, header=False))


def _write_parquet(file: IO[bytes], frames: Iterable[pl.DataFrame], schema: Schema) -> None:
    pl.concat([schema.empty(), *frames]).write_parquet(file, compression="snappy")


def _write_excel(file: IO[bytes], frames: Iterable[pl.DataFrame], schema: Schema) -> None:
    from xlsxwriter import Workbook

    frame = pl.concat([schema.empty(), *frames])
    texts = (column(field.name) for field in schema if field.type.dtype == pl.String)
    lengths = [frame.select(text.str.len_chars().max()).item() for text in texts]
    if frame.height > EXCEL_ROWS or any(isinstance(length, int) and length > EXCEL_CELL for length in lengths):
        raise Problem(
            f"An Excel sheet holds {EXCEL_ROWS:,} rows of at most {EXCEL_CELL:,} characters a cell, and these "
            f"{frame.height:,} results do not fit. Write them as .csv or .parquet.",
            code="limit",
        )
    options = {"constant_memory": True, "remove_timezone": True, "default_date_format": "yyyy-mm-dd hh:mm:ss"}
    with Workbook(file, options) as book:
        sheet = book.add_worksheet("Results")
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(schema) - 1, 19)
        bold = book.add_format({"bold": True})
        for place, name in enumerate(schema.names):
            sheet.write_string(0, place, name, bold)
        values = frame.select(
            _plain(field) if field.type is FieldType.DURATION else column(field.name) for field in schema
        )
        for row, cells in enumerate(values.iter_rows(), 1):
            for place, value in enumerate(cells):
                if isinstance(value, str) or (type(value) is int and abs(value) >= 10**15):  # Excel keeps 15 digits
                    sheet.write_string(row, place, str(value))
                elif value is not None:
                    sheet.write(row, place, value)


_WRITERS: dict[str, Callable[[IO[bytes], Iterable[pl.DataFrame], Schema], None]] = {
    ".jsonl": write_json_lines,
    ".csv": _write_csv,
    ".xlsx": _write_excel,
    ".parquet": _write_parquet,
}


def check_output(path: Path) -> None:
    if path.suffix.lower() not in _WRITERS:
        raise Problem(f"Give the output “{path.name}” one of these endings: {', '.join(_WRITERS)}.")
    if not path.parent.is_dir():
        raise Problem(f"There is no folder “{path.parent}” to write “{path.name}” in.")


def write_file(path: Path, frames: Iterable[pl.DataFrame], schema: Schema) -> None:
    """In the format of its suffix. A file that is there is replaced only once all has been written."""
    check_output(path)
    partial = path.with_name(f".{path.name}.part")
    try:
        with partial.open("wb") as file:
            _WRITERS[path.suffix.lower()](file, frames, schema)
        partial.replace(path)
    except OSError as error:
        raise Problem(f"The file “{path}” cannot be written: {(error.strerror or str(error)).lower()}.") from None
    finally:
        partial.unlink(missing_ok=True)
