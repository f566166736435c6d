import random

import polars as pl
import pytest

from osa.engine.clock import StreamClock
from osa.engine.durations import HOUR, MINUTE, SECOND

NOW = 1_800_000_000 * SECOND


def stamp(clock, offsets, arrival=NOW):
    return clock.stamp(pl.Series([NOW + round(offset * SECOND) for offset in offsets]), arrival).to_list()


def test_an_event_is_late_when_it_is_before_the_clock_that_it_meets():
    clock = StreamClock(5 * SECOND)
    assert clock.value is None
    assert stamp(clock, [-30, -10, -15, -16, -9]) == [False, False, False, True, False]
    assert clock.value == NOW - 14 * SECOND


def test_a_fast_sender_cannot_take_the_clock_past_the_wall():
    clock = StreamClock(SECOND)
    assert stamp(clock, [120, 0]) == [False, False]
    assert clock.idle(NOW + 10 * SECOND)
    assert clock.value == NOW + 9 * SECOND
    assert stamp(clock, [20], NOW + 20 * SECOND) == [False]
    assert clock.value == NOW + 19 * SECOND


def test_a_quiet_source_goes_on_at_the_pace_of_the_wall():
    clock = StreamClock(2 * SECOND)
    assert clock.wall_time_of(NOW) is None
    stamp(clock, [-60])
    due = clock.wall_time_of(NOW - 50 * SECOND)
    assert due == NOW + 12 * SECOND
    assert clock.idle(due)
    assert clock.value == NOW - 50 * SECOND


def test_a_back_fill_waits_for_events():
    clock = StreamClock(0)
    stamp(clock, [-3601])
    assert not clock.idle(NOW + HOUR)
    assert clock.wall_time_of(NOW) is None


def test_the_automatic_tolerance_follows_recent_delays():
    clock = StreamClock(None)
    assert stamp(clock, [0, -0.9, -40]) == [False, False, True]
    assert stamp(clock, [60, 25], NOW + MINUTE) == [False, False]
    stamp(clock, [3600], NOW + HOUR)
    assert clock.value == NOW + HOUR - SECOND
    stamp(clock, [0, 4200], NOW + 70 * MINUTE)
    assert NOW + 65 * MINUTE <= clock.value < NOW + 66 * MINUTE


@pytest.mark.parametrize("seed", range(10))
def test_batches_and_restores_change_nothing(seed):
    rng = random.Random(seed)
    offsets = [index - rng.expovariate(0.2) for index in range(300)]
    whole, pieces, late = StreamClock(None), StreamClock(None), []
    want = stamp(whole, offsets, None)
    while len(late) < len(offsets):
        late += stamp(pieces, offsets[len(late) : len(late) + rng.randint(1, 9)], None)
        pieces = StreamClock(None, pieces.state())
    assert (late, pieces.value) == (want, whole.value)
    assert any(late)
