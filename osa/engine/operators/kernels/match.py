"""Runs a pattern's automaton over events, with all attempts side by side, so that no event is read twice.

Of the threads that have the same state and cells only the preferred one goes on, which keeps the time polynomial.
`match_tables` names the columns.
"""

from typing import Annotated, Any

from numba import types

from osa.engine.operators.kernels import Bytes, IdTable, Int, Ints, IntTable, OutInts, inlined, kernel, match_conditions
from osa.engine.operators.kernels import match_tables as t

DONE, NO_THREAD, NO_RUN, NO_FOUND, TOO_MANY_WAYS, TOO_MANY_ATTEMPTS = range(6)

MAX_WAYS = 10_000  # threads of one attempt
ALLOWANCE = 20_000  # threads to look at for each event, on average
MAX_DEBT = 1000 * ALLOWANCE
_ALL = 2**62
_AHEAD = 64


class _Judge(types.CompileResultWAP):
    """The interpreter as an argument, which lets it have a file of its own. A given type makes that quick."""

    def __init__(self, compiled: Any) -> None:
        super().__init__(compiled)
        self._numba_type_ = types.FunctionType(compiled.signature)


JUDGE = _Judge(*match_conditions.judge.overloads.values())  # type: ignore[attr-defined]
Judge = Annotated[Any, JUDGE._numba_type_]


@inlined
def _emit(start: int, time: int, slot: int, keys: IntTable, rows: IdTable, found: IntTable, counts: OutInts) -> None:
    at = counts[t.FOUND]
    counts[t.FOUND] += 1
    keys[slot, t.NUMBER] += 1
    found[at, t.FOUND_START], found[at, t.FOUND_END] = start, rows[start, t.END]
    found[at, t.FOUND_HISTORY], found[at, t.FOUND_TIME] = rows[start, t.BEST], time
    found[at, t.FOUND_NUMBER] = keys[slot, t.NUMBER]


@inlined
def _drop_before(row: int, slot: int, keys: IntTable, threads: IdTable, counts: OutInts) -> int:
    """Ends a key's attempts that started before this row. Gives its first thread."""
    thread = keys[slot, t.FIRST]
    while thread and threads[thread, t.START] < row:
        if thread == keys[slot, t.SETTLED]:
            keys[slot, t.SETTLED] = 0
        keys[slot, t.FIRST] = threads[thread, t.NEXT]
        threads[thread, t.NEXT], counts[t.FREE] = counts[t.FREE], thread
        thread = keys[slot, t.FIRST]
    return thread


@inlined
def _resumed(start: int, rules: Ints, rows: IdTable, history: IdTable) -> int:
    """The row at which the next match may start, after the one that starts at this row."""
    last, run, target = rows[start, t.END], rows[start, t.BEST], start
    if rules[t.SKIP] == t.PAST:
        return rows[last, t.AFTER]
    while run and rules[t.SKIP_TO]:
        if rules[t.SKIP_TO] >> history[run, t.TAKER] & 1:
            target = last if rules[t.SKIP] == t.TO_LAST else history[run, t.SINCE]
            if rules[t.SKIP] == t.TO_LAST:
                break
        last, run = rows[history[run, t.SINCE], t.BEFORE], history[run, t.PARENT]
    return rows[start, t.AFTER] if target == start else target


@inlined
def _settle(thread: int, slot: int, states: IntTable, keys: IntTable, threads: IdTable) -> None:
    """Adds whole attempts to a key's settled threads, from this one on, while they only repeat."""
    need, avoid = (keys[slot, t.NEED], keys[slot, t.AVOID]) if keys[slot, t.SETTLED] else (0, t.PARTNERED)
    while thread and states[threads[thread, t.STATE], t.LOOP_NEED]:
        need |= states[threads[thread, t.STATE], t.LOOP_NEED]
        avoid |= states[threads[thread, t.STATE], t.LOOP_AVOID]
        following = threads[thread, t.NEXT]
        if not following or threads[following, t.START] != threads[thread, t.START]:
            keys[slot, t.SETTLED], keys[slot, t.NEED], keys[slot, t.AVOID] = thread, need, avoid
        thread = following


