"""A checked exploration: for each stage, the nodes that compute it."""

from dataclasses import dataclass, replace

from osa.engine.plan.nodes import Lookup, Node, Order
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
        return list(dict.fromkeys(node.reference for node in self.nodes if isinstance(node, Lookup)))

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

    def needed_fields(self) -> set[str]:
        """The source's fields on which the results depend. A batch may leave the others out."""
        wanted = set(self.schema.names)
        for node in reversed(self.nodes):
            wanted = node.reads(wanted)
        return wanted.intersection(self.source.names) | {EVENT_TIME}
