"""The stage that adds the fields of a reference's rows, or of another stream's latest event."""

from typing import Annotated, Literal

from pydantic import Field

from osa.engine.declarations import Name, widget
from osa.engine.formulas.syntax import quoted
from osa.engine.plan import keyed, nodes
from osa.engine.problems import located
from osa.engine.schema import EVENT_TIME
from osa.engine.stages.base import Context, Entries, Stage, about, listed, stage
from osa.engine.stages.combining import Match, Pairing
from osa.engine.stages.steps import Steps, ref


@stage
class Lookup(Stage):
    """Add details from a reference table, as VLOOKUP does, or from the latest matching event of another stream."""

    model_config = about("Look up", "Basics", "What else do I know about each event?")

    type: Literal["lookup"] = "lookup"
    reference: Annotated[Name, widget("source")] = Field(title="Look in")
    on: Entries[Match] = Field(title="Match")
    keep: Annotated[
        Literal["all", "matched"], widget("select", labels={"all": "All events", "matched": "Only events with a match"})
    ] = Field("all", title="Keep")

    def lower(self, context: Context) -> list[nodes.Node]:
        with located("reference"):
            stream = context.streams(self.reference)
            other = stream or context.references(self.reference)
        pairing = Pairing.of(context.schema, self.reference, other, self.on)
        if stream:
            return self._latest(context, pairing)
        added = tuple((source, name) for name, source in pairing.added.items())
        return [nodes.Lookup(pairing.result, self.reference, pairing.keys, pairing.right, added, self.keep == "all")]

    def _latest(self, context: Context, pairing: Pairing) -> list[nodes.Node]:
        steps = Steps(context)
        keys = pairing.merge(steps, own_last=True)
        usable = " and ".join([f"{quoted(nodes.INPUT)} = 1", *(f"{quoted(key)} is not null" for key in keys.names)])
        recalled = {name: nodes.side_name(1, source) for name, source in pairing.added.items()}
        recalled[nodes.hidden("found")] = EVENT_TIME
        steps.add(keyed.Recall(steps.with_copies(recalled), keys, None, recalled, steps.condition(usable)))
        steps.filter(f"{quoted(nodes.INPUT)} = 0" + f" and {ref('found')} is not null" * (self.keep == "matched"))
        return steps.finish({name: name for name in pairing.added})

    def sentence(self) -> str:
        only = ", keeping only matches" if self.keep == "matched" else ""
        return f"Look up {self.reference} by {listed([match.left for match in self.on])}{only}"
