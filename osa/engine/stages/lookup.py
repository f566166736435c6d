"""The stage that adds a reference's fields to each event."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from osa.engine import schema
from osa.engine.declarations import Declaration, Name, widget
from osa.engine.formulas.compiler import TYPE_WORDS, common_type
from osa.engine.plan import nodes
from osa.engine.problems import Problem, located
from osa.engine.schema import Schema
from osa.engine.stages.base import Context, Entries, FieldName, Stage, listed, stage


class Match(Declaration):
    left: FieldName = Field(title="Event's field")
    right: Annotated[FieldName, widget("reference_field")] = Field(title="Reference's field")


@stage
class Lookup(Stage):
    """Add details from a reference table, as VLOOKUP does."""

    model_config = ConfigDict(title="Look up")

    type: Literal["lookup"] = "lookup"
    reference: Annotated[Name, widget("reference")] = Field(title="Reference")
    on: Entries[Match] = Field(title="Match")
    keep: Annotated[
        Literal["all", "matched"], widget("select", labels={"all": "All events", "matched": "Only events with a match"})
    ] = Field("all", title="Keep")

    def lower(self, context: Context) -> list[nodes.Node]:
        with located("reference"):
            table = context.references(self.reference)
        keys, right = [], []
        for index, match in enumerate(self.on):
            with located("on", index):
                keys.append(self._key(match, context.schema, table))
            right.append(table[match.right].name)
        others = [field for field in table if field.name not in right]
        taken = Schema([*context.schema, *others])
        added = {}
        for field in others:
            name = taken.unused(field.name, f"{self.reference}_") if field.name in context.schema else field.name
            added[field.name] = schema.Field(name, field.type)
            taken = Schema([*taken, added[field.name]]) if name != field.name else taken
        names = tuple((source, field.name) for source, field in added.items())
        result = Schema.of_events([*context.schema, *added.values()])
        return [nodes.Lookup(result, self.reference, tuple(keys), tuple(right), names, self.keep == "all")]

    def _key(self, match: Match, events: Schema, table: Schema) -> schema.Field:
        with located("left"):
            left = events[match.left]
        with located("right", prefix=f"In {self.reference}: "):
            right = table[match.right]
        if not left.type.goes_with(right.type):
            raise Problem(
                f"“{left.name}” is {TYPE_WORDS[left.type]}, but “{right.name}” in {self.reference} is "
                f"{TYPE_WORDS[right.type]}, so they never match. Give them the same type in their shapes, "
                "or first calculate a field with to_text or to_number.",
                code="type",
                path=("right",),
            )
        return schema.Field(left.name, common_type([left.type, right.type]) or left.type)

    def sentence(self) -> str:
        only = ", keeping only matches" if self.keep == "matched" else ""
        return f"Look up {self.reference} by {listed([match.left for match in self.on])}{only}"
