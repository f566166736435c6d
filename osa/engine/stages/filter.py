"""The stage that keeps some events."""

from typing import Literal

from pydantic import Field

from osa.engine.formulas import Scope
from osa.engine.plan import nodes
from osa.engine.problems import located
from osa.engine.stages.base import ConditionText, Context, Stage, about, in_words, stage


@stage
class Filter(Stage):
    """Keep only the events that meet a condition."""

    model_config = about("Filter", "Basics", "Which events meet a condition?")

    type: Literal["filter"] = "filter"
    where: ConditionText = Field(title="Keep events where")

    def lower(self, context: Context) -> list[nodes.Node]:
        with located("where"):
            return [nodes.Filter(context.schema, Scope(context.schema, context.zone).condition(self.where))]

    def sentence(self) -> str:
        return f"Keep where {in_words(self.where)}"
