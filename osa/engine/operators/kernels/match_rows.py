"""Links the matcher's rows, and reads its lists and histories out. `match_tables` names the columns."""

from osa.engine.operators.kernels import IdTable, Int, Ints, IntTable, OutInts, kernel
from osa.engine.operators.kernels import match_tables as t


@kernel
def link(
    order: Ints,
    slots: Ints,
    event_times: Ints,
    values: Ints,
    first_event: Int,
    count: Int,
    keys: IntTable,
    rows: IdTable,
    times: OutInts,
    row_of: OutInts,
) -> int:
    """Adds rows for these of a batch's events, and gives the new `count` of rows.

    If there are `values`, an event that repeats its key's gets none.
    """
    for index in order:
        slot = slots[index]
        last = keys[slot, t.TAIL]
        if len(values):
            if last >= 0 and keys[slot, t.VALUE] == values[index]:
                continue
            keys[slot, t.VALUE] = values[index]
        rows[count, t.SLOT], rows[count, t.EVENT], rows[count, t.BEFORE] = slot, first_event + index, last
        rows[count, t.AFTER] = rows[count, t.BEST] = rows[count, t.END] = rows[count, t.PARTNER] = -1
        rows[count, t.RANK], times[count] = 0, event_times[index]
        if last >= 0:
            rows[last, t.AFTER], rows[count, t.RANK] = count, rows[last, t.RANK] + 1
        keys[slot, t.TAIL] = row_of[first_event + index] = count
        count += 1
    return count


@kernel
def look_back(back: Int, first_event: Int, first_row: Int, rows: IdTable, events: OutInts) -> None:
    """For each event from the first on that has a row, finds its key's that came `back` before it."""
    for row in range(first_row, len(rows)):
        earlier, left = row, back
        while left and earlier >= 0:
            earlier, left = rows[earlier, t.BEFORE], left - 1
        if earlier >= 0:
            events[rows[row, t.EVENT] - first_event] = rows[earlier, t.EVENT]


@kernel
def list_threads(slots: Ints, keys: IntTable, threads: IdTable, listed: OutInts) -> int:
    """Lists these keys' threads, in order. Gives their count."""
    count = 0
    for slot in slots:
        thread = keys[slot, t.FIRST]
        while thread:
            listed[count], thread = thread, threads[thread, t.NEXT]
            count += 1
    return count


@kernel
def mark_parents(history: IdTable, used: OutInts) -> None:
    """Marks as used each run that leads to a used one."""
    for run in range(len(used) - 1, 0, -1):
        used[history[run, t.PARENT]] |= used[run]


@kernel
def spell_out(found: IntTable, ends: Ints, singly: Int, rows: IdTable, history: IdTable, pieces: IntTable) -> None:
    """Writes each match's pieces, up to its entry in `ends`: its runs, or `singly` its rows.

    `pieces` has three rows: the variable, the first event and the last. An empty match has one piece, all -1.
    """
    for index in range(len(found)):
        at, run, last = ends[index] - 1, found[index, t.FOUND_HISTORY], found[index, t.FOUND_END]
        pieces[0, at] = pieces[1, at] = pieces[2, at] = -1
        while run:
            first = last if singly else history[run, t.SINCE]
            pieces[0, at] = history[run, t.TAKER]
            pieces[1, at], pieces[2, at] = rows[first, t.EVENT], rows[last, t.EVENT]
            if first == history[run, t.SINCE]:
                run = history[run, t.PARENT]
            at, last = at - 1, rows[first, t.BEFORE]


@kernel
def leap(seeking: Ints, limits: Ints, ends: Ints, peaks: Ints, places: OutInts) -> None:
    """Moves each of these places on to the first value that reaches its limit, or else to its end.

    `peaks` is a binary tree of maxima with its root at 1, whose second half is the values.
    """
    size = len(peaks) // 2
    for index in seeking:
        node = size + places[index]
        while node > 1 and peaks[node] < limits[index]:
            while node & 1:
                node >>= 1
            node += 1
        while 1 < node < size:
            node = 2 * node + (peaks[2 * node] < limits[index])
        places[index] = node - size if node > 1 else ends[index]
