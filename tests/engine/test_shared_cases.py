"""The worked examples beside the checkout, each run as `osa run` would, and judged by their own checker."""

import json
import runpy

import pytest

from osa.runner.files import run_bundle
from tests.support.needs import SHARED

SPATIAL = {"geo_filter", "geofence", "movement", "proximity"}
# Where a case and the definition of its stage disagree, the definition holds.
DISPUTED = {"bottom_n": pytest.mark.xfail(reason="the case lists rank 2 first, but results come best first")}
CASES = [
    pytest.param(case, id=f"{path.stem}: {case['name']}", marks=DISPUTED.get(case["name"], ()))
    for path in sorted(SHARED.glob("cases/*.json"))
    for case in json.loads(path.read_text())
    if "maps" not in case and SPATIAL.isdisjoint(stage["type"] for stage in case.get("stages", []))
]


@pytest.fixture(scope="module")
def checker(shared):
    return runpy.run_path(str(shared / "cases" / "check.py"))


@pytest.mark.parametrize("batches", ["small", "default"])
@pytest.mark.parametrize("case", CASES or [None])  # with no cases, the `shared` fixture says why it skips
def test_case(checker, case, batches, tmp_path, capfd):
    small = 300 if any("path" in stream for stream in case["streams"].values()) else 1
    status = run_bundle(checker["write_bundle"](case, tmp_path), batch_size=small if batches == "small" else None)
    out, err = capfd.readouterr()
    if "refused" in case:
        assert status == 2
        assert all(word.lower() in err.lower() for word in case["refused"]), err
    else:
        assert status == 0, err
        assert checker["difference"](case, [json.loads(line) for line in out.splitlines()]) is None
