"""Turns a list of stages into a plan, and tells the editor about each of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from osa.engine.declarations import declared
from osa.engine.plan import Plan
from osa.engine.problems import Problem, located
from osa.engine.schema import Schema
from osa.engine.stages.base import STAGES, Context, Stage
from osa.engine.stages.drafts import Draft, conditions, reading_joined, stage_types

MAX_STAGES = 200


@dataclass(frozen=True)
class StageOutline:
    draft: Draft
    stage: Stage | None  # None if its settings are not valid in themselves
    problem: Problem | None
    before: Schema
    after: Schema | None  # None from the first faulty stage on
    joined: Schema | None  # what a setting that reads joined fields can read, whether or not that setting is sound

    @property
    def title(self) -> str:
        named = self.draft.get("type") if isinstance(self.draft, dict) else None
        return next((each["title"] for each in stage_types() if each["type"] == named), "Unknown stage")

    def as_json(self) -> dict[str, Any]:
        old = set(self.before)
        fields = [field.as_json() | {"new": field not in old} for field in self.after or ()]
        return {
            "sentence": self.stage.sentence() if self.stage else self.title,
            "fields": fields or None,
            "problem": self.problem and self.problem.as_json(),
            "conditions": conditions(self.draft),
            "joined": self.joined and self.joined.as_json(),
        }


@dataclass(frozen=True)
class Outline:
    plan: Plan  # of the stages before the first faulty one
    stages: list[StageOutline]

    def as_json(self) -> list[dict[str, Any]]:
        explained = zip_longest(self.stages, self.plan.explain())
        return [stage.as_json() | {"plan": lines or []} for stage, lines in explained]


References = Callable[[str], Schema]
Streams = Callable[[str], Schema | None]


def _no_streams(name: str) -> None:
    return None


def outline(
    stages: Sequence[Draft], source: Schema, *, time_zone: str, references: References, streams: Streams = _no_streams
) -> Outline:
    """Plans as much of a draft as is valid. It raises nothing: each problem is put on its stage."""
    plan, outlines = Plan(source), []
    for index, draft in enumerate(stages):
        before, stage, problem = plan.schema, None, None
        reached = len(plan.stages) == index
        context = Context(before, time_zone, references, streams)
        switched_off = isinstance(draft, dict) and draft.get("enabled") is False
        try:
            if index >= MAX_STAGES:
                raise Problem(f"An exploration has at most {MAX_STAGES} stages.", code="limit")
            stage = declared("stage", STAGES, draft)
            if reached and not switched_off:
                plan = plan.then(stage.lower(context))
        except Problem as found:
            problem = None if switched_off else found
        if reached and switched_off:
            plan = plan.then([])
        after = plan.schema if len(plan.stages) > index else None
        outlines.append(
            StageOutline(draft, stage, problem, before, after, _joined(draft, context) if reached else None)
        )
    return Outline(plan, outlines)


def _joined(draft: Draft, context: Context) -> Schema | None:
    if not (left_out := reading_joined(draft)):
        return None
    try:
        rest = declared("stage", STAGES, {name: value for name, value in draft.items() if name not in left_out})
        return rest.lower(context)[-1].schema
    except Problem:
        return None


def build_plan(
    stages: Sequence[Draft], source: Schema, *, time_zone: str, references: References, streams: Streams = _no_streams
) -> Plan:
    """Plans all of the stages, or raises the first one's problem."""
    planned = outline(stages, source, time_zone=time_zone, references=references, streams=streams)
    for index, each in enumerate(planned.stages):
        if each.problem:
            place = f", at {each.problem.location}" if each.problem.location else ""
            place += f", character {each.problem.span[0] + 1}" if each.problem.span else ""
            with located("stages", index, prefix=f"Stage {index + 1} ({each.title}){place}: "):
                raise each.problem
    return planned.plan
