"""Loops over the changes of a relation. A sign is 1 for a gain and -1 for a loss; -1 is also no row."""

from osa.engine.operators.kernels import Int, Ints, IntTable, OutInts, inlined, kernel

TOTAL, ENTRY = range(2)
HEAD, TAIL, WAITING, LENGTH, PHASE = range(5)
BEFORE, AFTER = range(2)
FIRST, LAST, WAS, IS, EARLIER = range(5)
PARENT, LEFT, RIGHT = range(3)
ROOT, NEWEST, LEAVES = range(3)


@kernel
def locate(identities: Ints, signs: Ints, row: Int, row_of: OutInts, rows: OutInts) -> None:
    """Numbers the gains from `row` on, and finds the row of each loss. `row_of` has each identity's latest."""
    for index in range(len(signs)):
        if signs[index] > 0:
            row_of[identities[index]] = row
            row += 1
        rows[index] = row_of[identities[index]]


@kernel
def settle(slots: Ints, times: Ints, amounts: Ints, known: Int, totals: IntTable, entries: IntTable) -> int:
    """Adds amounts to each slot's total, and makes an entry for each slot and instant. Gives how many it made.

    An entry is a column: its FIRST and LAST change, what the total WAS and IS, and the slot's EARLIER entry.
    Entries are numbered on from the `known` ones. `totals` has each slot's TOTAL and its latest ENTRY.
    """
    count = opened = 0
    for index in range(len(slots)):
        if index and times[index] != times[index - 1]:
            opened = count
        slot = slots[index]
        entry = totals[slot, ENTRY] - known
        if entry < opened:
            entry = count
            count += 1
            entries[FIRST, entry], entries[WAS, entry] = index, totals[slot, TOTAL]
            entries[EARLIER, entry], totals[slot, ENTRY] = totals[slot, ENTRY], entry + known
        totals[slot, TOTAL] += amounts[index]
        entries[LAST, entry], entries[IS, entry] = index, totals[slot, TOTAL]
    return count


@kernel
def follow(signs: Ints, gained: Int, lost: Int, slot_of: Ints, after: Ints, ends: IntTable, runs: IntTable) -> None:
    """For rows that leave in the order in which they came, of which so many have been `gained` and `lost` before.

    Each slot's rows are chained by `after`, and those present lie between its `ends`. `runs` gets a column for each
    change: its slot, and that slot's first and last row after it.
    """
    for index in range(len(signs)):
        if signs[index] > 0:
            slot = slot_of[gained]
            ends[slot, TAIL] = gained
            if ends[slot, HEAD] < 0:
                ends[slot, HEAD] = gained
            gained += 1
        else:
            slot = slot_of[lost]
            ends[slot, HEAD] = after[lost]
            lost += 1
        runs[0, index], runs[1, index], runs[2, index] = slot, ends[slot, HEAD], ends[slot, TAIL]


@kernel
def visit(
    lists: Ints, rows: Ints, signs: Ints, probes: Ints, ends: IntTable, links: IntTable, askers: OutInts, found: OutInts
) -> tuple[int, int]:
    """Adds each row to its list or takes it out, and then writes out the list that it probes. A list of -1 is none.

    Gives how many probes it finished, and how many rows they found. It stops at one whose rows do not fit.
    """
    count = 0
    for index in range(len(rows)):
        own, row = lists[index], rows[index]
        if own >= 0:
            if signs[index] > 0:
                links[row, BEFORE], links[row, AFTER] = ends[own, TAIL], -1
            before, after = links[row, BEFORE], links[row, AFTER]
            onward, backward = (row, row) if signs[index] > 0 else (after, before)
            if before >= 0:
                links[before, AFTER] = onward
            else:
                ends[own, HEAD] = onward
            if after >= 0:
                links[after, BEFORE] = backward
            else:
                ends[own, TAIL] = backward
        other = ends[probes[index], HEAD] if probes[index] >= 0 else -1
        start = count
        while other >= 0:
            if count == len(found):
                return index, start
            askers[count], found[count] = index, other
            count += 1
            other = links[other, AFTER]
    return len(rows), count


