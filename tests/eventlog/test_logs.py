import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import polars as pl
import pytest
from django.db import connections

from osa.engine.clock import StreamClock
from osa.engine.durations import SECOND
from osa.engine.problems import Problem
from osa.engine.schema import Field, FieldType, Schema
from osa.eventlog import batches, database, logs
from osa.eventlog.database import writing
from osa.eventlog.models import FORMAT, Batch, Log
from osa.eventlog.notices import Watch
from tests.support.needs import wait_for

pytestmark = pytest.mark.django_db(databases=["default", "eventlog"], transaction=True)

WHOLE = Schema.of_events([Field("n", FieldType.INTEGER)])
WIDER = Schema.of_events([Field("n", FieldType.NUMBER), Field("*", FieldType.TEXT)])


def events(numbers, times, schema=WHOLE):
    columns = {"n": numbers, "*": [str(n) for n in numbers], "event_time": times}
    return pl.DataFrame([pl.Series(field.name, columns[field.name]).cast(field.type.dtype) for field in schema])


def append(log, frame, schema=WHOLE):
    with logs.changing(log.pk) as log:
        logs.append_source(log, frame, schema, None)
    return log


def read(log, start, stop, only=None):
    return [run for runs in batches.pages(log, start, stop, only) for run in runs]


@pytest.mark.parametrize("seed", range(8))
def test_any_stretch_reads_back_as_it_was_appended_and_stamped(seed):
    random = np.random.default_rng(seed)
    sizes = random.choice([0, 1, 2, 7, 600, 70_000], 150, p=[0.05, 0.6, 0.2, 0.12, 0.02, 0.01])
    edges = np.concatenate([[0], np.cumsum(sizes)]).tolist()
    total, widened_at = edges[-1], edges[random.integers(1, 150)]
    times = np.arange(total) * SECOND + random.integers(-9 * SECOND, 0, total)
    log = logs.create("log", None, {})
    Log.objects.update(tolerance=2 * SECOND)
    for start, stop in pairwise(edges):
        schema = WHOLE if start < widened_at else WIDER
        log = append(log, events(range(start, stop), times[start:stop], schema), schema)

    clock = StreamClock(2 * SECOND)
    late = clock.stamp(events(range(total), times)["event_time"], None).to_list()
    assert (log.events, log.late, log.clock, log.newest) == (total, sum(late), clock.value, times.max())
    assert Batch.objects.count() < np.count_nonzero(sizes)
    for start, stop in [(0, total), *np.sort(random.integers(0, total, (10, 2))).tolist()]:
        runs = read(log, start, stop)
        assert [n for run in runs for n in run.frame["n"]] == list(range(start, stop))
        marks = [mark for run in runs for mark in ([False] * run.frame.height if run.late is None else run.late)]
        assert marks == late[start:stop]
        for run in runs:
            assert run.schema == (WHOLE if run.start < widened_at else WIDER)
            assert run.clock in (None, times[: run.stop].max() - 2 * SECOND)
        assert (times[: batches.position_of(log, times[start])] < times[start]).all()
        assert batches.earliest_from(log, start) <= times[start:].min()


def test_only_the_fields_asked_for_are_decoded():
    log = append(logs.create("log", None, {}), events([1], [5], WIDER), WIDER)
    [run] = read(log, 0, 1, {"*", "event_time"})
    assert run.frame.columns == run.schema.names == ["*", "event_time"]


def test_a_failed_transaction_leaves_nothing_and_wakes_nobody():
    log, woken = logs.create("log", None, {}), []
    with Watch(lambda: woken.append(True)) as watch:
        watch.follow(["log"])
        with pytest.raises(ZeroDivisionError), writing():
            append(log, events([1], [1]))
            raise ZeroDivisionError
        assert (woken, logs.head(log.pk).events, Batch.objects.count()) == ([], 0, 0)
        append(log, events([1], [1]))
    append(log, events([2], [2]))
    assert woken == [True]


def test_writers_that_wait_share_a_commit_and_fail_alone():
    log, threads = logs.create("log", None, {}), set()

    def write(number):
        def work():
            threads.add(threading.get_ident())
            append(log, events([number], [number]))
            return 6 // number

        try:
            return database.sharing_a_commit(work)
        finally:
            connections.close_all()

    with ThreadPoolExecutor(4) as pool, writing():
        outcomes = [pool.submit(write, number) for number in range(4)]
        wait_for(lambda: len(database._waiting) == 4)
    assert isinstance(outcomes[0].exception(), ZeroDivisionError)
    assert [outcome.result() for outcome in outcomes[1:]] == [6, 3, 2]
    assert sorted(read(log, 0, 4)[0].frame["n"]) == [1, 2, 3]
    assert len(threads) == 1


def test_a_quiet_clock_goes_on_at_the_pace_of_the_wall_clock(monkeypatch):
    log = logs.create("log", None, {})
    with logs.changing(log.pk) as log:
        log.tolerance = 5 * SECOND
        logs.append_source(log, events([1], [100 * SECOND]), WHOLE, arrival=101 * SECOND)
    monkeypatch.setattr(logs, "now", lambda: 131 * SECOND)
    logs.idle(log.pk)
    assert (log.clock, logs.head(log.pk).clock) == (95 * SECOND, 125 * SECOND)
    assert append(log, events([2], [110 * SECOND])).late == 1


def test_a_newer_format_is_refused():
    logs.create("log", None, {})
    logs.check_format()
    Log.objects.update(format=FORMAT + 1)
    with pytest.raises(Problem, match="newer release"):
        logs.check_format()
