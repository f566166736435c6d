import pytest

from osa.engine.stages import outline, referenced, rename_field, rename_reference
from tests.engine.harness import events

_, SCHEMA = events(["t", "speed"], [[0, 1]])
LOOKUP = {"type": "lookup", "reference": "routes", "on": [{"left": "speed", "right": "speed"}]}
SUMMARY = {
    "type": "summarize",
    "by": ["Speed"],
    "window": {"type": "hopping", "size": "5m", "every": "1m"},
    "fields": [{"name": "top", "formula": "max(speed)"}],
}


def outlined(*stages):
    planned = outline(stages, SCHEMA, time_zone="UTC", references=None)
    return planned.plan, [stage.as_json() for stage in planned.stages]


def test_a_draft_is_planned_up_to_its_first_faulty_stage():
    plan, (good, faulty, after) = outlined(SUMMARY, {"type": "filter", "where": "tpo > 1"}, SUMMARY)
    assert len(plan.stages) == 1
    assert good["sentence"] == "Every minute, over the last 5 minutes, by Speed: top"
    assert [field["name"] for field in good["fields"] if field["new"]] == ["window_start", "window_end", "top"]
    assert faulty["problem"]["location"] == "where"
    assert (faulty["problem"]["suggestion"], faulty["fields"]) == ("top", None)
    assert (after["problem"], after["fields"]) == (None, None)


@pytest.mark.parametrize(
    "stage", [{"type": "filter"}, {"type": "filter", "where": " "}, {"type": "rules", "rules": []}]
)
def test_a_form_that_is_not_filled_in_is_only_incomplete(stage):
    assert outlined(stage)[1][0]["problem"]["code"] == "incomplete"


@pytest.mark.parametrize(
    "stage",
    [None, [], {"type": []}, {"type": "rules", "rules": [3, {"when": 4}]}, {"type": "select", "fields": {"a": 1}}],
)
def test_nonsense_is_a_problem_on_its_stage(stage):
    assert outlined(stage)[1][0]["problem"]["message"]
    assert rename_field([stage], 0, "a", "b") == [stage]


def test_a_renamed_field_is_followed_from_a_stage_on():
    before, lookup, summary = rename_field([SUMMARY, LOOKUP, SUMMARY], 1, "speed", "km/h")
    assert before == SUMMARY
    assert lookup["on"] == [{"left": "km/h", "right": "speed"}]
    assert (summary["by"], summary["fields"][0]["formula"]) == (["km/h"], "max([km/h])")


def test_references_are_found_and_renamed():
    assert referenced(rename_reference([LOOKUP, SUMMARY, LOOKUP], "routes", "lines")) == ["lines"]
