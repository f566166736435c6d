import pytest

from osa.engine.durations import SECOND
from osa.engine.operators import base
from osa.engine.problems import Problem
from osa.engine.stages import build_plan
from osa.runner.run import Run
from tests.engine.harness import events

FRAME, SCHEMA = events(["t", "k", "unused"], [[time, str(time), 0] for time in range(1000)])
KEEP = {"type": "filter", "where": "k != '3'"}


def counting(window, **settings):
    stage = {"type": "summarize", "window": window, "fields": [{"name": "n", "formula": "count(*)"}], **settings}
    return build_plan([KEEP, stage], SCHEMA, time_zone="UTC", references=None)


def test_only_the_fields_that_matter_are_needed():
    assert counting({"type": "tumbling", "size": "1m"}).needed_fields() == {"k", "event_time"}
    assert counting({"type": "running"}).needed_fields() == set(SCHEMA.names)


def test_a_window_closes_by_the_clock_alone_and_shows_so_far_until_then():
    run = Run(counting({"type": "tumbling", "size": "10s"}), {})
    assert run.step(FRAME[:8], clock=5 * SECOND)[-1].is_empty()
    assert run.next_deadline() == 6 * SECOND
    assert run.peek()[-1]["n"].to_list() == [7]
    assert run.step(clock=10 * SECOND - 1)[-1].is_empty()
    assert run.next_deadline() == 10 * SECOND
    assert run.step(clock=10 * SECOND)[-1]["n"].to_list() == [7]
    assert (run.next_deadline(), run.counts) == (None, [8, 7, 1])


def test_an_event_behind_the_clock_is_late_even_if_it_is_not_marked():
    run = Run(counting({"type": "running"}), {})
    run.step(clock=5 * SECOND)
    assert run.step(FRAME[:7], end=True)[-1]["k"].to_list() == ["5", "6"]
    assert run.late == 5


@pytest.mark.parametrize(
    "window", [{"type": "sliding", "size": "5s"}, {"type": "tumbling", "size": "5s"}, {"type": "session", "gap": "5s"}]
)
def test_keys_expire_with_their_window(window):
    run, sizes = Run(counting(window, by=["k"]), {}), []
    for index, batch in enumerate(FRAME.iter_slices(100)):
        run.step(batch, clock=(100 * index + 99) * SECOND)
        sizes.append(len(run.snapshot()))
    assert max(sizes) < 1.1 * min(sizes)


def test_too_much_state_stops_the_run_with_advice(monkeypatch):
    monkeypatch.setattr(base, "SLACK_BYTES", 0)
    monkeypatch.setattr(base, "MAX_STATE_BYTES", 50_000)
    with pytest.raises(Problem, match="fewer groups"):
        Run(counting({"type": "running"}, by=["k"]), {}).step(FRAME, end=True)


def test_too_many_results_are_refused_before_they_are_made():
    with pytest.raises(Problem, match="results at once"):
        Run(counting({"type": "tumbling", "size": "1ms"}, by=["k"], keep_empty=True), {}).step(FRAME, end=True)
