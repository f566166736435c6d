"""Links the matcher's rows, and reads its lists and histories out. `match_tables` names the columns."""

from osa.engine.operators.kernels import Int, Ints, IntTable, OutInts, kernel
from osa.engine.operators.kernels import match_tables as t


@kernel
def link(slots: Ints, times: Ints, values: Ints, count: Int, keys: IntTable, rows: IntTable, taken: OutInts) -> int:
    """Adds a row for each event, except one that repeats its key's value, if there are `values`. Gives the count."""
    first = count
    for index in range(len(slots)):
        slot = slots[index]
        last = keys[slot, t.TAIL]
        if len(values):
            if last >= 0 and keys[slot, t.VALUE] == values[index]:
                continue
            keys[slot, t.VALUE] = values[index]
        rows[count, t.SLOT], rows[count, t.TIME], rows[count, t.BEFORE] = slot, times[index], last
        rows[count, t.AFTER] = rows[count, t.BEST] = rows[count, t.END] = rows[count, t.PARTNER] = -1
        rows[count, t.RANK] = 0
        if last >= 0:
            rows[last, t.AFTER], rows[count, t.RANK] = count, rows[last, t.RANK] + 1
        keys[slot, t.TAIL], taken[count - first] = count, index
        count += 1
    return count


@kernel
def list_threads(slots: Ints, keys: IntTable, threads: IntTable, listed: OutInts) -> int:
    """Lists these keys' threads, in order. Gives their count."""
    count = 0
    for slot in slots:
        thread = keys[slot, t.FIRST]
        while thread:
            listed[count], thread = thread, threads[thread, t.NEXT]
            count += 1
    return count


@kernel
def mark_parents(history: IntTable, used: OutInts) -> None:
    """Marks as used each run that leads to a used one."""
    for run in range(len(used) - 1, 0, -1):
        used[history[run, t.PARENT]] |= used[run]


@kernel
def spell_out(found: IntTable, ends: Ints, singly: Int, rows: IntTable, history: IntTable, pieces: IntTable) -> None:
    """Writes each match's pieces, up to its entry in `ends`: its runs, or `singly` its rows.

    `pieces` has three rows: the variable, the first row and the last. An empty match has one piece, all -1.
    """
    for index in range(len(found)):
        at, run, last = ends[index] - 1, found[index, t.FOUND_HISTORY], found[index, t.FOUND_END]
        pieces[0, at] = pieces[1, at] = pieces[2, at] = -1
        while run:
            first = last if singly else history[run, t.SINCE]
            pieces[0, at], pieces[1, at], pieces[2, at] = history[run, t.TAKER], first, last
            if first == history[run, t.SINCE]:
                run = history[run, t.PARENT]
            at, last = at - 1, rows[first, t.BEFORE]
