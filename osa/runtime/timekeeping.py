"""Moves the clocks of quiet REST streams for whoever waits on them. Files and generators move their own.

An exploration's results get their clock from the streams at their roots, so it is those that are moved.
"""

from collections.abc import Iterable

from osa.engine.durations import SECOND
from osa.eventlog import batches, logs
from osa.eventlog.database import now
from osa.eventlog.models import Log
from osa.runner.run import lowest_first
from osa.runtime import lineage

GRACE = 10 * SECOND  # how long a stream that has had no event may keep live ones waiting
NOTICEABLE = 5 * SECOND  # an input that is no further behind the others than this is not said to hold them back
# Senders cannot reach a server that is down, so its first moments are no evidence that they are quiet.
_LISTENING_FROM = now() + 3 * SECOND


def keep_time(inputs: Iterable[Log], deadline: int | None) -> int | None:
    """Moves the clocks that are due to reach a reader's deadline. Gives the wall time to ask again, if any."""
    if deadline is None:
        return None
    roots, times = lineage.roots(inputs), []
    for log in roots:
        if (due := _due(log, roots, deadline)) is not None:
            times.append(max(due, _LISTENING_FROM))
            if times[-1] <= now():
                _move(log, roots)
    return max(min(times), now() + SECOND // 100) if times else None


def bring_up_to_date(inputs: Iterable[Log]) -> None:
    roots = lineage.roots(inputs)
    for log in filter(_is_rest, roots):
        if log.events or _grace_ends(log, roots) <= now():
            _move(log, roots)


def seconds_until(inputs: Iterable[Log], deadline: int | None) -> float | None:
    """How long a reader will wait for the clock to reach its deadline, where that can be told."""
    if deadline is None:
        return None
    roots, longest = lineage.roots(inputs), 0.0
    for log in roots:
        if not _is_behind(log, deadline):
            continue
        if (due := _due(log, roots, deadline)) is not None:
            longest = max(longest, due - now())
        elif log.clock is not None and log.about.get("pace") and not _is_rest(log):
            longest = max(longest, (deadline - log.clock) / log.about["pace"])
        else:
            return None
    return longest / SECOND


def holding_back(inputs: Iterable[Log]) -> Log | None:
    """The input that is well behind another, or that has not begun while another has."""
    clocks = {log: _clock_now(log) for log in inputs}
    live = [log for log in clocks if not log.ended]
    if not live or len(clocks) < 2:
        return None
    slowest = min(live, key=lambda log: lowest_first(clocks[log]))
    lowest, highest = clocks[slowest], max(clocks.values(), key=lowest_first)
    return slowest if highest is not None and (lowest is None or highest - lowest > NOTICEABLE) else None


def _clock_now(log: Log) -> int | None:
    """What its clock would be if anyone were waiting for it."""
    clocks = [_paced(root) for root in lineage.roots([log]) if not root.ended]
    return min(clocks, key=lowest_first) if clocks else log.clock


def _paced(log: Log) -> int | None:
    if not _is_rest(log):
        return log.clock
    if not log.events:
        return None if log.clock is None else now()
    clock = logs.stream_clock(log)
    clock.idle(now())
    return clock.value


def _is_rest(log: Log) -> bool:
    return log.about.get("type") == "rest"


def _is_behind(log: Log, time: int) -> bool:
    return not log.ended and (log.clock is None or log.clock < time)


def _leaders(roots: list[Log]) -> list[Log]:
    """The streams that keep pace with the wall clock: no file, and no back-fill."""
    return [log for log in roots if log.events and logs.stream_clock(log).wall_time_of(0) is not None]


def _lag(log: Log) -> int:
    return SECOND if log.tolerance is None else log.tolerance


def _due(log: Log, roots: list[Log], deadline: int) -> int | None:
    """The wall time at which `_move` would bring its clock to the deadline, if it would ever."""
    if not _is_rest(log) or not _is_behind(log, deadline):
        return None
    if log.events:
        return logs.stream_clock(log).wall_time_of(deadline)
    times = [logs.stream_clock(leader).wall_time_of(deadline + _lag(log)) for leader in _leaders(roots)]
    return max(_grace_ends(log, roots), *filter(None, times)) if times else None


def _grace_ends(log: Log, roots: list[Log]) -> int:
    """Senders that start together do not start at the same instant."""
    if log.clock is not None:
        return log.created_at
    return max([log.created_at, *map(batches.first_arrival, _leaders(roots))]) + GRACE


def _move(log: Log, roots: list[Log]) -> None:
    """A stream that has had no event has no time of its own, so it follows the live ones that are read with it."""
    if log.events:
        logs.idle(log.pk)
    elif clocks := [clock for clock in map(_paced, _leaders(roots)) if clock is not None]:
        logs.keep_up(log.pk, min(clocks) - _lag(log))
