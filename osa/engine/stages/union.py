"""The stage that puts two streams' events together."""

from typing import Literal

from pydantic import Field

from osa.engine.formulas.syntax import quoted
from osa.engine.plan import nodes
from osa.engine.problems import located
from osa.engine.schema import EVENT_TIME
from osa.engine.stages.base import Context, Stage, about, stage
from osa.engine.stages.combining import StreamName, comparable
from osa.engine.stages.steps import Steps


@stage
class Union(Stage):
    """Add another stream's events to these, in time order. A field that one side lacks is empty."""

    model_config = about("Union", "Combine", "What happened across both of these streams?")

    type: Literal["union"] = "union"
    stream: StreamName = Field(title="Add the events of")

    def lower(self, context: Context) -> list[nodes.Node]:
        steps, sources = Steps(context), {name: name for name in context.schema.names if name != EVENT_TIME}
        with located("stream"):
            other = context.stream(self.stream)
            steps.add(nodes.Merge.of(context.schema, {self.stream: other}))
            shared = {}
            for field in list(other)[:-1]:
                theirs = nodes.side_name(1, field.name)
                if own := context.schema.get(field.name):
                    comparable(own, self.stream, other, field.name)
                    shared[f"either {own.name}"] = f"coalesce({quoted(own.name)}, {quoted(theirs)})"
                    sources[own.name] = nodes.hidden(f"either {own.name}")
                else:
                    sources[field.name] = theirs
        steps.calculate(**shared)
        return steps.select(sources)

    def sentence(self) -> str:
        return f"Add the events of {self.stream}"
