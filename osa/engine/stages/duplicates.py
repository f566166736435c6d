"""The stages that drop repeats, or find them."""

from typing import Annotated, Literal

from pydantic import Field

from osa.engine.plan import keyed, nodes, windows
from osa.engine.stages.base import Context, FieldNames, Keyed, Within, about, listed, stage, starts
from osa.engine.stages.steps import Steps, ref


class _OfRepeats(Keyed):
    by: FieldNames = Field([], title="With the same")
    within: Annotated[Within, starts(1)]

    @property
    def repeats(self) -> str:
        return f"repeats{f' of {listed(self.by)}' if self.by else ''} within {self.within.amount}"


@stage
class EliminateDuplicates(_OfRepeats):
    """Let an event through, then drop its repeats for a while."""

    model_config = about("Drop duplicates", "Duplicates", "How do I hear about each thing only once?")

    type: Literal["eliminate_duplicates"] = "eliminate_duplicates"

    def lower(self, context: Context) -> list[nodes.Node]:
        steps = Steps(context)
        always, never = steps.condition("true"), steps.condition("false")
        steps.add(keyed.Gate(steps.schema, self.keys(context), self.forget_micros, always, never, self.within.micros))
        return steps.finish({})

    def sentence(self) -> str:
        return f"Drop {self.repeats}"


@stage
class DetectDuplicates(_OfRepeats):
    """Keep the events that repeat a recent one, and count how many came before."""

    model_config = about("Find duplicates", "Duplicates", "Which cards were used twice in five seconds?")

    type: Literal["detect_duplicates"] = "detect_duplicates"

    def lower(self, context: Context) -> list[nodes.Node]:
        steps = Steps(context)
        steps.summarize_earlier(self, windows.Sliding(size=self.within), count="count(*)")
        steps.filter(f"{ref('count')} > 0")
        return steps.finish({"duplicate_count": nodes.hidden("count")})

    def sentence(self) -> str:
        return f"Find {self.repeats}"
