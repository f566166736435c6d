"""Short forms of the summarize stage, each for one statistic."""

from typing import Any, ClassVar, Literal

from pydantic import Field

from osa.engine.formulas.syntax import quoted
from osa.engine.plan import nodes, windows
from osa.engine.problems import located
from osa.engine.stages.base import NUMERIC, Context, Keyed, NumberField, about, stage
from osa.engine.stages.summarize import Summarize, Summary


class _Statistic(Keyed):
    """Its type names both the summary function and the field that it adds."""

    words: ClassVar[str]

    type: str
    field: NumberField = Field(title="Field")
    window: windows.Window = Field(title="When")

    def more_arguments(self, context: Context) -> list[str]:
        return []

    def lower(self, context: Context) -> list[nodes.Node]:
        with located("field"):
            field = quoted(context.field(self.field, *NUMERIC).name)
        summary = Summary(name=self.type, formula=f"{self.type}({', '.join([field, *self.more_arguments(context)])})")
        settings: dict[str, Any] = {
            "by": self.by,
            "forget_after": self.forget_after,
            "window": self.window,
            "fields": [summary],
        }
        return Summarize.model_construct(None, **settings).lower(context)

    def sentence(self) -> str:
        return f"{self.window.words}{self.by_words}: the {self.words.format(self=self)} of {self.field}"


@stage
class Median(_Statistic):
    """The middle value, which a few extreme ones do not move."""

    model_config = about("Median", "Statistics", "What is the typical value?")
    words = "median"

    type: Literal["median"] = "median"


@stage
class Quantile(_Statistic):
    """The value below which a given share of the values lies."""

    model_config = about("Quantile", "Statistics", "How slow are the slowest 5 % of requests?")
    words = "{self.fraction:g} quantile"

    type: Literal["quantile"] = "quantile"
    fraction: float = Field(0.95, title="Share below it", description="From 0 to 1.", ge=0, le=1)

    def more_arguments(self, context: Context) -> list[str]:
        return [repr(self.fraction)]


@stage
class StandardDeviation(_Statistic):
    """How far the values usually are from their average."""

    model_config = about("Standard deviation", "Statistics", "How much do the values vary?")
    words = "standard deviation"

    type: Literal["stddev"] = "stddev"


@stage
class Correlation(_Statistic):
    """How closely two fields move together, from -1 to 1."""

    model_config = about("Correlation", "Statistics", "Do these two rise and fall together?")
    words = "correlation"

    type: Literal["correlation"] = "correlation"
    other: NumberField = Field(title="With")

    def more_arguments(self, context: Context) -> list[str]:
        with located("other"):
            return [quoted(context.field(self.other, *NUMERIC).name)]

    def sentence(self) -> str:
        return f"{super().sentence()} with {self.other}"
