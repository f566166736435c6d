"""The stage that summarizes events over a window."""

from typing import Annotated, Literal

from pydantic import Field

from osa.engine import schema
from osa.engine.declarations import widget
from osa.engine.formulas import Scope, Tallies
from osa.engine.plan import nodes, windows
from osa.engine.problems import Problem, located
from osa.engine.schema import EVENT_TIME, FieldType, Schema
from osa.engine.stages.base import Context, Entries, FormulaText, Keyed, about, listed, stage
from osa.engine.stages.calculate import Calculation, assign
from osa.engine.stages.steps import moved_aside


class Summary(Calculation):
    formula: Annotated[FormulaText, widget("summary")] = Field(title="Summary")


@stage
class Summarize(Keyed):
    """Count, total or average events over time, for all of them or for each group."""

    model_config = about("Summarize", "Basics", "How many, or how much, over time?")

    type: Literal["summarize"] = "summarize"
    fields: Entries[Summary] = Field(title="Summaries")
    window: windows.Window = Field(title="When")
    keep_empty: bool = Field(False, title="Also show periods with no events")

    def lower(self, context: Context) -> list[nodes.Node]:
        if self.keep_empty and not isinstance(self.window, windows.Periodic):
            raise Problem("Only results at a steady pace have periods with no events.", path=("keep_empty",))
        by = self.keys(context)
        given = context.schema if isinstance(self.window, windows.PerEvent) else _row_of_window(by)
        tallies = Tallies(context.schema)
        with located("fields"):
            fields = assign(self.fields, Scope(given, context.zone, tallies))
        found = tuple(tallies.found.values())
        return [nodes.Summary(given, by, self.forget_micros, found, self.window, context.zone, self.keep_empty), fields]

    def sentence(self) -> str:
        return f"{self.window.words}{self.by_words}: {listed([field.name for field in self.fields])}"


def _row_of_window(by: Schema) -> Schema:
    bounds = [schema.Field(name, FieldType.TIMESTAMP) for name in (nodes.WINDOW_START, nodes.WINDOW_END)]
    names = moved_aside(by, (nodes.WINDOW_START, nodes.WINDOW_END, EVENT_TIME))
    return Schema.of_events([*(key.named(name) for name, key in zip(names, by, strict=True)), *bounds])
