"""Pairing heaps of rows. A row that has left stays in its heap until it comes to the top.

Rows are ordered by their `keys`, and then by their numbers. Where `ways` is 1 or -1, a key is the code of a text that
sorts up or down. Side 0 has its last row on top, and side 1 its first.
"""

from osa.engine.operators.kernels import Bytes, Float, Int, Ints, IntTable, OutInts, inlined, kernel

CHILD, SIBLING, SIDE = range(3)
ROOT, UPPER_ROOT, SIZE, UPPER_SIZE = range(4)

Order = tuple[IntTable, Ints, Ints, Bytes]


@inlined
def _precedes(order: Order, one: int, other: int) -> bool:
    keys, ways, offsets, text = order
    for lane in range(len(ways)):
        a, b = keys[one, lane], keys[other, lane]
        if a == b:
            continue
        if not ways[lane]:
            return a < b
        at, other_at = offsets[a], offsets[b]
        while at < offsets[a + 1] and other_at < offsets[b + 1] and text[at] == text[other_at]:
            at, other_at = at + 1, other_at + 1
        lower = other_at < offsets[b + 1] and (at == offsets[a + 1] or text[at] < text[other_at])
        return lower == (ways[lane] > 0)
    return one < other


@inlined
def _melded(order: Order, nodes: IntTable, side: int, one: int, other: int) -> int:
    if one < 0 or other < 0:
        return max(one, other)
    if _precedes(order, other, one) == (side == 1):
        one, other = other, one
    nodes[other, SIBLING], nodes[one, CHILD] = nodes[one, CHILD], other
    return one


@inlined
def _without_top(order: Order, nodes: IntTable, side: int, top: int) -> int:
    child, pairs, root = nodes[top, CHILD], -1, -1
    while child >= 0:
        second = nodes[child, SIBLING]
        following = nodes[second, SIBLING] if second >= 0 else -1
        pair = _melded(order, nodes, side, child, second)
        nodes[pair, SIBLING], pairs, child = pairs, pair, following
    while pairs >= 0:
        following = nodes[pairs, SIBLING]
        root, pairs = _melded(order, nodes, side, root, pairs), following
    return root


@inlined
def _insert(order: Order, nodes: IntTable, heaps: IntTable, slot: int, side: int, row: int) -> None:
    nodes[row, CHILD], nodes[row, SIDE] = -1, side
    heaps[slot, ROOT + side] = _melded(order, nodes, side, heaps[slot, ROOT + side], row)
    heaps[slot, SIZE + side] += 1


@inlined
def _to_move(order: Order, nodes: IntTable, heaps: IntTable, slot: int, wanted: int) -> int:
    """The side whose top has to go before side 0 is the first `wanted` rows, or -1."""
    lower, upper, size = heaps[slot, ROOT], heaps[slot, UPPER_ROOT], heaps[slot, SIZE] + 1
    if lower >= 0 and (nodes[lower, SIDE] < 0 or size > wanted):
        return 0
    if upper >= 0 and (nodes[upper, SIDE] < 0 or size < wanted or _precedes(order, upper, lower)):
        return 1
    return -1


@kernel
def divide(
    most: Int,
    fraction: Float,
    slots: Ints,
    rows: Ints,
    signs: Ints,
    lasts: Ints,
    keys: IntTable,
    ways: Ints,
    offsets: Ints,
    text: Bytes,
    nodes: IntTable,
    heaps: IntTable,
    tops: IntTable,
    moves: IntTable,
) -> int:
    """Keeps each slot's first `most` rows on side 0, or with a `most` of 0 those up to the quantile at `fraction`.

    A sign of 0 changes nothing. After each of the changes in `lasts`, `tops` gets its slot's two top rows and its
    count. With a `most`, `moves` gets each row that joins or leaves side 0, its sign, and the change that did it.
    Sizes start at -1. Gives the number of moves.
    """
    order = (keys, ways, offsets, text)
    done = count = 0
    for entry in range(len(lasts)):
        while done <= lasts[entry]:
            row = rows[done]
            if signs[done] > 0:
                _insert(order, nodes, heaps, slots[done], 1, row)
            elif signs[done] < 0:
                if most and nodes[row, SIDE] == 0:
                    moves[count, 0], moves[count, 1], moves[count, 2] = row, -1, done
                    count += 1
                heaps[slots[done], SIZE + nodes[row, SIDE]] -= 1
                nodes[row, SIDE] = -1
            done += 1
        slot = slots[lasts[entry]]
        size = heaps[slot, SIZE] + heaps[slot, UPPER_SIZE] + 2
        wanted = most if most else int(max(size - 1, 0) * fraction) + 1
        while True:
            side = _to_move(order, nodes, heaps, slot, wanted)
            if side < 0:
                break
            row = heaps[slot, ROOT + side]
            heaps[slot, ROOT + side] = _without_top(order, nodes, side, row)
            if nodes[row, SIDE] >= 0:
                heaps[slot, SIZE + side] -= 1
                _insert(order, nodes, heaps, slot, 1 - side, row)
                if most:
                    moves[count, 0], moves[count, 1], moves[count, 2] = row, 2 * side - 1, lasts[entry]
                    count += 1
        tops[entry, 0], tops[entry, 1], tops[entry, 2] = heaps[slot, ROOT], heaps[slot, UPPER_ROOT], size
    return count


@kernel
def outrun(
    slots: Ints,
    row: Int,
    levels: Ints,
    limited: Ints,
    limits: IntTable,
    ways: Ints,
    text: Bytes,
    nodes: IntTable,
    roots: OutInts,
    left: IntTable,
) -> int:
    """Each event drives out its slot's rows whose limit its level has reached, and then becomes a row if `limited`.

    `left` gets a row and the event that drove it out. Gives how many it got.
    """
    order = (limits, ways, ways, text)
    count = 0
    for index in range(len(slots)):
        top = roots[slots[index]]
        while top >= 0 and limits[top, 0] <= levels[index]:
            left[count, 0], left[count, 1] = top, index
            count += 1
            top = _without_top(order, nodes, 1, top)
        if limited[index]:
            nodes[row + index, CHILD] = -1
            top = _melded(order, nodes, 1, top, row + index)
        roots[slots[index]] = top
    return count
