"""The short loops that follow each key from one event to the next. Arrays named for a state are indexed by slot."""

from osa.engine.operators.kernels import Int, Ints, OutInts, kernel

FOR_EVER = 2**62


@kernel
def renew(
    codes: Ints,
    times: Ints,
    silence: Int,
    count: Int,
    current: OutInts,
    code_of: OutInts,
    seen: OutInts,
    slots: OutInts,
) -> int:
    """Gives a key a new slot at its first event, and after a `silence`. `current` is by code. Gives the new `count`."""
    for index in range(len(codes)):
        slot = current[codes[index]]
        if slot < 0 or times[index] - seen[slot] >= silence:
            slot = current[codes[index]] = count
            code_of[slot] = codes[index]
            count += 1
        slots[index], seen[slot] = slot, times[index]
    return count


@kernel
def recall(reads: Ints, writes: Ints, row: Int, latest: OutInts, found: OutInts) -> None:
    """Each event finds the `latest` row of the slot that it reads, then becomes that of the one it writes, if any."""
    for index in range(len(reads)):
        found[index] = latest[reads[index]]
        if writes[index] >= 0:
            latest[writes[index]] = row + index


@kernel
def gate(slots: Ints, times: Ints, raises: Ints, clears: Ints, hold: Int, until: OutInts, changes: OutInts) -> None:
    """A key is raised `until` a time. `changes` gets 1 for an event that raises it, -1 for one that clears it, or 0."""
    for index in range(len(slots)):
        slot = slots[index]
        changes[index] = -clears[index] if times[index] < until[slot] else raises[index]
        if changes[index]:
            until[slot] = times[index] + hold if changes[index] > 0 else -FOR_EVER


@kernel
def time_spells(
    slots: Ints,
    times: Ints,
    holds: Ints,
    row: Int,
    length: Int,
    restarts: Int,
    count: Int,
    current: OutInts,
    slot_of: OutInts,
    due: OutInts,
    row_of: OutInts,
) -> int:
    """Sets a timer at the start of each spell in which a key's events hold, or at each event if it `restarts`.

    Timers are numbered as they are set, and so fall due in order. By timer: `slot_of`, which is -1 once it is
    cancelled; `due`; `row_of`, its key's latest event before that. Gives the new `count` of timers.
    """
    for index in range(len(slots)):
        slot = slots[index]
        timer = current[slot]
        pending = timer >= 0 and due[timer] > times[index]
        if timer >= 0 and (restarts or not holds[index]):
            if pending:
                slot_of[timer] = -1
            timer = current[slot] = -1
        if timer < 0 and holds[index]:
            current[slot] = count
            slot_of[count], due[count], row_of[count] = slot, times[index] + length, row + index
            count += 1
        elif timer >= 0 and pending:
            row_of[timer] = row + index
    return count


@kernel
def walk(firsts: Ints, counts: Ints, after: Ints, visited: OutInts) -> None:
    """Lists `counts` links of a chain from each of `firsts`."""
    size = 0
    for index in range(len(firsts)):
        link = firsts[index]
        for _ in range(counts[index]):
            visited[size], link = link, after[link]
            size += 1


@kernel
def keep_best(cells: Ints, row: Int, most: Int, merits: Ints, worst: OutInts, counts: OutInts, better: OutInts) -> None:
    """Keeps each cell's `most` best rows, from `row` on, in a chain that runs from its `worst` to each `better` one.

    Of equal `merits`, the earlier row is the better.
    """
    for index in range(len(cells)):
        cell, new = cells[index], row + index
        below, above = -1, worst[cell]
        while above >= 0 and merits[above] < merits[new]:
            below, above = above, better[above]
        better[new] = above
        if below < 0:
            worst[cell] = new
        else:
            better[below] = new
        if counts[cell] == most:
            worst[cell] = better[worst[cell]]
        else:
            counts[cell] += 1
