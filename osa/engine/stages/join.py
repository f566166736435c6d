"""The stages that pair events with those of another stream."""

from typing import Annotated, Literal

from pydantic import Field

from osa.engine.declarations import widget
from osa.engine.formulas import Scope
from osa.engine.plan import keyed, nodes
from osa.engine.problems import located
from osa.engine.schema import EVENT_TIME
from osa.engine.stages.base import (
    BLANK_IS_NONE,
    MAX_ENTRIES,
    ConditionText,
    Context,
    Stage,
    Within,
    about,
    in_words,
    listed,
    stage,
)
from osa.engine.stages.combining import Match, Pairing, StreamName
from osa.engine.stages.steps import Steps


class _Joining(Stage):
    stream: StreamName = Field(title="With")
    on: list[Match] = Field(title="Match", max_length=MAX_ENTRIES)
    within: Within
    where: Annotated[ConditionText | None, BLANK_IS_NONE, widget("condition", reads="joined")] = Field(
        None, title="Only pairs where"
    )

    @property
    def keeps_all(self) -> bool:
        return True

    def lower(self, context: Context) -> list[nodes.Node]:
        with located("stream"):
            other = context.stream(self.stream)
        pairing, steps = Pairing.of(context.schema, self.stream, other, self.on), Steps(context)
        with located("where"):
            where = Scope(pairing.result, context.zone).condition(self.where) if self.where else None
        keys = pairing.merge(steps)
        own = tuple(name for name in context.schema.names if name != EVENT_TIME)
        added = {name: nodes.side_name(1, source) for name, source in pairing.added.items()}
        steps.add(keyed.Join(pairing.result, keys, None, self.within.micros, own, added, where, self.keeps_all))
        return steps.nodes

    def sentence(self) -> str:
        on = f" by {listed([match.left for match in self.on])}" if self.on else ""
        where = f", where {in_words(self.where)}" if self.where else ""
        alone = ", keeping events with no partner" if self.keeps_all else ""
        return f"Join with {self.stream}{on}, within {self.within.amount}{where}{alone}"


@stage
class Join(_Joining):
    """Pair each event with the matching events of another stream that are close to it in time."""

    model_config = about("Join", "Combine", "Which payment goes with which order?")

    type: Literal["join"] = "join"
    keep: Annotated[
        Literal["matched", "all"],
        widget("select", labels={"matched": "Only pairs", "all": "Also events with no partner"}),
    ] = Field("matched", title="Keep")

    @property
    def keeps_all(self) -> bool:
        return self.keep == "all"


@stage
class LeftOuterJoin(_Joining):
    """Join with another stream, and also give each event that found no partner, once its time is up."""

    model_config = about("Left outer join", "Combine", "Which orders were paid, and which were not?")

    type: Literal["left_outer_join"] = "left_outer_join"
