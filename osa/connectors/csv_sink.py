"""A CSV file as a target."""

import os
from pathlib import Path
from typing import Annotated, Literal

import polars as pl
from pydantic import AfterValidator, ConfigDict, Field

from osa.connectors.formats.writers import csv_bytes
from osa.engine.declarations import Declaration, Name
from osa.engine.schema import Schema


def _plain_name(name: str) -> str:
    if name.startswith(".") or any(letter in '/\\:*?"<>|' or not letter.isprintable() for letter in name):
        raise ValueError('give a plain name such as results.csv, with no folder and none of / \\ : * ? " < > |')
    return name


class CsvSink(Declaration):
    """A CSV file, kept on the server for you to download."""

    model_config = ConfigDict(title="CSV file")

    type: Literal["csv"] = "csv"
    file_name: Annotated[Name, AfterValidator(_plain_name)] = Field(
        title="File name", description="The name of the download.", examples=["results.csv"]
    )
    append: bool = Field(
        True,
        title="Keep adding to the file",
        description="Switch it off to start an empty file each time the exploration is published.",
    )


def append_csv(path: Path, offset: int, frame: pl.DataFrame, schema: Schema) -> int:
    """Writes results after the file's first `offset` bytes, and gives the next offset.

    Whatever lies past `offset` is from a write that was never recorded, and goes. So a caller that records the offset
    together with its read position delivers each result exactly once.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as file:
        offset = min(offset, file.tell())
        file.truncate(offset)
        file.write(csv_bytes(frame, schema, header=not offset))
        file.flush()
        os.fsync(file.fileno())
        return os.fstat(file.fileno()).st_size
