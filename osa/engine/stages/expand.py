"""The stage that makes an event of each element of a list."""

from typing import Annotated, Literal

from pydantic import Field

from osa.engine import schema
from osa.engine.declarations import widget
from osa.engine.formulas.elements import by_name
from osa.engine.plan import nodes
from osa.engine.plan.nodes import POSITION
from osa.engine.problems import located
from osa.engine.schema import EVENT_TIME, Element, FieldType, Schema
from osa.engine.stages.base import Context, FieldName, Stage, about, stage
from osa.engine.stages.steps import moved_aside


@stage
class Expand(Stage):
    """Turn a list into events, one for each of its elements. The keys of objects become fields."""

    model_config = about("Expand a list", "Basics", "What is on each line of an order?")

    type: Literal["expand"] = "expand"
    field: Annotated[FieldName, widget("field", types=[FieldType.LIST])] = Field(title="List")

    def lower(self, context: Context) -> list[nodes.Node]:
        with located("field"):
            source = context.field(self.field, FieldType.LIST)
        parts = {
            f"{source.name}.{spellings[0].name}" if spellings[0].keys else source.name: spellings
            for spellings in by_name(source.elements or (Element((), FieldType.TEXT),)).values()
        }
        if source.name.casefold() == POSITION and source.name in parts:
            parts[context.schema.unused(source.name, "input_")] = parts.pop(source.name)
        own = [field for field in context.schema if field.name not in (source.name, EVENT_TIME)]
        kept = dict(zip(moved_aside(own, [POSITION, *parts]), own, strict=True))
        result = Schema.of_events(
            [
                *(field.named(name) for name, field in kept.items()),
                schema.Field(POSITION, FieldType.INTEGER),
                *(schema.Field(name, first.type, first.elements) for name, (first, *_) in parts.items()),
            ]
        )
        sources = {name: field.name for name, field in kept.items()} | {EVENT_TIME: EVENT_TIME}
        return [nodes.Expand(result, source.name, sources, parts, context.zone)]

    def sentence(self) -> str:
        return f"One event for each element of {self.field}"
