"""Each case in cases/ is events, stages and the rows they give, in order. Batch size and restores change nothing."""

import json
from pathlib import Path

import pytest

from osa.engine.durations import Duration
from osa.engine.problems import Problem
from osa.engine.schema import EVENT_TIME
from tests.engine.harness import assert_same, chosen_rows, events, run_stages, table

CASES = [case for file in sorted(Path(__file__).parent.glob("cases/*.json")) for case in json.loads(file.read_text())]


def cases_with(key):
    return pytest.mark.parametrize("case", [case for case in CASES if key in case], ids=lambda case: case["name"])


def outcome(case, **options):
    inputs = {name: events(**rows) for name, rows in ({"events": case["events"]} | case.get("streams", {})).items()}
    references = {name: table(**rows) for name, rows in case.get("references", {}).items()}
    tolerance = Duration.parse(case.get("tolerance", "0s")).micros
    return run_stages(case["stages"], inputs, references, case.get("time_zone", "UTC"), tolerance=tolerance, **options)


@pytest.mark.parametrize("restore", [False, True], ids=["straight", "restored"])
@pytest.mark.parametrize("batch_size", [1, 2, 3, 1000])
@cases_with("expected")
def test_results(case, batch_size, restore):
    results, schema = outcome(case, batch_size=batch_size, restore=restore)
    columns = case["expected"]["columns"]
    if case.get("only"):
        assert results.columns == [*columns, EVENT_TIME]
    assert_same(chosen_rows(results, schema, columns), case["expected"]["rows"])


@cases_with("refused")
def test_refusal_names_the_place_and_the_cause(case):
    with pytest.raises(Problem) as raised:
        outcome(case)
    assert raised.value.location == case["at"]
    for words in case["refused"]:
        assert words in raised.value.message
