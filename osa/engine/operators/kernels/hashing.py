"""An open-addressed hash table that numbers values in the order in which they are first seen."""

import numpy as np

from osa.engine.operators.kernels import Bytes, Int, Ints, OutBytes, OutInts, inlined, kernel


@inlined
def _home(fingerprint: int, mask: int) -> int:
    mixed = np.uint64(fingerprint) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
    return np.int64(mixed >> np.uint64(32)) & mask  # type: ignore[return-value]


@inlined
def _same_text(offsets: Ints, text: Bytes, index: int, known_offsets: Ints, known_text: Bytes, code: int) -> bool:
    start, known_start = offsets[index], known_offsets[code]
    length = offsets[index + 1] - start
    if length != known_offsets[code + 1] - known_start:
        return False
    difference = 0
    for at in range(length):
        difference |= text[np.uint64(start + at)] ^ known_text[np.uint64(known_start + at)]
    return difference == 0


@kernel
def encode(
    fingerprints: Ints,
    offsets: Ints,
    text: Bytes,
    start: Int,
    table: OutInts,
    known: OutInts,
    known_offsets: OutInts,
    known_text: OutBytes,
    count: Int,
    room: Int,
    codes: OutInts,
) -> tuple[int, int]:
    """Writes the code of each value from `start` on. Gives how far it came, and the new `count` of codes.

    A value is its fingerprint and, where `offsets` is not empty, its text. `table` holds codes, or 0 where it is free;
    the `known` arrays hold each code's value. It stops at a new value once there are `room` codes. With a `room`
    of 0 it adds nothing, and the code of an unknown value is -1.
    """
    mask = len(table) - 1
    has_text = len(offsets) > 0
    for index in range(start, len(fingerprints)):
        fingerprint = fingerprints[index]
        at = _home(fingerprint, mask)
        code = table[at]
        while code and (
            known[code] != fingerprint
            or (has_text and not _same_text(offsets, text, index, known_offsets, known_text, code))
        ):
            at = (at + 1) & mask
            code = table[at]
        if not code and not room:
            code = -1
        elif not code:
            if count == room:
                return index, count
            code = table[at] = count
            known[code] = fingerprint
            count += 1
            if has_text:
                end = known_offsets[code]
                for source in range(offsets[index], offsets[index + 1]):
                    known_text[end] = text[source]
                    end += 1
                known_offsets[count] = end
        codes[index] = code
    return len(fingerprints), count


@kernel
def refill(table: OutInts, known: Ints) -> None:
    """Enters the known values in an empty table."""
    mask = len(table) - 1
    for code in range(1, len(known)):
        at = _home(known[code], mask)
        while table[at]:
            at = (at + 1) & mask
        table[at] = code
