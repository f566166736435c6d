"""Numbers values, and keys made of several, so that kernels can keep their state in plain arrays."""

from collections.abc import Sequence

import numpy as np
import polars as pl
import pyarrow as pa

from osa.engine.operators.kernels import grown, hashing, no_ints
from osa.engine.schema import FieldType

_NO_TEXT = np.empty(0, np.uint8)


class Codes:
    """Gives each different value of one type a code. Null's is 0."""

    def __init__(self, type: FieldType = FieldType.INTEGER) -> None:
        self._dtype = type.dtype
        self._table = np.zeros(64, np.int64)
        self._known = np.zeros(32, np.int64)  # a value's 64 bits, or the hash of its text
        self.offsets = np.zeros(33, np.int64)
        self.text = _NO_TEXT
        self.count = 1

    @property
    def size(self) -> int:
        return 40 * self.count + int(self.offsets[self.count] if self._dtype == pl.String else 0)

    def encode(self, values: pl.Series, add: bool = True) -> np.ndarray:
        """The codes of these values. Unless it may `add` them, that of an unknown one is -1."""
        values = values.alias("")  # Polars would read some names as patterns
        if values.has_nulls():
            codes = np.zeros(len(values), np.int64)
            codes[values.is_not_null().to_numpy()] = self.encode(values.drop_nulls(), add)
            return codes
        if values.is_empty():
            return no_ints()
        if self._dtype == pl.Float64:
            return self.encode_bits((values.to_numpy() + 0.0).view(np.int64), add)  # adding zero makes -0 into 0
        if self._dtype != pl.String:
            return self.encode_bits(values.to_physical().cast(pl.Int64).to_numpy(), add)
        array = values.rechunk().to_arrow(compat_level=pl.CompatLevel.oldest())
        _, offset_buffer, text_buffer = array.buffers()
        offsets = np.frombuffer(offset_buffer, np.int64)[array.offset : array.offset + len(array) + 1]
        text = np.frombuffer(text_buffer or b"", np.uint8)
        if add:
            self.text = grown(self.text, self.offsets[self.count] + len(text))
        return self._encode(values.hash().to_numpy().view(np.int64), offsets, text, add)

    def encode_bits(self, bits: np.ndarray, add: bool = True) -> np.ndarray:
        return self._encode(bits, no_ints(), _NO_TEXT, add)

    def decode_bits(self, codes: np.ndarray) -> np.ndarray:
        return self._known[codes]

    def decode(self, codes: np.ndarray) -> pl.Series:
        if self._dtype == pl.String:
            known = pa.LargeStringArray.from_buffers(self.count, pa.py_buffer(self.offsets), pa.py_buffer(self.text))
            values = pl.Series(known.take(codes))
        else:
            bits = self.decode_bits(codes)
            values = pl.Series(bits.view(np.float64) if self._dtype == pl.Float64 else bits).cast(self._dtype)
        return values if codes.all() else values.zip_with(pl.Series(codes != 0), values.clear(1))

    def _encode(self, fingerprints: np.ndarray, offsets: np.ndarray, text: np.ndarray, add: bool) -> np.ndarray:
        codes = np.empty(len(fingerprints), np.int64)
        done = 0
        while True:
            known = (self._table, self._known, self.offsets, self.text)
            room = len(self._known) if add else 0
            done, self.count = hashing.encode(fingerprints, offsets, text, done, *known, self.count, room, codes)
            if done == len(codes):
                return codes
            self._known = grown(self._known, room + 1)
            self.offsets = grown(self.offsets, len(self._known) + 1)
            self._table = np.zeros(2 * len(self._known), np.int64)
            hashing.refill(self._table, self._known[: self.count])


class Keys:
    """Gives each different combination of values a slot. With no fields there is one key, in slot 0."""

    def __init__(self, types: Sequence[FieldType]) -> None:
        self._fields = [Codes(each) for each in types]
        self._pairs = [Codes() for _ in types[1:]]  # of the key so far and the next field

    @property
    def count(self) -> int:
        return (self._fields + self._pairs)[-1].count if self._fields else 1

    @property
    def size(self) -> int:
        return sum(codes.size for codes in self._fields + self._pairs)

    def slots(self, columns: Sequence[pl.Series], length: int, add: bool = True) -> np.ndarray:
        """The slot of each row. Unless it may `add` them, that of an unknown key is -1."""
        if not self._fields:
            return np.zeros(length, np.int64)
        slots, *others = (codes.encode(column, add) for codes, column in zip(self._fields, columns, strict=True))
        for pairs, other in zip(self._pairs, others, strict=True):
            slots = pairs.encode_bits(slots << 32 | other, add)
        return slots

    def columns(self, slots: np.ndarray) -> list[pl.Series]:
        parts = []
        for pairs in reversed(self._pairs):
            pair = pairs.decode_bits(slots)
            slots = pair >> 32
            parts.append(pair & 0xFFFFFFFF)
        return [codes.decode(part) for codes, part in zip(self._fields, [slots, *reversed(parts)], strict=False)]
