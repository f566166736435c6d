"""The stages that notice an event that did not come."""

from typing import Annotated, Literal

from pydantic import Field

from osa.engine.declarations import Name, widget
from osa.engine.formulas.syntax import quoted
from osa.engine.plan import keyed, nodes
from osa.engine.problems import Problem, located
from osa.engine.schema import EVENT_TIME, FieldType
from osa.engine.stages.base import BLANK_IS_NONE, ConditionText, Context, Keyed, Within, about, in_words, stage, starts
from osa.engine.stages.combining import comparable
from osa.engine.stages.steps import Steps, ref


@stage
class MissingEvent(Keyed):
    """Give the last event seen, once, when no other has followed it in time."""

    model_config = about("Gone silent", "Missing", "Which devices went silent?")

    type: Literal["missing_event"] = "missing_event"
    within: Annotated[Within, starts(3)] = Field(title="No event for")
    expect: Annotated[Name | None, BLANK_IS_NONE, widget("reference", advanced=True)] = Field(
        None, title="Also expect those listed in", description="So that one that never reports is found too."
    )

    def lower(self, context: Context) -> list[nodes.Node]:
        steps, keys = Steps(context), self.keys(context)
        with located("expect"):
            if self.expect and not len(keys):
                raise Problem(f"Choose the fields, under “For each”, that {self.expect} lists.")
            table = context.references(self.expect) if self.expect else keys
            for key in keys:
                if comparable(key, self.expect or "", table, key.name).type is not key.type:
                    raise Problem(
                        f"“{key.name}” is a whole number here. Make it one in {self.expect} too.", code="type"
                    )
        listed = tuple(table[name].name for name in keys.names)
        schema = steps.widened({keyed.SEEN: FieldType.TIMESTAMP})
        steps.add(keyed.Timers(schema, keys, None, self.within.micros, None, self.expect, listed))
        return steps.finish({"last_seen": keyed.SEEN})

    def sentence(self) -> str:
        return f"When no event comes for {self.within.amount}{self.by_words}"


@stage
class NotPrecededBy(Keyed):
    """Keep the events that came without the one that should have come shortly before."""

    model_config = about("Not preceded by", "Missing", "Which doors opened with no badge shown first?")

    type: Literal["not_preceded_by"] = "not_preceded_by"
    then: Annotated[ConditionText, starts("second")] = Field(title="An event where")
    first: Annotated[ConditionText, starts("first")] = Field(title="With none before it where")
    within: Within

    def lower(self, context: Context) -> list[nodes.Node]:
        steps, recalled = Steps(context), {nodes.hidden("first"): EVENT_TIME}
        with located("then"):
            steps.condition(self.then)
        with located("first"):
            first = steps.condition(self.first)
        forget = min(self.within.micros, self.forget_micros or self.within.micros)
        steps.add(keyed.Recall(steps.with_copies(recalled), self.keys(context), forget, recalled, first))
        steps.filter(f"coalesce({quoted(EVENT_TIME)} - {ref('first')} >= interval '{self.within}', true)")
        steps.filter(self.then)
        return steps.finish({})

    def sentence(self) -> str:
        before = f"in the {self.within.words} before"
        return f"When {in_words(self.then)}, with no event where {in_words(self.first)} {before}{self.by_words}"
