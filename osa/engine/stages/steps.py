"""Builds a pattern from nodes and formulas, with hidden fields for what it works out on the way."""

from collections.abc import Iterable, Mapping

from osa.engine.formulas import Formula, Scope, Tallies
from osa.engine.formulas.syntax import quoted
from osa.engine.plan import nodes, windows
from osa.engine.plan.nodes import hidden
from osa.engine.schema import EVENT_TIME, Field, FieldType, Schema
from osa.engine.stages.base import Context, Keyed
from osa.engine.stages.calculate import Calculation, assign


def ref(name: str) -> str:
    """A hidden field, as a formula writes it."""
    return quoted(hidden(name))


class Steps:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.nodes: list[nodes.Node] = []

    @property
    def schema(self) -> Schema:
        return self.nodes[-1].schema if self.nodes else self._context.schema

    def widened(self, fields: Mapping[str, FieldType]) -> Schema:
        """The schema so far with these fields, for a node that adds them."""
        return Schema.of_events([*self.schema, *(Field(name, type_) for name, type_ in fields.items())])

    def with_copies(self, sources: Mapping[str, str]) -> Schema:
        """The schema so far with these fields, each like the one that it names."""
        return Schema.of_events([*self.schema, *(self.schema[source].named(name) for name, source in sources.items())])

    def add(self, node: nodes.Node) -> None:
        self.nodes.append(node)

    def condition(self, formula: str) -> Formula:
        return Scope(self.schema, self._context.zone).condition(formula)

    def filter(self, formula: str) -> None:
        self.add(nodes.Filter(self.schema, self.condition(formula)))

    def calculate(self, **formulas: str) -> None:
        self.add(assign(_calculations(formulas), Scope(self.schema, self._context.zone)))

    def summarize_earlier(
        self, stage: Keyed, window: windows.PerEvent, only: str | None = None, **formulas: str
    ) -> None:
        """Summarizes the events before each one. Those for which `only` does not hold are left out altogether."""
        tallies, zone = Tallies(self.schema), self._context.zone
        fields = assign(_calculations(formulas), Scope(self.schema, zone, tallies))
        keys, found = (stage.keys(self._context), stage.forget_micros), tuple(tallies.found.values())
        condition = self.condition(only) if only else None
        self.add(nodes.Summary(self.schema, *keys, found, window, zone, earlier=True, only=condition))
        self.add(fields)

    def finish(self, added: Mapping[str, str]) -> list[nodes.Node]:
        """The input's fields, then the `added` ones, each from the field that it names."""
        own = [field for field in self._context.schema if field.name != EVENT_TIME]
        sources = {moved: field.name for moved, field in zip(moved_aside(own, added), own, strict=True)} | dict(added)
        return self.select(sources)

    def select(self, sources: Mapping[str, str]) -> list[nodes.Node]:
        schema = Schema.of_events(self.schema[source].named(name) for name, source in sources.items())
        return [*self.nodes, nodes.Select(schema, (*sources.values(), EVENT_TIME))]


def moved_aside(fields: Iterable[Field], added: Iterable[str]) -> list[str]:
    """The fields' names, with `input_` before those that a stage adds by itself."""
    fields, new = list(fields), Schema(Field(name, FieldType.TEXT) for name in added)
    taken = Schema([*fields, *new])
    return [taken.unused(field.name, "input_") if field.name in new else field.name for field in fields]


def _calculations(formulas: Mapping[str, str]) -> list[Calculation]:
    return [Calculation.model_construct(name=hidden(name), formula=formula) for name, formula in formulas.items()]
