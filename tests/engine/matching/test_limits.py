"""The matcher stays within its bounds on patterns that trouble others, and stops with advice past them."""

import random

import pytest

from osa.engine.operators import base
from osa.engine.operators.matching import attempts, measures
from osa.engine.problems import Problem
from osa.engine.stages import build_plan
from osa.runner.run import Run
from tests.engine.harness import events
from tests.engine.matching.playing import TYPES, random_events, results


def recognize(clauses):
    return {"type": "cql", "query": f"SELECT * FROM input MATCH_RECOGNIZE ({clauses})"}


def rising(count):
    return [{"t": index, "id": index, "k": str(index), "v": index} for index in range(count)]


@pytest.mark.parametrize("pattern", ["(A*)* Z", "(A | B)+ (A | B)+ Z", "(A? B?){30} Z", "PERMUTE(A*, B*, C*, D*) Z"])
def test_a_pattern_that_makes_backtracking_exponential(pattern):
    stage = recognize(f"MEASURES Z.v AS found PATTERN ({pattern}) DEFINE Z AS v = 1999")
    assert results([stage], rising(2000), ["found"]) == [[1999]]


def test_many_attempts_that_only_wait_cost_nothing():
    stage = {"type": "followed_by", "first": "true", "then": "v = 59999", "within": "1d"}
    assert len(results([stage], rising(60_000), ["v"], batch_size=10_000)) == 59_999


def test_ways_that_conditions_tell_apart_are_limited():
    rows = [row | {"v": 2 ** row["v"]} for row in rising(40)]
    with pytest.raises(Problem, match="more than 10,000 ways"):
        results([recognize("PATTERN ((A | B)+ Z) DEFINE Z AS SUM(A.v) < 0")], rows, [])


def test_unbounded_state_stops_with_advice(monkeypatch):
    monkeypatch.setattr(base, "SLACK_BYTES", 0)
    monkeypatch.setattr(base, "MAX_STATE_BYTES", 200_000)
    waiting = "PATTERN (A X* Z) {} DEFINE Z AS v < 0"
    assert results([recognize(waiting.format("WITHIN 10"))], rising(10_000), [], batch_size=500) == []
    with pytest.raises(Problem, match="Give the pattern a time limit"):
        results([recognize(waiting.format(""))], rising(10_000), [], batch_size=500)


@pytest.mark.parametrize(
    "stage",
    [
        {"type": "w", "field": "v", "by": ["k"], "forget_after": "5s"},
        {"type": "not_followed_by", "first": "true", "then": "v < first_v", "within": "5s", "by": ["k"]},
        recognize("PARTITION BY k PATTERN (A B+) WITHIN 5 DEFINE B AS v > PREV(v)"),
    ],
)
def test_keys_that_no_longer_matter_are_dropped(stage):
    frame, schema = events(list(rising(1)[0]), [list(row.values()) for row in rising(20_000)], TYPES)
    run = Run(build_plan([stage], schema, time_zone="UTC", references=None), {})
    run.step(frame, clock=19_999_000_000)
    assert len(run.snapshot()) < 30_000


@pytest.mark.parametrize(
    "clauses",
    [
        "ALL MATCHES PATTERN ((A | B)+ C) WITHIN 12",
        "AFTER MATCH SKIP TO NEXT ROW PATTERN ((A | B)+ C?) WITHIN 20",
        "ALL ROWS PER MATCH AFTER MATCH SKIP TO LAST B PATTERN ((A B?)+ C)",
    ],
)
def test_full_tables_change_no_result(clauses, monkeypatch):
    stage = recognize(
        f"PARTITION BY k MEASURES FIRST(id) AS began, LIST(CLASSIFIER()) AS path, B.id AS b {clauses} "
        "DEFINE A AS v > 0, B AS s <> 'x', C AS s > B.s"
    )
    rows, columns = random_events(random.Random(clauses), 600), ["event_time", "began", "path", "b"]
    roomy = results([stage], rows, columns)
    for module, name in (
        (attempts, "_FEW_THREADS"),
        (attempts, "_MANY_RUNS"),
        (base, "SLACK_BYTES"),
    ):
        monkeypatch.setattr(module, name, 1)
    monkeypatch.setattr(measures, "_PIECES_AT_ONCE", 300)
    assert len(roomy) > 50
    assert results([stage], rows, columns, batch_size=100) == roomy
