"""An exploration's job, stepped in this process, so that it can be stopped and resumed at every commit."""

import random

import polars as pl
import pytest

from osa.engine.durations import SECOND
from osa.engine.schema import Field, FieldType, Schema
from osa.engine.stages import build_plan
from osa.eventlog import leases, logs
from osa.eventlog.models import Log, Snapshot
from osa.runner.run import Run
from osa.runtime import explore, frames, wiring
from osa.runtime.names import job_name, log_name
from tests.runtime.examples import keep, total

pytestmark = pytest.mark.django_db(databases=["default", "eventlog"], transaction=True)

SCHEMA = Schema.of_events([Field("key", FieldType.TEXT), Field("n", FieldType.INTEGER)])
WINDOWS = [
    "10s",
    {"type": "hopping", "size": "30s", "every": "10s"},
    {"type": "session", "gap": "3s"},
    {"type": "sliding", "size": "20s"},
    {"type": "rows", "size": 5},
    {"type": "running"},
]


@pytest.mark.parametrize("snapshots", [True, False])
@pytest.mark.parametrize("window", WINDOWS, ids=str)
def test_resuming_after_any_commit_changes_no_result(window, snapshots, monkeypatch):
    chance = random.Random(str(window))
    stages = [keep("n > 0"), total(window, ["key"]), total("20s", formula="sum(total)")]
    stages = stages[: chance.choice([2, 3])] if window != "10s" else stages
    monkeypatch.setattr(explore, "SNAPSHOT_AFTER_SECONDS", 0 if snapshots else 1e9)
    monkeypatch.setattr(explore, "SNAPSHOT_SHARE", 1e9)
    leases.enlist()
    source = logs.create(log_name(1), SCHEMA, {"type": "generator"})
    Log.objects.update(tolerance=2 * SECOND)
    spec = {"item": 2, "version": 1, "source": 1, "stages": stages, "time_zone": "UTC", "references": {}, "targets": []}
    wiring.start(spec | {"streams": {}}, None)
    plan = build_plan(stages, SCHEMA, time_zone="UTC", references=None)
    unbroken, expected = Run(plan, {}), []

    def resume():
        leases.assign(job_name(2))
        lease = leases.claim(job_name(2))
        next(filter(None, explore.explore(lease)))  # until it would wait
        lease.release()

    for step in range(80):  # enough for the log to merge its batches
        times = [(2 * step + chance.randrange(6)) * SECOND for _ in range(chance.randrange(1, 5))]
        rows = [(chance.choice("abc"), chance.randrange(10), time) for time in times]
        frame = pl.DataFrame(rows, SCHEMA.names, orient="row").cast(SCHEMA.empty().schema)
        with logs.changing(source.pk) as log:
            logs.append_source(log, frame, SCHEMA, None)
        [events] = frames.read(log, log.events - len(rows), log.events, SCHEMA)
        expected.append(unbroken.step(frame, late=events.late, clock=log.clock)[-1])
        if chance.random() < 0.3:
            resume()
    resume()

    assert unbroken.late
    assert Snapshot.objects.exists() == snapshots
    assert frames.table(logs.find(log_name(2)), plan.schema).rows() == pl.concat(expected).rows()
    assert leases.find(job_name(2)).reader_set.get().late == unbroken.late
