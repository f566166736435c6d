"""An exploration's job, stepped in this process, so that it can be stopped and resumed at every commit."""

import random

import polars as pl
import pytest

from osa.engine.durations import SECOND
from osa.engine.schema import Field, FieldType, Schema
from osa.engine.stages import build_plan
from osa.eventlog import leases, logs
from osa.eventlog.models import Log, Reader, Snapshot
from osa.runner.run import Run
from osa.runtime import explore, frames, wiring
from osa.runtime.names import job_name, log_name
from tests.engine.harness import assert_same, plain_rows
from tests.runtime.examples import keep
from tests.runtime.kinds import ALONE, JOIN, ON, SCHEMA, WITH_OTHER, frame_of, label

pytestmark = pytest.mark.django_db(databases=["default", "eventlog"])

IDS = {"own": 1, "other": 2, "prices": 3, "results": 4}
PRICES = Schema([Field("key", FieldType.TEXT), Field("price", FieldType.INTEGER)])
PRICED = {"type": "lookup", "reference": "prices", "on": ON}
UNION = {"type": "union", "stream": "other"}


class World:
    """Two streams and a reference, the job, and beside it a run that is never stopped."""

    def __init__(self, stages, monkeypatch, snapshots):
        monkeypatch.setattr(explore, "SNAPSHOT_AFTER_SECONDS", 0 if snapshots else 1e9)
        monkeypatch.setattr(explore, "SNAPSHOT_SHARE", 1e9)
        leases.enlist()
        self.chance, self.seconds = random.Random(str(stages)), {"own": 0, "other": 0}
        for name in self.seconds:
            logs.create(log_name(IDS[name]), SCHEMA, {"type": "generator", "settings": {}})
        Log.objects.update(tolerance=2 * SECOND)
        self.plan, self.unbroken, self.expected = self.planned(stages), None, []
        self.reprice()

    def planned(self, stages):
        streams = dict.fromkeys(self.seconds, SCHEMA)
        return build_plan(stages, SCHEMA, time_zone="UTC", references=lambda name: PRICES, streams=streams.get)

    def publish(self, stages):
        plan = self.planned(stages)
        streams, references = ({name: IDS[name] for name in names} for names in (plan.streams, plan.references))
        spec = {"item": IDS["results"], "version": 1, "source": IDS["own"], "time_zone": "UTC", "targets": []}
        wiring.start(spec | {"stages": stages, "streams": streams, "references": references}, None)

    def reprice(self):
        rows = pl.DataFrame({"key": list("abc"), "price": self.chance.choices(range(1000), k=3)})
        old = logs.find(log_name(IDS["prices"]))
        with logs.changing(logs.create(log_name(IDS["prices"]), PRICES, {}).pk) as log:
            logs.append(log, rows, PRICES)
        if old:
            wiring.reference_replaced(old)
        self.unbroken = Run(self.plan, {"prices": rows}, self.unbroken and self.unbroken.snapshot())

    def send(self, spread=6):
        """A few events to one of the streams, or both, of which some are late if they are spread widely."""
        for name in self.chance.choice([["own"], ["other"], ["own", "other"], ["other", "own"]]):
            self.seconds[name] += 2
            seconds = [self.seconds[name] + self.chance.randrange(spread) for _ in range(self.chance.randrange(1, 5))]
            with logs.changing(logs.find(log_name(IDS[name])).pk) as log:
                logs.append_source(log, frame_of(self.chance, seconds), SCHEMA, None)
            [events] = frames.read(log, log.events - len(seconds), log.events, SCHEMA)
            for stream in (each for each in self.unbroken.inputs if (each or "own") == name):
                self.expected.append(self.unbroken.step(events.frame, late=events.late, clock=log.clock, stream=stream))

    def resume(self):
        leases.assign(job_name(IDS["results"]))
        lease = leases.claim(job_name(IDS["results"]))
        next(filter(None, explore.explore(lease)))  # until it would wait
        lease.release()

    def play(self, steps, spread=6, repricing=0):
        for _ in range(steps):
            self.send(spread)
            if self.chance.random() < repricing:
                self.reprice()
            if self.chance.random() < 0.2:
                self.resume()
        self.resume()

    @property
    def results(self):
        return frames.table(logs.find(log_name(IDS["results"])), self.plan.schema)

    def assert_unbroken(self):
        expected = pl.concat(step[-1] for step in self.expected)
        assert len(expected)
        assert_same(plain_rows(self.results, self.plan.schema), plain_rows(expected, self.plan.schema))


@pytest.mark.parametrize("stages", ALONE + WITH_OTHER, ids=label)
def test_a_warm_start_and_each_resume_give_what_an_unbroken_run_gives(stages, monkeypatch):
    world = World(stages, monkeypatch, snapshots=False)
    for _ in range(15):
        world.send()
    world.publish(stages)
    world.expected.clear()
    world.play(30)
    world.assert_unbroken()


@pytest.mark.parametrize("snapshots", [True, False])
@pytest.mark.parametrize("stages", [ALONE[8], WITH_OTHER[1], WITH_OTHER[6]], ids=label)
def test_a_resume_sees_each_reference_where_the_first_run_did(stages, snapshots, monkeypatch):
    stages = [PRICED, *stages] if stages in ALONE else [PRICED, *stages, PRICED]
    world = World(stages, monkeypatch, snapshots)
    world.publish(stages)
    world.play(100, repricing=0.1)  # enough for the logs to merge their batches
    world.assert_unbroken()
    assert Snapshot.objects.exists() == snapshots
    assert sum(Reader.objects.values_list("late", flat=True)) == world.unbroken.late > 0


@pytest.mark.parametrize("snapshots", [True, False])
def test_versions_that_add_and_drop_an_input_give_each_of_the_sources_events_once(snapshots, monkeypatch):
    marked = {"type": "calculate", "fields": [{"name": "own", "formula": "true"}]}
    ordered = [marked, PRICED, {"type": "previous", "fields": ["n"]}]
    versions = [ordered, [*ordered, UNION, keep("own")], [*ordered, UNION | {"stream": "own"}, keep("own")]]
    world = World(ordered, monkeypatch, snapshots)
    world.seconds["other"] = -10  # so that it holds the clock back
    for stages in [*versions, *versions[:2], versions[1], ordered]:
        world.publish(stages)
        world.play(8, spread=2, repricing=0.2)
    world.assert_unbroken()


def test_a_file_that_is_still_loading_brings_no_results_from_before_the_publish(monkeypatch):
    world, own = World([UNION], monkeypatch, snapshots=False), logs.find(log_name(IDS["own"]))
    file = logs.create(log_name(IDS["other"]), SCHEMA, {"type": "file", "file": "a.csv", "pace": None, "settings": {}})
    with logs.changing(own.pk) as log:
        logs.append_source(log, frame_of(world.chance, [1, 10]), SCHEMA, None)
    world.publish([UNION])
    for grown, seconds in ((file, [2, 11]), (own, [20])):
        with logs.changing(grown.pk) as log:
            logs.append_source(log, frame_of(world.chance, seconds), SCHEMA, None)
            log.ended = grown is file
    world.resume()
    assert world.results["event_time"].dt.second().to_list() == [10, 11]


def test_a_new_version_with_the_same_inputs_goes_on_from_the_same_places(monkeypatch):
    world = World([JOIN], monkeypatch, snapshots=False)
    for number in range(5):
        world.publish([JOIN, keep(f"n > {-1 - number}")])
        world.play(8)
        world.send()
    world.resume()
    world.assert_unbroken()