@inlined
def _place(fingerprint: int, mask: int, fingerprints: Ints, table: IntTable) -> int:
    at = fingerprint & mask
    while table[at, 0] >= 0 and fingerprints[table[at, 0]] != fingerprint:
        at = (at + 1) & mask
    return at


@kernel
def pair_off(fingerprints: Ints, times: Ints, signs: Ints, table: IntTable, after: OutInts, partners: OutInts) -> None:
    """Gives each gain a loss of its instant with the same fingerprint, while there is one.

    `table` is a hash table for one instant: a loss with each fingerprint, and the first that is not yet taken.
    """
    start = 0
    while start < len(times):
        gains = start
        while gains < len(times) and times[gains] == times[start] and signs[gains] < 0:
            gains += 1
        mask = 0
        while mask < 2 * (gains - start):
            mask = 2 * mask + 1
        for at in range(mask + 1):
            table[at, 0] = table[at, 1] = -1
        for loss in range(gains - 1, start - 1, -1):
            at = _place(fingerprints[loss], mask, fingerprints, table)
            after[loss] = table[at, 1]
            table[at, 0] = table[at, 1] = loss
        while gains < len(times) and times[gains] == times[start]:
            at = _place(fingerprints[gains], mask, fingerprints, table)
            partners[gains] = table[at, 1]
            if table[at, 1] >= 0:
                table[at, 1] = after[table[at, 1]]
            gains += 1
        start = gains


@kernel
def count_off(
    slots: Ints, row: Int, most: Int, every: Int, queues: IntTable, after: OutInts, entered: IntTable, left: IntTable
) -> tuple[int, int]:
    """Queues a row for each event. At `every` so many of a key, its last `most` rows become those that are in.

    A queue runs from HEAD to TAIL, and its rows from WAITING on are not in yet; LENGTH and PHASE start at -1.
    `entered` and `left` get a row and the event that moved it. Gives how many each got.
    """
    entries = exits = 0
    for index in range(len(slots)):
        slot = slots[index]
        after[row] = -1
        if queues[slot, HEAD] < 0:
            queues[slot, HEAD] = row
        else:
            after[queues[slot, TAIL]] = row
        if queues[slot, WAITING] < 0:
            queues[slot, WAITING] = row
        queues[slot, TAIL] = row
        queues[slot, LENGTH] += 1
        queues[slot, PHASE] += 1
        row += 1
        if queues[slot, PHASE] == every - 1:
            queues[slot, PHASE] = -1
            while queues[slot, LENGTH] >= most:
                left[exits, 0], left[exits, 1] = queues[slot, HEAD], index
                exits += 1
                queues[slot, HEAD] = after[queues[slot, HEAD]]
                queues[slot, LENGTH] -= 1
            waiting, queues[slot, WAITING] = max(queues[slot, WAITING], queues[slot, HEAD]), -1
            while waiting >= 0:
                entered[entries, 0], entered[entries, 1] = waiting, index
                entries += 1
                waiting = after[waiting]
    return entries, exits


@kernel
def branch(slots: Ints, row: Int, trees: IntTable, nodes: IntTable) -> None:
    """Adds each row, from `row` on, as the rightmost leaf of its slot's balanced tree.

    A row's leaf is node 2 * row. The next node joins it to the largest full subtree that ends at the leaf before.
    A tree has its ROOT, its NEWEST leaf, and the number of its LEAVES less one.
    """
    for index in range(len(slots)):
        slot, leaf = slots[index], 2 * (row + index)
        trees[slot, LEAVES] += 1
        full, count = trees[slot, NEWEST], trees[slot, LEAVES]
        trees[slot, NEWEST] = leaf
        if not count:
            trees[slot, ROOT], nodes[leaf, PARENT], nodes[leaf + 1, LEFT] = leaf, -1, leaf
            continue
        while count % 2 == 0:
            full, count = nodes[full, PARENT], count // 2
        fork, above = leaf + 1, nodes[full, PARENT]
        nodes[fork, PARENT], nodes[fork, LEFT], nodes[fork, RIGHT] = above, full, leaf
        nodes[full, PARENT] = nodes[leaf, PARENT] = fork
        if above < 0:
            trees[slot, ROOT] = fork
        else:
            nodes[above, RIGHT] = fork