@inlined
def _is_needless(thread: int, state: int, mark: int, threads: IdTable, cells: IntTable, buckets: IntTable) -> bool:
    """Whether a thread with this state and these cells has been seen under this mark. If not, now it has."""
    bucket = 0
    for column in range(cells.shape[1]):
        bucket = ((bucket ^ cells[thread, column] ^ cells[thread, column] >> 32) & 0xFFFFFFFF) * 0x2545F491 >> 16
    bucket = (bucket + state) & len(buckets) - 1
    twin = threads[thread, t.TWIN] = buckets[bucket, 1] if buckets[bucket, 0] == mark else 0
    while twin:
        same = threads[twin, t.STATE] == state
        for column in range(cells.shape[1]):
            same &= cells[twin, column] == cells[thread, column]
        if same:
            return True
        twin = threads[twin, t.TWIN]
    buckets[bucket, 0], buckets[bucket, 1] = mark, thread
    return False


@inlined
def _read_ahead(
    first: int, end: int, keys: IntTable, rows: IdTable, times: Ints, threads: IdTable, history: IdTable
) -> int:
    """Reads what these rows will need. With many keys that is far off in memory, and here the waits overlap."""
    total = 0
    for row in range(first, end):
        thread = keys[rows[row, t.SLOT], t.FIRST]
        start = threads[thread, t.START] if thread else row
        total ^= threads[threads[thread, t.NEXT], t.STATE] ^ history[threads[thread, t.HISTORY], t.DEPTH]
        total ^= rows[start, t.BEST] ^ times[start]
    return total


