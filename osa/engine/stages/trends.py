"""The stages that find a shape in a number's rises and falls."""

from abc import abstractmethod
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from osa.engine.declarations import FixedLength, widget
from osa.engine.formulas import Scope
from osa.engine.formulas.syntax import quoted
from osa.engine.plan import nodes
from osa.engine.plan.automaton import Automaton, Pattern, Repeat, Row
from osa.engine.plan.match import Lag, Match, Measure, Place, Variable
from osa.engine.plan.nodes import hidden
from osa.engine.problems import located
from osa.engine.schema import EVENT_TIME
from osa.engine.stages.base import BLANK_IS_NONE, NUMERIC, Context, Keyed, NumberField, about, stage
from osa.engine.stages.steps import Steps, ref

MAX_STEPS = 1000

_MOVES = {"rise": ">", "fall": "<"}


class _Shape(Keyed):
    """A start, and then legs that rise or fall. Values that are null, or the same as the one before, are skipped."""

    field: NumberField = Field(title="Field")
    within: Annotated[FixedLength | None, BLANK_IS_NONE, widget("duration")] = Field(
        None, title="Within", description="From its first event to its last. Leave it empty for any length of time."
    )

    legs: ClassVar[tuple[str, ...]]
    turns: ClassVar[tuple[str, ...]] = ()  # the names of the values at which the legs end

    @abstractmethod
    def pattern(self) -> Pattern:
        """It has a variable for the start, and then one for each leg."""

    def lower(self, context: Context) -> list[nodes.Node]:
        with located("field"):
            field = context.field(self.field, *NUMERIC).name
        steps, value = Steps(context), quoted(field)
        scope = Scope(steps.with_copies({hidden("before"): field}), context.zone)
        legs = (Variable(scope.condition(f"{value} {_MOVES[leg]} {ref('before')}")) for leg in self.legs)
        added = {name: (variable, field) for variable, name in enumerate(("start_value", *self.turns))}
        added["started_at"] = (0, EVENT_TIME)
        measures = (
            Measure(hidden(name), scope.compile(quoted(source)), Place(frozenset({variable})))
            for name, (variable, source) in added.items()
        )
        match = Match(
            steps.with_copies({hidden(name): source for name, (_, source) in added.items()}),
            self.keys(context),
            self.forget_micros,
            Automaton.of(self.pattern()),
            (Variable(), *legs),
            tuple(measures),
            span=self.within.micros if self.within else None,
            only=(scope.condition(f"{value} is not null"),),
            changing=field,
            lags=(Lag(hidden("before"), scope.compile(value), 1),),
            lookback=1,
        )
        steps.add(match)
        return steps.finish({name: hidden(name) for name in added})

    def _sentence(self, moves: str) -> str:
        within = f" within {self.within.amount}" if self.within else ""
        return f"When {self.field} {moves}{within}{self.by_words}"


class _Trend(_Shape):
    steps: int = Field(ge=1, le=MAX_STEPS, title="Times in a row", examples=[3])

    def pattern(self) -> Pattern:
        return Row(("start", Repeat(self.legs[0], self.steps, self.steps)))

    def sentence(self) -> str:
        return self._sentence(f"{self.legs[0]}s" + f" {self.steps} times in a row" * (self.steps > 1))


class _Zigzag(_Shape):
    turns = ("first_turn", "middle_turn", "second_turn")

    def pattern(self) -> Pattern:
        return Row(("start", *(Repeat(f"leg {number}", 1) for number in (1, 2, 3)), "leg 4"))

    def sentence(self) -> str:
        return self._sentence("{}s, {}s, {}s and {}s again".format(*self.legs))


@stage
class UpTrend(_Trend):
    """Give the event that ends a number of rises in a row."""

    model_config = about("Up trend", "Trends", "Which readings keep going up?")

    type: Literal["up_trend"] = "up_trend"
    legs = ("rise",)


@stage
class DownTrend(_Trend):
    """Give the event that ends a number of falls in a row."""

    model_config = about("Down trend", "Trends", "Which prices keep going down?")

    type: Literal["down_trend"] = "down_trend"
    legs = ("fall",)


@stage
class W(_Zigzag):
    """Find a double bottom: a value falls, rises, falls and starts to rise again."""

    model_config = about("W", "Trends", "Which prices hit bottom twice?")

    type: Literal["w"] = "w"
    legs = ("fall", "rise", "fall", "rise")


@stage
class InverseW(_Zigzag):
    """Find a double top: a value rises, falls, rises and starts to fall again."""

    model_config = about("Inverse W", "Trends", "Which prices peaked twice?")

    type: Literal["inverse_w"] = "inverse_w"
    legs = ("rise", "fall", "rise", "fall")
