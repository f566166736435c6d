"""A run's state as bytes: a zip of a JSON header and one Arrow file for each of its operators' tables."""

import io
import json
import zipfile
from typing import Any

import polars as pl

from osa.engine.operators.base import State
from osa.engine.problems import Problem

FORMAT = 1
_HEADER = "run.json"


def packed(header: dict[str, Any], states: list[State]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        tables = [list(state) for state in states]
        archive.writestr(_HEADER, json.dumps(header | {"format": FORMAT, "tables": tables}))
        for index, state in enumerate(states):
            for name, table in state.items():
                archive.writestr(f"{index}/{name}", table.write_ipc(None, compression="lz4").getbuffer())
    return buffer.getvalue()


def unpacked(snapshot: bytes) -> tuple[dict[str, Any], list[State]]:
    with zipfile.ZipFile(io.BytesIO(snapshot)) as archive:
        header = json.loads(archive.read(_HEADER))
        if header["format"] != FORMAT:
            raise Problem("This exploration's saved state is from a newer release. Upgrade to go on.", code="format")
        return header, [
            {name: pl.read_ipc(archive.read(f"{index}/{name}")) for name in names}
            for index, names in enumerate(header["tables"])
        ]
