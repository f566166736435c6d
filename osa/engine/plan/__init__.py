"""A checked exploration: for each stage, the nodes that compute it."""

from dataclasses import dataclass, replace

from osa.engine.plan.nodes import Merge, Node, Order, Select
from osa.engine.schema import EVENT_TIME, Schema


@dataclass(frozen=True)
class StagePlan:
    nodes: tuple[Node, ...]
    schema: Schema


@dataclass(frozen=True)
class Plan:
    source: Schema
    stages: tuple[StagePlan, ...] = ()

    @property
    def schema(self) -> Schema:
        return self.stages[-1].schema if self.stages else self.source

    @property
    def nodes(self) -> list[Node]:
        return [node for stage in self.stages for node in stage.nodes]

    @property
    def needs_order(self) -> bool:
        return any(node.needs_order for node in self.nodes)

    @property
    def references(self) -> list[str]:
        return list(dict.fromkeys(name for node in self.nodes for name in node.references))

    @property
    def streams(self) -> dict[str, Schema]:
        """The streams and explorations that its stages bring in beside the source."""
        return {name: schema for node in self.nodes if isinstance(node, Merge) for name, schema in node.others.items()}

    @property
    def reach(self) -> int | None:
        """How long after its time an event can still affect a result, or None if there is no bound."""
        reaches = [node.reach for node in self.nodes]
        return None if None in reaches else sum(filter(None, reaches))

    def then(self, nodes: list[Node]) -> "Plan":
        """This plan with one more stage. Events are put in order once, before the first stage that needs it."""
        if not self.needs_order and any(node.needs_order for node in nodes):
            nodes = [Order(self.schema), *nodes]
        return replace(self, stages=(*self.stages, StagePlan(tuple(nodes), nodes[-1].schema if nodes else self.schema)))

    def cut(self, count: int) -> "Plan":
        return replace(self, stages=self.stages[:count])

    def giving(self, names: set[str]) -> "Plan":
        """This plan with a last stage that keeps only these fields, so that it reads no others."""
        schema = Schema(field for field in self.schema if field.name in names)
        return self.then([Select(schema, tuple(schema.names))])

    def wanted(self) -> list[set[str]]:
        """The fields on which the results depend: of the source, and then after each node."""
        wanted = [set(self.schema.names)]
        for node in reversed(self.nodes):
            wanted.append(node.reads(wanted[-1]) | {EVENT_TIME})
        return wanted[::-1]

    def needed_fields(self, stream: str | None = None) -> set[str]:
        """The fields that a batch must hold: of the source, or of one of its other streams."""
        source, *after = self.wanted()
        if stream is None:
            return source.intersection(self.source.names)
        merges = zip(self.nodes, after, strict=True)
        return set().union(*(n.reads_of(stream, w) for n, w in merges if isinstance(n, Merge) and stream in n.others))

    def explain(self) -> list[list[str]]:
        """For each stage, what each of its nodes does."""
        return [[line for node in stage.nodes for line in node.details()] for stage in self.stages]
