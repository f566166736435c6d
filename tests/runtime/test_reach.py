"""Previews, downloads and warm starts skip the events that a plan's reach says cannot matter."""

import random

import pytest

from osa.engine.durations import SECOND
from osa.engine.stages import build_plan, stage_types
from osa.runtime.drafts import lead_in
from osa.runtime.frames import since
from tests.engine.harness import assert_same, plain_rows, play
from tests.runtime.kinds import ALONE, SCHEMA, WITH_OTHER, frame_of, label

BUSY = [second for second in range(300) if second % 70 < 50]  # with silences longer than any reach


def test_every_kind_of_stage_is_tried():
    tried = {stage["type"] for stages in ALONE + WITH_OTHER for stage in stages}
    assert tried == {kind["type"] for kind in stage_types()}


@pytest.mark.parametrize("stages", ALONE + WITH_OTHER, ids=label)
def test_a_history_cut_at_the_reach_gives_what_the_whole_gives(stages):
    chance = random.Random(str(stages))
    plan = build_plan(stages, SCHEMA, time_zone="UTC", references=None, streams=lambda name: SCHEMA)
    own, other = (frame_of(chance, sorted(chance.choices(BUSY, k=300))) for _ in range(2))

    def results(earliest):
        streams = {"own": since(own, earliest), "other": since(other, earliest)}
        return play(plan, streams["own"], streams=streams)

    whole = results(None)
    assert len(whole)
    for start in chance.sample(range(40 * SECOND, 260 * SECOND, SECOND // 2), 0 if plan.reach is None else 25):
        cut = results(lead_in(plan, start))
        assert_same(*(plain_rows(since(each, start), plan.schema) for each in (cut, whole)))
