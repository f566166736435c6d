"""Every example bundle imports and gives results."""

import json

import pytest

from tests.support.api import ok
from tests.support.needs import ROOT


@pytest.mark.parametrize("path", sorted((ROOT / "fixtures").glob("*.json")), ids=lambda path: path.stem)
def test_an_example_imports_and_runs(server, path):
    items = ok(server.api.post("bundles/", json=json.loads(path.read_text())))["items"]
    explorations = [item for item in items if item["kind"] == "exploration"]
    assert explorations
    for exploration in explorations:
        server.api.publish(exploration)
        assert None not in server.api.results(exploration, at_least=1)[0].values()
