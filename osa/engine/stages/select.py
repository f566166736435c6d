"""The stage that chooses and renames fields."""

from typing import Annotated, Literal

from pydantic import Field

from osa.engine import schema
from osa.engine.declarations import Declaration, widget
from osa.engine.plan import nodes
from osa.engine.problems import Problem, located
from osa.engine.schema import EVENT_TIME, Schema
from osa.engine.stages.base import BLANK_IS_NONE, Context, Entries, FieldName, NewField, Stage, about, listed, stage


class Choice(Declaration):
    field: FieldName = Field(title="Field")
    new_name: Annotated[NewField | None, BLANK_IS_NONE, widget("new_field")] = Field(
        None, alias="as", title="Rename to"
    )


@stage
class Select(Stage):
    """Choose which fields to keep, in which order and under which names."""

    model_config = about("Select", "Basics", "Which fields do I need?")

    type: Literal["select"] = "select"
    fields: Entries[Choice] = Field(title="Fields to keep")

    def lower(self, context: Context) -> list[nodes.Node]:
        fields: dict[str, schema.Field] = {}
        sources = []
        for index, choice in enumerate(self.fields):
            with located("fields", index, "field"):
                source = context.schema[choice.field]
            name = choice.new_name or source.name
            if name.casefold() in fields:
                raise Problem(f"Two fields are named “{name}”. Rename one.", path=("fields", index, "as"))
            if name != EVENT_TIME:
                fields[name.casefold()] = source.named(name)
                sources.append(source.name)
        return [nodes.Select(Schema.of_events(fields.values()), (*sources, EVENT_TIME))]

    def sentence(self) -> str:
        names = [f"{each.field} as {each.new_name}" if each.new_name else each.field for each in self.fields]
        if len(names) <= 4:
            return f"Keep the field{'s' * (len(names) > 1)} {listed(names)}"
        renamed = [name for name, each in zip(names, self.fields, strict=True) if each.new_name]
        return f"Keep {len(names)} fields" + (f", with {listed(renamed)}" if renamed else "")
