"""What the stages that bring in another table or stream share: matching fields, and naming the ones they add."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from osa.engine import schema
from osa.engine.declarations import Declaration, Name, widget
from osa.engine.formulas.compiler import TYPE_WORDS, common_type
from osa.engine.formulas.syntax import quoted
from osa.engine.plan import nodes
from osa.engine.problems import Problem, located
from osa.engine.schema import Schema
from osa.engine.stages.base import FieldName
from osa.engine.stages.steps import Steps

StreamName = Annotated[Name, widget("stream")]


class Match(Declaration):
    left: FieldName = Field(title="This field")
    right: Annotated[FieldName, widget("reference_field")] = Field(title="Its field")


@dataclass(frozen=True)
class Pairing:
    """How an input's events are matched with those of `name`, and what they gain from them."""

    name: str
    other: Schema
    keys: tuple[schema.Field, ...]  # the input's fields, each with the type in which it is compared
    right: tuple[str, ...]
    added: dict[str, str]  # the other side's remaining fields, by their names in the result
    result: Schema

    @classmethod
    def of(cls, own: Schema, name: str, other: Schema, on: Sequence[Match]) -> "Pairing":
        keys, right = [], []
        for index, match in enumerate(on):
            with located("on", index, "left"):
                left = own[match.left]
            with located("on", index, "right"):
                keys.append(comparable(left, name, other, match.right))
            right.append(other[match.right].name)
        rest = [field for field in other if field.name not in right]
        taken, added = Schema([*own, *rest]), {}
        for field in rest:
            if field.name in own:
                added[taken.unused(field.name, f"{name}_")] = field.name
                taken = Schema([*taken, field.named(list(added)[-1])])
            else:
                added[field.name] = field.name
        result = Schema.of_events([*own, *(other[source].named(new) for new, source in added.items())])
        return cls(name, other, tuple(keys), tuple(right), added, result)

    def merge(self, steps: Steps, own_last: bool = False) -> Schema:
        """Merges the other stream in, and gives the hidden fields in which the events of both sides have their key."""
        steps.add(nodes.Merge.of(steps.schema, {self.name: self.other}, own_last))
        own, pairs = f"{quoted(nodes.INPUT)} = 0", enumerate(zip(self.keys, self.right, strict=True))
        formulas = {f"key {n}": f"if({own}, {quoted(a.name)}, {quoted(nodes.side_name(1, b))})" for n, (a, b) in pairs}
        steps.calculate(**formulas)
        return Schema(steps.schema[nodes.hidden(name)] for name in formulas)


def comparable(own: schema.Field, name: str, other: Schema, field: str) -> schema.Field:
    """The own field, with the type in which it is compared with a field of another table or stream."""
    with located(prefix=f"In {name}: "):
        theirs = other[field]
    if not own.type.goes_with(theirs.type):
        raise Problem(
            f"“{own.name}” is {TYPE_WORDS[own.type]}, but “{theirs.name}” in {name} is {TYPE_WORDS[theirs.type]}, so "
            "they never match. Give them the same type in their shapes, or first calculate a field with to_text or "
            "to_number.",
            code="type",
        )
    return schema.Field(own.name, common_type([own.type, theirs.type]) or own.type)
