"""The stages that give the highest or lowest few events of each window."""

from typing import Annotated, Literal

from pydantic import Field

from osa.engine.declarations import widget
from osa.engine.formulas import Scope
from osa.engine.formulas.syntax import quoted
from osa.engine.plan import keyed, nodes, windows
from osa.engine.problems import located
from osa.engine.schema import FieldType
from osa.engine.stages.base import NUMERIC, Context, FieldName, Keyed, about, stage
from osa.engine.stages.steps import Steps

MAX_RANKS = 1000
_RANKED = (*NUMERIC, FieldType.TIMESTAMP, FieldType.DURATION)


class _Ranking(Keyed):
    type: str
    field: Annotated[FieldName, widget("field", types=_RANKED)] = Field(title="Rank by")
    n: int = Field(title="How many", ge=1, le=MAX_RANKS, examples=[5])
    window: windows.PeriodicWindow = Field(title="When")

    @property
    def _lowest(self) -> bool:
        return self.type == "bottom_n"

    def lower(self, context: Context) -> list[nodes.Node]:
        steps = Steps(context)
        with located("field"):
            field = quoted(context.field(self.field, *_RANKED).name)
        steps.filter(f"{field} is not null")
        added = {keyed.RANK: FieldType.INTEGER, keyed.START: FieldType.TIMESTAMP, keyed.END: FieldType.TIMESTAMP}
        merit = Scope(context.schema, context.zone).compile(field)
        common = (steps.widened(added), self.keys(context), None, ())
        steps.add(
            keyed.Best(*common, window=self.window, zone=context.zone, most=self.n, merit=merit, lowest=self._lowest)
        )
        return steps.finish({"rank": keyed.RANK, nodes.WINDOW_START: keyed.START, nodes.WINDOW_END: keyed.END})

    def sentence(self) -> str:
        best = "lowest" if self._lowest else "highest"
        return f"{self.window.words}{self.by_words}: the {self.n} {best} by {self.field}"


@stage
class TopN(_Ranking):
    """The events with the highest values in each period, best first."""

    model_config = about("Top N", "Rankings", "What are the best sellers each hour?")

    type: Literal["top_n"] = "top_n"


@stage
class BottomN(_Ranking):
    """The events with the lowest values in each period, lowest first."""

    model_config = about("Bottom N", "Rankings", "Which readings were lowest each hour?")

    type: Literal["bottom_n"] = "bottom_n"
