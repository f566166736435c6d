"""The stages that wait, after one event, for another."""

from typing import Annotated, Literal

from pydantic import Field

from osa.engine.declarations import widget
from osa.engine.formulas import Scope
from osa.engine.formulas.syntax import Call, Constant, quoted
from osa.engine.plan import nodes
from osa.engine.plan.automaton import Automaton, Repeat, Row
from osa.engine.plan.match import Match, Measure, Place, Variable
from osa.engine.plan.nodes import hidden
from osa.engine.problems import located
from osa.engine.schema import EVENT_TIME, Schema
from osa.engine.stages.base import ConditionText, Context, Keyed, Within, about, in_words, stage, starts
from osa.engine.stages.pairs import EARLIER, PairCondition
from osa.engine.stages.steps import Steps

_FIRST, _OTHER, _THEN = range(3)

_Then = Annotated[str, Field(min_length=1), widget("condition", earlier=EARLIER), starts("second")]
_THEN_HELP = f"It can read the first event's fields as {EARLIER}<field>."


class _Sequence(Keyed):
    first: Annotated[ConditionText, starts("first")] = Field(title="First an event where")
    then: _Then = Field(title="Then one where", description=_THEN_HELP)
    within: Within

    def _lower(self, context: Context, added: dict[str, str], followed: bool) -> list[nodes.Node]:
        """`FIRST OTHER*? THEN`, or `FIRST OTHER*` until the time is up. `added` are fields of the first event."""
        steps, scope = Steps(context), Scope(context.schema, context.zone)
        with located("first"):
            first = scope.condition(self.first)
        with located("then"):
            pair = PairCondition(self.then, scope)
        then, partner = pair.alone, pair.partner(_THEN if followed else _OTHER)
        test = Constant(False, span=(0, 0)) if partner else then or Constant(True, span=(0, 0))
        if followed:
            pattern = Row(("first", Repeat("other", 0, greedy=False), "then"))
            others = [Variable(), Variable(scope.condition(self.then, test))]
        else:
            pattern = Row(("first", Repeat("other", 0)))
            lacking = Call("if", (test, *(Constant(each, span=(0, 0)) for each in (False, True))), span=(0, 0))
            others = [Variable(scope.condition(self.then, lacking))]
        start = Place(frozenset({_FIRST}))
        # No first event waits through a silence as long as `within`, so only a shorter one needs to be watched for.
        forget = self.forget_micros if (self.forget_micros or self.within.micros) < self.within.micros else None
        # A field that both events must share sorts them like one more key, but has no say in who is silent.
        keys = Schema([*self.keys(context), *(context.schema[name] for name in pair.shared_fields if not forget)])
        match = Match(
            steps.with_copies({hidden(name): source for name, source in added.items()}),
            keys,
            forget,
            Automaton.of(pattern),
            (Variable(first), *others),
            tuple(Measure(hidden(name), scope.compile(quoted(source)), start) for name, source in added.items()),
            gives="last" if followed else "first",
            skip="next",
            ending="preferred" if followed else "timer",
            span=self.within.micros,
            only=(first, scope.condition(self.then, then)) if then else (),
            partner=partner,
        )
        steps.add(match)
        return steps.finish({name: hidden(name) for name in added})


@stage
class FollowedBy(_Sequence):
    """Give, for each first event, the next one that follows it in time. Others may lie between."""

    model_config = about("Followed by", "Sequences", "Which small test payments were followed by a large one?")

    type: Literal["followed_by"] = "followed_by"

    def lower(self, context: Context) -> list[nodes.Node]:
        added = {EARLIER + name: name for name in context.schema.names if name != EVENT_TIME}
        return self._lower(context, added | {"started_at": EVENT_TIME}, followed=True)

    def sentence(self) -> str:
        return f"When {in_words(self.first)}, and then within {self.within.amount} {in_words(self.then)}{self.by_words}"


@stage
class NotFollowedBy(_Sequence):
    """Give each first event that the expected one has not followed when the time is up."""

    model_config = about("Not followed by", "Missing", "Which orders were not shipped in time?")

    type: Literal["not_followed_by"] = "not_followed_by"
    then: _Then = Field(title="With none after it where", description=_THEN_HELP)

    def lower(self, context: Context) -> list[nodes.Node]:
        return self._lower(context, {"started_at": EVENT_TIME}, followed=False)

    def sentence(self) -> str:
        after = f"in the {self.within.words} after"
        return f"When {in_words(self.first)}, with no event where {in_words(self.then)} {after}{self.by_words}"
