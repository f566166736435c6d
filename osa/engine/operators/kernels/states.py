"""Summaries whose state is a few numbers, and for which two states combine into one. Nothing is ever subtracted.

A state is a row: the count of values, then X and Y. For a sum, Y is the part that X has no room for. For a chosen
value, X and Y are its two halves, or X is the code of its text. For moments they are the first pair of values, from
which the means are measured so that large, close values stay exact.
"""

from math import isnan

from osa.engine.operators.kernels import Bytes, Floats, FloatTable, Int, Ints, IntTable, OutInts, inlined, kernel

FIRST, LAST, SUM, MIN, MAX, TEXT_MIN, TEXT_MAX, MOMENTS = range(8)
COUNT, X, Y, MEAN_X, MEAN_Y, SQUARES_X, SQUARES_Y, PRODUCTS = range(8)
_SHORT = 12  # a run of this few cells is quicker to add up than to keep track of


@inlined
def _copy(to: FloatTable, at: int, source: FloatTable, row: int) -> None:
    to[at, COUNT], to[at, X], to[at, Y] = source[row, COUNT], source[row, X], source[row, Y]
    for lane in range(Y + 1, to.shape[1]):
        to[at, lane] = source[row, lane]


@inlined
def _text_precedes(offsets: Ints, text: Bytes, code: int, other: int) -> bool:
    length, other_length = offsets[code + 1] - offsets[code], offsets[other + 1] - offsets[other]
    for at in range(min(length, other_length)):
        if text[offsets[code] + at] != text[offsets[other] + at]:
            return text[offsets[code] + at] < text[offsets[other] + at]
    return length < other_length


@inlined
def _append(kind: int, to: FloatTable, at: int, later: FloatTable, row: int, offsets: Ints, text: Bytes) -> None:
    """Combines the state of later values into `to[at]`."""
    count, added = to[at, COUNT], later[row, COUNT]
    if added == 0:
        return
    if count == 0:
        _copy(to, at, later, row)
        return
    x, y, new_x, new_y = to[at, X], to[at, Y], later[row, X], later[row, Y]
    to[at, COUNT] = count + added
    if kind == SUM:
        total = to[at, X] = x + new_x
        part = total - x
        to[at, Y] = y + new_y + ((x - (total - part)) + (new_x - part))
    elif kind == MOMENTS:
        step_x = (new_x - x) + (later[row, MEAN_X] - to[at, MEAN_X])
        step_y = (new_y - y) + (later[row, MEAN_Y] - to[at, MEAN_Y])
        share = added / (count + added)
        to[at, MEAN_X] += step_x * share
        to[at, MEAN_Y] += step_y * share
        to[at, SQUARES_X] += later[row, SQUARES_X] + step_x * step_x * count * share
        to[at, SQUARES_Y] += later[row, SQUARES_Y] + step_y * step_y * count * share
        to[at, PRODUCTS] += later[row, PRODUCTS] + step_x * step_y * count * share
    elif (
        kind == LAST
        or (kind == MAX and (new_x > x or (new_x == x and new_y > y)))
        or (kind == MIN and (new_x < x or (new_x == x and new_y < y)))
        or (kind == TEXT_MIN and _text_precedes(offsets, text, int(new_x), int(x)))
        or (kind == TEXT_MAX and _text_precedes(offsets, text, int(x), int(new_x)))
    ):
        to[at, X], to[at, Y] = new_x, new_y


@kernel
def fold(
    kind: Int, cells: Ints, x: Floats, y: Floats, offsets: Ints, text: Bytes, states: FloatTable, one: FloatTable
) -> None:
    """Adds each value to the state of its cell. NaN is no value. `one` is a row of zeros to work in."""
    one[0, COUNT] = 1
    for index in range(len(cells)):
        if not (isnan(x[index]) or isnan(y[index])):
            one[0, X], one[0, Y] = x[index], y[index]
            _append(kind, states, cells[index], one, 0, offsets, text)


@kernel
def combine(
    kind: Int,
    slots: Ints,
    firsts: Ints,
    lasts: Ints,
    rank: Ints,
    before: Ints,
    after: Ints,
    offsets: Ints,
    text: Bytes,
    states: FloatTable,
    suffixes: FloatTable,
    split: OutInts,
    reached: OutInts,
    rest: FloatTable,
    results: FloatTable,
) -> None:
    """Combines each run of cells, from its first to its last, in constant time on average.

    A slot's runs only move on, and their cells no longer change. Up to the slot's `split`, `suffixes` holds the state
    from each cell to the split; `rest` holds that of the cells after it, up to `reached`.
    """
    for index in range(len(slots)):
        slot, first, last = slots[index], firsts[index], lasts[index]
        length = 0 if first == last else rank[last] - rank[first]
        if length < _SHORT:
            _copy(results, index, states, first)
            step = first
            for _ in range(length):
                step = after[step]
                _append(kind, results, index, states, step, offsets, text)
            continue
        if first > split[slot]:
            cell = split[slot] = reached[slot] = last
            rest[slot, COUNT] = 0
            _copy(suffixes, cell, states, cell)
            while cell != first:
                later, cell = cell, before[cell]
                _copy(suffixes, cell, states, cell)
                _append(kind, suffixes, cell, suffixes, later, offsets, text)
        while reached[slot] != last:
            reached[slot] = after[reached[slot]]
            _append(kind, rest, slot, states, reached[slot], offsets, text)
        _copy(results, index, suffixes, first)
        _append(kind, results, index, rest, slot, offsets, text)


@kernel
def climb(
    kind: Int,
    leaves: Ints,
    x: Floats,
    y: Floats,
    lasts: Ints,
    roots: Ints,
    forks: Ints,
    nodes: IntTable,
    offsets: Ints,
    text: Bytes,
    states: FloatTable,
    results: FloatTable,
) -> None:
    """Sets leaves of trees in turn (NaN empties one), and gives the state at a root after each of `lasts`.

    `nodes` has each node's parent, left child and right child. The `forks` are new, with empty leaves to the right.
    """
    for fork in forks:
        _copy(states, fork, states, nodes[fork, 1])
    done = 0
    for index in range(len(lasts)):
        while done <= lasts[index]:
            node = leaves[done]
            states[node, COUNT] = 0 if isnan(x[done]) or isnan(y[done]) else 1
            states[node, X], states[node, Y] = x[done], y[done]
            while nodes[node, 0] >= 0:
                node = nodes[node, 0]
                count, old_x, old_y = states[node, COUNT], states[node, X], states[node, Y]
                _copy(states, node, states, nodes[node, 1])
                _append(kind, states, node, states, nodes[node, 2], offsets, text)
                is_same = count * states[node, COUNT] > 0 and states[node, X] == old_x and states[node, Y] == old_y
                if is_same and MIN <= kind <= TEXT_MAX:  # of an extreme's count, all that matters is whether it is 0
                    break
            done += 1
        _copy(results, index, states, roots[index])
