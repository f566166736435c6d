"""Summaries that need the values themselves. Each key's values are a chain of rows, numbered as they come.

A slot's runs of rows only move on. `spans` holds, by slot, the run that it last summarized, and what it knows of it.
"""

from math import isnan, nan

from osa.engine.operators.kernels import Float, Floats, Int, Ints, IntTable, OutFloats, OutInts, inlined, kernel

LOW, HIGH, SIZE, UPPER_SIZE, ROOT, UPPER_ROOT = range(6)
SPAN_WIDTH = 6
LEFT, RIGHT, SIDE = range(3)
NODE_WIDTH = 3


@kernel
def link(
    slots: Ints, cells: Ints, row: Int, tail: OutInts, after: OutInts, first_row: OutInts, last_row: OutInts
) -> None:
    """Chains a new row for each event, from `row` on, and notes each cell's first and last."""
    for index in range(len(slots)):
        slot, cell = slots[index], cells[index]
        if tail[slot] >= 0:
            after[tail[slot]] = row
        if first_row[cell] < 0:
            first_row[cell] = row
        tail[slot] = last_row[cell] = row
        row += 1


@inlined
def _restart(spans: IntTable, slot: int, first: int, after: Ints) -> int:
    """Forgets the slot's run if the new one shares nothing with it. Gives the next row to take in."""
    if first <= spans[slot, HIGH]:
        return after[spans[slot, HIGH]]
    spans[slot, LOW] = first
    spans[slot, SIZE] = spans[slot, UPPER_SIZE] = 0
    spans[slot, ROOT] = spans[slot, UPPER_ROOT] = -1
    return first


@kernel
def count_distinct(
    slots: Ints, firsts: Ints, lasts: Ints, after: Ints, codes: Ints, spans: IntTable, latest: OutInts, results: OutInts
) -> None:
    """`codes` numbers each pair of slot and value, with -1 for no value; `latest` is the last row with each code."""
    for index in range(len(slots)):
        slot = slots[index]
        row = _restart(spans, slot, firsts[index], after)
        while spans[slot, HIGH] != lasts[index]:
            if codes[row] >= 0:
                spans[slot, SIZE] += latest[codes[row]] < spans[slot, LOW]
                latest[codes[row]] = row
            spans[slot, HIGH], row = row, after[row]
        while spans[slot, LOW] != firsts[index]:
            row = spans[slot, LOW]
            spans[slot, SIZE] -= codes[row] >= 0 and latest[codes[row]] == row
            spans[slot, LOW] = after[row]
        results[index] = spans[slot, SIZE]


@inlined
def _merged(nodes: IntTable, values: Floats, side: int, one: int, other: int) -> int:
    """Merges two skew heaps. Side 0 has its highest value on top, and side 1 its lowest."""
    root = parent = -1
    while one >= 0 and other >= 0:
        if values[other] < values[one] if side else values[other] > values[one]:
            one, other = other, one
        if parent < 0:
            root = one
        else:
            nodes[parent, LEFT] = one
        parent, one = one, nodes[one, RIGHT]
        nodes[parent, RIGHT] = nodes[parent, LEFT]
    if parent < 0:
        return max(one, other)
    nodes[parent, LEFT] = max(one, other)
    return root


@inlined
def _insert(nodes: IntTable, values: Floats, spans: IntTable, slot: int, side: int, row: int) -> None:
    nodes[row, LEFT], nodes[row, RIGHT], nodes[row, SIDE] = -1, -1, side
    spans[slot, ROOT + side] = _merged(nodes, values, side, spans[slot, ROOT + side], row)
    spans[slot, SIZE + side] += 1


@inlined
def _top(nodes: IntTable, values: Floats, spans: IntTable, slot: int, side: int, remove: bool) -> int:
    """The top row of a heap that is not empty. Rows that have left the run are dropped on the way."""
    while True:
        row = spans[slot, ROOT + side]
        present = row >= spans[slot, LOW]
        if remove or not present:
            spans[slot, ROOT + side] = _merged(nodes, values, side, nodes[row, LEFT], nodes[row, RIGHT])
        if present:
            spans[slot, SIZE + side] -= remove
            return row


@kernel
def quantile(
    fraction: Float,
    slots: Ints,
    firsts: Ints,
    lasts: Ints,
    after: Ints,
    values: Floats,
    spans: IntTable,
    nodes: IntTable,
    results: OutFloats,
) -> None:
    """Keeps the values up to the quantile in one heap and the rest in another. NaN is no value."""
    for index in range(len(slots)):
        slot = slots[index]
        row = _restart(spans, slot, firsts[index], after)
        while spans[slot, HIGH] != lasts[index]:
            if not isnan(values[row]):
                upper = spans[slot, UPPER_ROOT]
                _insert(nodes, values, spans, slot, 1 if upper >= 0 and values[row] > values[upper] else 0, row)
            spans[slot, HIGH], row = row, after[row]
        while spans[slot, LOW] != firsts[index]:
            row = spans[slot, LOW]
            if not isnan(values[row]):
                spans[slot, SIZE + nodes[row, SIDE]] -= 1
            spans[slot, LOW] = after[row]
        count = spans[slot, SIZE] + spans[slot, UPPER_SIZE]
        if not count:
            results[index] = nan
            continue
        position = (count - 1) * fraction
        while spans[slot, SIZE] != int(position) + 1:
            side = 0 if spans[slot, SIZE] > int(position) + 1 else 1
            _insert(nodes, values, spans, slot, 1 - side, _top(nodes, values, spans, slot, side, True))
        results[index] = values[_top(nodes, values, spans, slot, 0, False)]
        if position > int(position):
            above = values[_top(nodes, values, spans, slot, 1, False)]
            results[index] += (above - results[index]) * (position - int(position))


@kernel
def spread(firsts: Ints, lasts: Ints, after: Ints, codes: Ints, listed: OutInts, ends: OutInts) -> int:
    """Lists the codes of each run, less those of 0, and where each list ends. Gives -1 if they do not fit."""
    size = 0
    for index in range(len(firsts)):
        row = firsts[index]
        while True:
            if codes[row]:
                if size == len(listed):
                    return -1
                listed[size] = codes[row]
                size += 1
            if row == lasts[index]:
                break
            row = after[row]
        ends[index] = size
    return size
