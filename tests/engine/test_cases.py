"""Each case in cases/ is events, stages and the rows they give, in order. Batch size and restores change nothing."""

import json
from pathlib import Path

import polars as pl
import pytest

from osa.engine.durations import Duration
from osa.engine.problems import Problem
from osa.engine.schema import EVENT_TIME
from osa.engine.stages import build_plan
from tests.engine.harness import assert_same, events, plain_rows, play, table

CASES = [case for file in sorted(Path(__file__).parent.glob("cases/*.json")) for case in json.loads(file.read_text())]


def cases_with(key):
    return pytest.mark.parametrize("case", [case for case in CASES if key in case], ids=lambda case: case["name"])


def planned(case):
    frame, schema = events(**case["events"])
    tables = {name: table(**rows) for name, rows in case.get("references", {}).items()}
    zone = case.get("time_zone", "UTC")
    plan = build_plan(case["stages"], schema, time_zone=zone, references=lambda name: tables[name][1])
    return plan, frame, {name: rows for name, (rows, _) in tables.items()}


@pytest.mark.parametrize("restore", [False, True], ids=["straight", "restored"])
@pytest.mark.parametrize("batch_size", [1, 2, 3, 1000])
@cases_with("expected")
def test_results(case, batch_size, restore):
    plan, frame, references = planned(case)
    tolerance = Duration.parse(case.get("tolerance", "0s")).micros
    results = play(plan, frame, references, batch_size, restore, tolerance)
    columns = case["expected"]["columns"]
    if case.get("only"):
        assert results.columns == [*columns, EVENT_TIME]
    chosen = pl.DataFrame([results.get_column(name) for name in columns])
    assert_same(plain_rows(chosen, plan.schema), case["expected"]["rows"])


@cases_with("refused")
def test_refusal_names_the_place_and_the_cause(case):
    with pytest.raises(Problem) as raised:
        planned(case)
    assert raised.value.location == case["at"]
    for words in case["refused"]:
        assert words in raised.value.message