@kernel
def run(
    until: Int,
    latest: Int,
    times: Ints,
    row_of: Ints,
    fits: Ints,
    judge: Judge,
    code: IntTable,
    operands: IntTable,
    offsets: Ints,
    text: Bytes,
    rules: Ints,
    states: IntTable,
    moves: Ints,
    keys: IntTable,
    rows: IdTable,
    threads: IdTable,
    cells: IntTable,
    history: IdTable,
    buckets: IntTable,
    found: IntTable,
    counts: OutInts,
) -> int:
    """Takes the last events, which fit these sets of variables, then ends the attempts whose time is up by `until`.

    `times` is by row. `row_of` is by event, in time order, and has -1 for one that was passed over.
    No match is stamped after `latest`. If a table is full it says which, and can be called again when that has grown.
    """
    ending, span, takes_turns, shares = rules[t.ENDING], rules[t.SPAN], rules[t.TAKES_TURNS], rules[t.SHARES]
    cuts_all = ending == t.PREFERRED and rules[t.SKIP] == t.PAST
    while True:
        row = counts[t.ROWS_DONE]
        pending = row < len(times)
        if pending:
            if not row % _AHEAD:
                counts[t.EARLY] = _read_ahead(row, min(row + _AHEAD, len(times)), keys, rows, times, threads, history)
            slot, now, taken = rows[row, t.SLOT], times[row], row - 1
        else:
            if counts[t.OLDEST] == len(row_of) or (span >= _ALL and until < _ALL):
                return DONE
            oldest = row_of[counts[t.OLDEST]]
            if oldest < 0:
                counts[t.OLDEST] += 1
                continue
            slot, now, taken = rows[oldest, t.SLOT], until, len(times) - 1
            if not keys[slot, t.FIRST] or threads[keys[slot, t.FIRST], t.START] > oldest:
                counts[t.OLDEST] += 1
                continue
            if times[oldest] + span > until:
                return DONE
        if ending == t.EVERY and counts[t.FOUND] + len(times) > len(found):
            return NO_FOUND

        thread = keys[slot, t.FIRST]
        head = threads[thread, t.START] if thread else row
        if thread and (span < _ALL or not pending) and times[head] + span <= now:
            # The key's oldest attempt is over.
            now = min(times[head] + span, latest)
            while ending == t.TIMER and thread and threads[thread, t.START] == head:
                if states[threads[thread, t.STATE], t.ACCEPTS]:
                    rows[head, t.BEST] = threads[thread, t.HISTORY]
                    rows[head, t.END] = rows[row, t.BEFORE] if pending else keys[slot, t.TAIL]
                    break
                thread = threads[thread, t.NEXT]
            _drop_before(head + 1, slot, keys, threads, counts)
            if not takes_turns and ending != t.EVERY and rows[head, t.BEST] >= 0:
                _emit(head, now, slot, keys, rows, found, counts)
        else:
            # The threads take the event, into new ones: the old stay whole in case a table fills up.
            event = rows[row, t.EVENT] - len(row_of) + len(fits)
            fit, settled = fits[event], keys[slot, t.SETTLED]
            if settled and (~fit & keys[slot, t.NEED] or fit & keys[slot, t.AVOID]):
                settled = 0
            old = thread = threads[settled, t.NEXT] if settled else thread
            first = last = last_old = ways = work = 0
            cut, found_before, number_before = -1, counts[t.FOUND], keys[slot, t.NUMBER]
            threads[0, t.START] = row
            counts[t.MARK] += 1
            while True:
                start, state = threads[thread, t.START], threads[thread, t.STATE]
                own_fit = fit ^ rules[t.FLIPS] if fit & t.PARTNERED and rows[start, t.PARTNER] == row else fit
                if not thread and cut < row and states[0, t.ACCEPTS]:
                    rows[row, t.BEST], rows[row, t.END] = 0, row
                for move in range(states[state, t.MOVES], states[state, t.MOVES_END]):
                    if start <= cut and ending == t.PREFERRED:
                        break
                    reached = moves[move]
                    variable, new, took = states[reached, t.VARIABLE], counts[t.FREE], threads[thread, t.HISTORY]
                    if not own_fit >> variable & 1:
                        continue
                    if not new or counts[t.RUNS] == len(history):
                        counts[t.FOUND], keys[slot, t.NUMBER] = found_before, number_before
                        return NO_RUN if new else NO_THREAD
                    if cells.shape[1] and not judge(variable, event, thread, new, code, operands, offsets, text, cells):
                        continue
                    goes_on = ending == t.TIMER or states[reached, t.MOVES] < states[reached, t.MOVES_END]
                    if goes_on and _is_needless(new, reached, counts[t.MARK], threads, cells, buckets):
                        continue
                    if variable != states[state, t.VARIABLE]:
                        parent, took = took, counts[t.RUNS]
                        counts[t.RUNS] += 1
                        history[took, t.TAKER], history[took, t.SINCE] = variable, row
                        history[took, t.PARENT], history[took, t.DEPTH] = parent, history[parent, t.DEPTH] + 1
                    if states[reached, t.ACCEPTS] and ending != t.TIMER and start > cut:
                        rows[start, t.BEST], rows[start, t.END], cut = took, row, _ALL if cuts_all else start
                        if ending == t.EVERY:
                            _emit(start, now, slot, keys, rows, found, counts)
                    if goes_on:
                        counts[t.FREE] = threads[new, t.NEXT]
                        threads[new, t.NEXT], threads[new, t.START] = 0, start
                        threads[new, t.STATE], threads[new, t.HISTORY] = reached, took
                        if last:
                            threads[last, t.NEXT] = new
                        first, last, ways = first or new, new, ways + 1
                        if ways > MAX_WAYS:
                            return TOO_MANY_WAYS
                following = threads[thread, t.NEXT]
                if not thread or threads[following, t.START] != start:
                    if not (ways or takes_turns) and ending == t.PREFERRED and rows[start, t.BEST] >= 0:
                        _emit(start, now, slot, keys, rows, found, counts)
                    ways = 0
                    counts[t.MARK] += 1 - shares
                if not thread:
                    break
                last_old, thread, work = thread, following, work + 1
            if last_old:
                threads[last_old, t.NEXT], counts[t.FREE] = counts[t.FREE], old
            if settled:
                threads[settled, t.NEXT] = first
            else:
                keys[slot, t.FIRST], keys[slot, t.SETTLED] = first, 0
            _settle(first, slot, states, keys, threads)
            keys[slot, t.DEBT] = max(keys[slot, t.DEBT] + work - ALLOWANCE, 0)
            if keys[slot, t.DEBT] > MAX_DEBT:
                return TOO_MANY_ATTEMPTS
            counts[t.ROWS_DONE], taken = row + 1, row

        # The decided attempts at the front come out, unless an earlier match skips them.
        while takes_turns:
            thread = _drop_before(_ALL if head < 0 else head, slot, keys, threads, counts)
            if not 0 <= head <= taken or (thread and threads[thread, t.START] == head):
                break
            if rows[head, t.BEST] < 0:
                head = rows[head, t.AFTER]
            else:
                _emit(head, now, slot, keys, rows, found, counts)
                head = _resumed(head, rules, rows, history)
