"""The stages that set an event beside its key's event before."""

from typing import Annotated, Literal

from pydantic import Field

from osa.engine.declarations import Length, widget
from osa.engine.durations import Duration
from osa.engine.formulas.syntax import quoted
from osa.engine.plan import keyed, nodes
from osa.engine.problems import located
from osa.engine.schema import EVENT_TIME
from osa.engine.stages.base import BLANK_IS_NONE, Context, FieldNames, Keyed, about, listed, stage, starts
from osa.engine.stages.steps import Steps


class _Comparing(Keyed):
    fields: FieldNames = Field(title="Fields", min_length=1)

    def recall(self, context: Context, ago: Duration | None = None) -> tuple[Steps, dict[str, str]]:
        """Gives the hidden field that holds the earlier value of each of `fields`, and of `event_time`."""
        steps = Steps(context)
        with located("fields"):
            earlier = {name: nodes.hidden(f"previous {name}") for name in (*self.chosen(context), EVENT_TIME)}
        recalled = {copy: name for name, copy in earlier.items()}
        keys = self.keys(context)
        steps.add(
            keyed.Recall(steps.with_copies(recalled), keys, self.forget_micros, recalled, None, ago, context.zone)
        )
        return steps, earlier

    def chosen(self, context: Context) -> list[str]:
        return [context.schema[name].name for name in self.fields]


@stage
class Previous(_Comparing):
    """Add values from the event before, or from the one exactly a set time earlier."""

    model_config = about("Previous value", "Basics", "How does this compare with last time?")

    type: Literal["previous"] = "previous"
    ago: Annotated[Length | None, BLANK_IS_NONE, widget("duration")] = Field(
        None, title="Exactly this long before", description="Left empty, it is the event just before."
    )

    def lower(self, context: Context) -> list[nodes.Node]:
        steps, earlier = self.recall(context, self.ago)
        return steps.finish({f"previous_{name}": earlier[name] for name in self.chosen(context)})

    def sentence(self) -> str:
        when = f"{self.ago.amount} earlier" if self.ago else "the event before"
        return f"Add {listed(self.fields)} from {when}{self.by_words}"


@stage
class Change(_Comparing):
    """Keep the events in which a field differs from the event before."""

    model_config = about("Change", "Trends", "When did the status change?")

    type: Literal["change"] = "change"
    fields: Annotated[FieldNames, starts("state")] = Field(title="A change in any of", min_length=1)

    def lower(self, context: Context) -> list[nodes.Node]:
        steps, earlier = self.recall(context)
        pairs = ((quoted(name), quoted(earlier[name])) for name in self.chosen(context))
        differs = " or ".join(f"coalesce({a} != {b}, ({a} is null) != ({b} is null))" for a, b in pairs)
        steps.filter(f"{quoted(earlier[EVENT_TIME])} is not null and ({differs})")
        return steps.finish({f"previous_{name}": earlier[name] for name in self.chosen(context)})

    def sentence(self) -> str:
        return f"When {listed(self.fields, last='or')} changes{self.by_words}"
