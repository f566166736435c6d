from types import SimpleNamespace

import pytest

from osa.engine.durations import SECOND
from osa.eventlog import leases, logs
from osa.eventlog.leases import LeaseLost
from osa.eventlog.models import Log, Reader

pytestmark = pytest.mark.django_db(databases=["default", "eventlog"], transaction=True)


@pytest.fixture
def world(monkeypatch):
    """`world.time` is the wall clock, and `world.be(name)` makes this process another worker."""
    world = SimpleNamespace(time=1000 * SECOND, be=lambda name: monkeypatch.setattr(leases, "_THIS_WORKER", name))
    monkeypatch.setattr(leases, "now", lambda: world.time)
    leases.enlist()
    leases.assign("job", {"n": 1})
    return world


def test_a_holder_that_wakes_after_losing_its_lease_writes_nothing(world):
    world.be("frozen")
    old = leases.claim("job")
    world.be("other")
    assert leases.claim("job") is None
    world.time += leases.LEASE + 1
    new = leases.claim("job")
    with pytest.raises(LeaseLost), old.commit():
        logs.create("by the old", None, {})
    old.release("too late to say so")
    with new.commit():
        logs.create("by the new", None, {})
        new.job.state["done"] = 1
    assert [log.name for log in Log.objects.all()] == ["by the new"]
    job = leases.find("job")
    assert (job.holder, job.error, job.state) == ("other", None, {"done": 1})


def test_a_heartbeat_keeps_the_lease(world):
    lease = leases.claim("job")
    for _ in range(10):
        world.time += leases.HEARTBEAT
        leases.beat()
    assert not leases.unheld()
    assert lease.is_held()


@pytest.mark.parametrize("end", [lambda: leases.assign("job"), lambda: leases.remove("job"), leases.resign])
def test_a_waiting_job_is_woken_when_its_lease_ends(world, end):
    lease = leases.claim("job")
    lease.follow(())
    end()
    lease.wait()
    assert not lease.is_held()
    lease.release()
    leases.enlist()


def test_a_failing_job_pauses_longer_each_time_until_it_has_caught_up(world):
    pauses = []
    for _ in range(11):
        leases.claim("job").release("It broke.")
        assert leases.claim("job") is None
        pauses.append((leases.find("job").retry_at - world.time) // SECOND)
        world.time = leases.find("job").retry_at
    assert pauses == [1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300]
    leases.claim("job").recovered()
    job = leases.find("job")
    assert (job.error, job.failures) == (None, 0)


def test_a_retired_log_stays_until_its_last_reader_goes(world):
    old = logs.create("log", None, {})
    Reader.objects.create(job=leases.find("job"), log=old, role="source")
    new = logs.create("log", None, {})
    logs.sweep()
    assert set(Log.objects.all()) == {old, new}
    leases.remove("job")
    logs.sweep()
    assert list(Log.objects.all()) == [new]
