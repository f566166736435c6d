"""Turns bytes into text, and finds the lines of a large input."""

import mmap
from collections.abc import Sequence

import polars as pl

from osa.engine.problems import Problem

Bytes = bytes | mmap.mmap
_SCANNED_AT_ONCE = 1 << 19  # fits the processor's cache


def decoded(data: Bytes, encoding: str) -> str:
    try:
        return str(data, encoding).removeprefix("\ufeff")
    except UnicodeError as error:
        line = data[: getattr(error, "start", 0)].count(b"\n") + 1
        raise Problem(f"Line {line}: {wrong_encoding(encoding)}", path=("source", "encoding")) from None


def wrong_encoding(encoding: str) -> str:
    return (
        f"This is not {encoding.upper()} text. Save it as UTF-8, or choose its text encoding (“encoding” in a bundle): "
        "Excel's plain CSV is usually windows-1252, and its Unicode text is utf-16."
    )


class Lines:
    """The lines of UTF-8 bytes, each with its line end, without copying them."""

    def __init__(self, data: Bytes) -> None:
        import numpy as np  # these two take longer to load than a small input takes to read
        import pyarrow as pa

        self._data = data
        view = np.frombuffer(data, np.uint8)
        starts = [np.zeros(1, np.int64)]
        for at in range(0, len(view), _SCANNED_AT_ONCE):
            starts.append(np.flatnonzero(view[at : at + _SCANNED_AT_ONCE] == 10) + (at + 1))
        if data[-1:] != b"\n":
            starts.append(np.array([len(view)]))
        self._starts = np.concatenate(starts)
        self._view = view
        self._array = pa.LargeStringArray.from_buffers(len(self), pa.py_buffer(self._starts), pa.py_buffer(data))

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, index: int) -> bytes:
        return self._data[self._starts[index] : self._starts[index + 1]]

    def longest(self) -> int:
        return int((self._starts[1:] - self._starts[:-1]).max())

    def blank(self) -> Sequence[int]:
        indented = (self._view[self._starts[:-1]] <= 32).nonzero()[0].tolist()
        return [index for index in indented if self[index].isspace()]

    def series(self, indexes: pl.Series | None = None) -> pl.Series:
        """These lines, which must be valid UTF-8."""
        if indexes is not None and len(indexes) < len(self) // 100:
            return pl.Series([self[index].decode() for index in indexes], dtype=pl.String)
        every = pl.Series(self._array)
        return every if indexes is None else every.gather(indexes)
