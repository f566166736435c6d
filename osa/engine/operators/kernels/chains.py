"""Links each key's cells, in time order, into a chain. Cells are numbered as they begin; -1 is no cell."""

from osa.engine.operators.kernels import Int, Ints, OutInts, kernel


@kernel
def place(
    slots: Ints,
    times: Ints,
    ends: Ints,
    count: Int,
    cells: OutInts,
    head: OutInts,
    tail: OutInts,
    slot_of: OutInts,
    since: OutInts,
    until: OutInts,
    rank: OutInts,
    before: OutInts,
    after: OutInts,
) -> int:
    """Puts each event in its key's last cell if that is still open, or else in a new one. Gives the new `count`.

    By slot: `head` and `tail`, the ends of its chain. By cell: `since`, its first event's time; `until`, the entry
    in `ends` of its last event; `rank`, its place in the chain; `before` and `after`, its neighbours.
    """
    for index in range(len(slots)):
        slot = slots[index]
        cell = last = tail[slot]
        if last < 0 or times[index] >= until[last]:
            cell = tail[slot] = count
            count += 1
            slot_of[cell], since[cell], before[cell], after[cell] = slot, times[index], last, -1
            if last < 0:
                head[slot], rank[cell] = cell, 0
            else:
                after[last], rank[cell] = cell, rank[last] + 1
        until[cell] = ends[index]
        cells[index] = cell
    return count


@kernel
def seek(slots: Ints, bounds: Ints, position: Ints, head: Ints, after: Ints, cursor: OutInts, found: OutInts) -> None:
    """Finds each slot's first cell whose position is at least the bound, or else its last.

    A slot's bounds never fall, within a call or from one to the next, so its `cursor` only moves on.
    """
    for index in range(len(slots)):
        slot = slots[index]
        cell = max(cursor[slot], head[slot])
        while position[cell] < bounds[index] and after[cell] >= 0:
            cell = after[cell]
        found[index] = cursor[slot] = cell
