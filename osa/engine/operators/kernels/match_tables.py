"""The columns of the tables that the matcher's kernels share.

An attempt is the search for a match that starts at one event. A thread is one way in which an attempt's events
fit the pattern so far. A key's threads form a list: earlier starts first, and then the preferred first.
The rows, threads and history have 32 bits to a value, so that more of them stay in the processor's cache.
"""

# rows: one for each held EVENT, key by key in a batch. BEFORE, AFTER and RANK place it among its key's; -1 is none.
# BEST and END are the history and last row of the best match so far that starts here; PARTNER is its partner's row.
SLOT, EVENT, BEFORE, AFTER, RANK, BEST, END, PARTNER, ROW_WIDTH = range(9)

# keys: FIRST is the first thread, TAIL the last row, VALUE that row's changing value, NUMBER the count of matches.
# The threads up to SETTLED stay as they are on an event that fits all variables in NEED and none in AVOID.
# DEBT is the work done for the key beyond its allowance.
FIRST, SETTLED, NEED, AVOID, TAIL, VALUE, NUMBER, DEBT, KEY_WIDTH = range(9)

# threads: thread 0 ends every list, and stands for the attempt that the event in hand starts.
# TWIN links the threads that share a bucket, while duplicates are looked for.
NEXT, START, STATE, HISTORY, TWIN, THREAD_WIDTH = range(6)

# history: a tree of runs of events that one variable took. Each begins at row SINCE. Run 0 is the empty match.
TAKER, SINCE, PARENT, DEPTH, RUN_WIDTH = range(5)

# states: the moves from MOVES to MOVES_END. A state that only repeats has LOOP_NEED and LOOP_AVOID for its keys.
VARIABLE, ACCEPTS, MOVES, MOVES_END, LOOP_NEED, LOOP_AVOID, STATE_WIDTH = range(7)

# found: a match's first and last row, its history, when it became known, and its number.
FOUND_START, FOUND_END, FOUND_HISTORY, FOUND_TIME, FOUND_NUMBER, FOUND_WIDTH = range(6)

# rules: what the node asks for. SHARES: a thread makes its twins of later attempts needless.
# SKIP_TO is a set of variables, FLIPS the one whose test a partner turns round.
ENDING, SPAN, TAKES_TURNS, SKIP, SKIP_TO, SHARES, FLIPS, RULE_COUNT = range(8)
PREFERRED, EVERY, TIMER = range(3)
PAST, TO_NEXT, TO_FIRST, TO_LAST = range(4)

# counts: the next row to take, the oldest event that may have an attempt, the first free thread, the runs and matches
# in use, the mark of the buckets' present entries, and a sum that only keeps early reads from being left out.
ROWS_DONE, OLDEST, FREE, RUNS, FOUND, MARK, EARLY, COUNT_COUNT = range(8)

PARTNERED = 1 << 62  # among the variables that an event fits: it is some attempt's partner
