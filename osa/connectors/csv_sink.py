"""A CSV file as a target."""

import os
from pathlib import Path
from typing import Annotated, Literal

import polars as pl
from pydantic import AfterValidator, ConfigDict, Field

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
