"""The stage that adds fields by formula."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from pydantic import Field

from osa.engine import schema
from osa.engine.declarations import Declaration
from osa.engine.formulas import Formula, Scope
from osa.engine.formulas.compiler import TYPE_WORDS, common_type
from osa.engine.plan import nodes
from osa.engine.problems import Problem, located
from osa.engine.schema import FieldType, Schema
from osa.engine.stages.base import Context, Entries, FormulaText, NewField, Stage, about, listed, stage


class Calculation(Declaration):
    name: NewField = Field(title="Name")
    formula: FormulaText = Field(title="Formula")


def assign(calculations: Sequence[Calculation], scope: Scope, when: Formula | None = None) -> nodes.Assign:
    """Sets these fields in order, so that a later one can use an earlier one."""
    assignments = []
    for index, calculation in enumerate(calculations):
        old = scope.schema.get(calculation.name)
        with located(index, "formula"):
            formula = scope.compile(calculation.formula)
            type_ = _shared_type(old, formula) if when and old else formula.type
        elements = schema.merged(old.elements if when and old else (), formula.elements)
        field = schema.Field(calculation.name, type_ or (old.type if old else FieldType.TEXT), elements)
        assignments.append(nodes.Assignment(field, formula, old.name if old else None))
        scope = replace(scope, schema=Schema.of_events([*scope.schema, field]))
    return nodes.Assign(scope.schema, tuple(assignments), when)


def _shared_type(old: schema.Field, formula: Formula) -> FieldType | None:
    """The type of a field in which some events keep their value and others get the formula's."""
    if formula.type and not formula.type.goes_with(old.type):
        message = f"“{old.name}” is {TYPE_WORDS[old.type]}, but this gives {TYPE_WORDS[formula.type]}."
        raise Problem(f"{message} Set a new field instead.", code="type")
    return common_type([old.type, formula.type])


@stage
class Calculate(Stage):
    """Add fields with formulas, as in a spreadsheet."""

    model_config = about("Calculate", "Basics", "What follows from each event's fields?")

    type: Literal["calculate"] = "calculate"
    fields: Entries[Calculation] = Field(title="Fields")

    def lower(self, context: Context) -> list[nodes.Node]:
        with located("fields"):
            return [assign(self.fields, Scope(context.schema, context.zone))]

    def sentence(self) -> str:
        if len(self.fields) == 1:
            return f"Calculate {self.fields[0].name} = {self.fields[0].formula.strip().removeprefix('=')}"
        return f"Calculate {listed([field.name for field in self.fields])}"
