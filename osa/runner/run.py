"""Takes a plan's operators through batches of events and moves of the clock."""

from collections.abc import Mapping
from importlib import import_module

import polars as pl

from osa.engine.operators import operator_for
from osa.engine.operators.base import Operator, times_of
from osa.engine.plan import Plan
from osa.engine.plan.nodes import Node
from osa.runner import snapshots

_SLICE = 131_072  # events: few enough that the operators' work stays in the processor's cache


class Run:
    """`counts` holds how many events came from the source, and then how many each stage gave."""

    def __init__(self, plan: Plan, references: Mapping[str, pl.DataFrame], snapshot: bytes | None = None) -> None:
        self.plan = plan
        self.counts = [0] * (len(plan.stages) + 1)
        self.late = 0
        self.clock: int | None = None
        self._highest: int | None = None
        self._references = references
        self._stages = [[operator_for(node, references) for node in stage.nodes] for stage in plan.stages]
        self._nothing = [schema.empty() for schema in (plan.source, *(stage.schema for stage in plan.stages))]
        if snapshot is not None:
            header, states = snapshots.unpacked(snapshot)
            self.counts, self.late, self.clock, self._highest = header["progress"]
            for operator, state in zip(self._operators, states, strict=True):
                operator.restore(state)

    def step(
        self,
        events: pl.DataFrame | None = None,
        *,
        late: pl.Series | None = None,
        clock: int | None = None,
        end: bool = False,
    ) -> list[pl.DataFrame]:
        """Takes events, then moves the clock, then ends the input. Gives the source's events and each stage's.

        `late` marks the events that came after the clock had passed them. A plan that needs order leaves them out.
        """
        given = self._nothing[0] if events is None or events.is_empty() else events
        on_time = self._on_time(given, late) if self.plan.needs_order and len(given) else given
        self.clock = _later(self.clock, clock)
        outputs = [given, *self._through(self._stages, on_time, end)]
        self.counts = [count + len(output) for count, output in zip(self.counts, outputs, strict=True)]
        return outputs

    def peek(self) -> list[pl.DataFrame]:
        """What ending the input now would give: the rows "so far". The run itself does not change."""
        copies, reached = [], False
        for stage, operators in zip(self.plan.stages, self._stages, strict=True):
            reached = reached or any(operator.next_deadline() is not None for operator in operators)
            copies.append(list(map(self._copy, stage.nodes, operators)) if reached else [])
        return [self._nothing[0], *self._through(copies, self._nothing[0], end=True)]

    def next_deadline(self) -> int | None:
        """The clock at which a held event or an open window is next due."""
        deadlines = (operator.next_deadline() for operator in self._operators)
        return min((deadline for deadline in deadlines if deadline is not None), default=None)

    def snapshot(self) -> bytes:
        header = {"progress": [self.counts, self.late, self.clock, self._highest]}
        return snapshots.packed(header, [operator.snapshot() for operator in self._operators])

    @property
    def _operators(self) -> list[Operator]:
        return [operator for operators in self._stages for operator in operators]

    def _on_time(self, events: pl.DataFrame, late: pl.Series | None) -> pl.DataFrame:
        """Operators rely on never seeing an event from before their clock, marked as late or not."""
        times = times_of(events)
        self._highest = _later(self._highest, int(times.max()))
        if self.clock is not None and times.min() < self.clock:
            behind = pl.Series(times < self.clock)
            late = behind if late is None else late | behind
        if late is None or not late.any():
            return events
        self.late += int(late.sum())
        return events.filter(~late)

    def _copy(self, node: Node, operator: Operator) -> Operator:
        if not (state := operator.snapshot()):
            return operator
        copy = operator_for(node, self._references)
        copy.restore(state)
        return copy

    def _through(self, stages: list[list[Operator]], events: pl.DataFrame, end: bool) -> list[pl.DataFrame]:
        clock = _later(self.clock, self._highest) if end else self.clock  # events that a filter removed count too
        outputs, batches = [], [events] if len(events) else []
        for operators, nothing in zip(stages, self._nothing[1:], strict=True):
            for operator in operators:
                results = [operator.push(batch) for batch in batches]
                results.append(None if clock is None else operator.advance(clock))
                results.append(operator.finish() if end else None)
                batches = [part for batch in results if batch is not None for part in batch.iter_slices(_SLICE)]
            outputs.append(pl.concat(batches) if batches else nothing)
        return outputs


def _later(one: int | None, other: int | None) -> int | None:
    return max((time for time in (one, other) if time is not None), default=None)


def warm() -> None:
    """Compiles or loads the kernels, so that no edit waits for them."""
    import_module("osa.engine.operators.summaries.cells")
