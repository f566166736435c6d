"""The stages that follow a state: one that lasts, or one that is raised and cleared."""

from typing import Annotated, Literal

from pydantic import Field

from osa.engine.declarations import FixedLength
from osa.engine.formulas.syntax import quoted
from osa.engine.plan import keyed, nodes
from osa.engine.problems import located
from osa.engine.schema import FieldType
from osa.engine.stages.base import ConditionText, Context, Keyed, about, in_words, stage, starts
from osa.engine.stages.steps import Steps


@stage
class Sustained(Keyed):
    """Give the latest event, once, when a condition has held for a whole stretch of time."""

    model_config = about("Lasting condition", "Alarms", "Which doors have been open for ten minutes?")

    type: Literal["sustained"] = "sustained"
    when: Annotated[ConditionText, starts("high")] = Field(title="When")
    length: Annotated[FixedLength, starts(2)] = Field(alias="for", title="Holds for")

    def lower(self, context: Context) -> list[nodes.Node]:
        steps = Steps(context)
        with located("when"):
            when = steps.condition(self.when)
        schema = steps.widened({keyed.STARTED: FieldType.TIMESTAMP})
        steps.add(keyed.Timers(schema, self.keys(context), self.forget_micros, self.length.micros, when))
        return steps.finish({"started_at": keyed.STARTED})

    def sentence(self) -> str:
        return f"When {in_words(self.when)} for {self.length.amount}{self.by_words}"


@stage
class Alarm(Keyed):
    """Give one event when an alarm is raised and one when it clears. Two levels keep it from flapping."""

    model_config = about("Alarm", "Alarms", "When did it overheat, and when did it recover?")

    type: Literal["alarm"] = "alarm"
    raises: Annotated[ConditionText, starts("high")] = Field(alias="raise", title="Raise when")
    clear: Annotated[ConditionText, starts("usual")] = Field(title="Clear when")

    def lower(self, context: Context) -> list[nodes.Node]:
        steps = Steps(context)
        with located("raise"):
            raises = steps.condition(self.raises)
        with located("clear"):
            clears = steps.condition(self.clear)
        schema = steps.widened({keyed.RAISED: FieldType.BOOLEAN})
        steps.add(keyed.Gate(schema, self.keys(context), self.forget_micros, raises, clears))
        steps.calculate(alarm=f"if({quoted(keyed.RAISED)}, 'raised', 'cleared')")
        return steps.finish({"alarm": nodes.hidden("alarm")})

    def sentence(self) -> str:
        return f"Raise an alarm when {in_words(self.raises)}, and clear it when {in_words(self.clear)}{self.by_words}"
