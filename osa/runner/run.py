"""Takes a plan's operators through batches of events and moves of their clocks."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass, replace
from importlib import import_module

import polars as pl

from osa.engine.operators import operator_for
from osa.engine.operators.base import Operator, times_of
from osa.engine.operators.merge import Merge
from osa.engine.plan import Plan, nodes
from osa.runner import snapshots

_SLICE = 131_072  # events: few enough that the operators' work stays in the processor's cache
_KERNELS = ("matching.matcher", "summaries.best", "join", "relations.summarize")


@dataclass(frozen=True)
class Progress:
    """How far an input has come."""

    clock: int | None = None
    highest: int | None = None
    ended: bool = False

    @property
    def known(self) -> int | None:
        """The time that operators are told. At the end it is the last event's, even if a filter removed that."""
        return later(self.clock, self.highest) if self.ended else self.clock

    @staticmethod
    def of_all(inputs: list["Progress"]) -> "Progress":
        """The lowest clock counts, but an input that has ended holds nothing back."""
        if live := [each for each in inputs if not each.ended]:
            return Progress(min((each.clock for each in live), key=lowest_first))
        return Progress(max((each.known for each in inputs), key=lowest_first), ended=True)


class Run:
    """`counts` holds how many events came from the source, and then how many each stage gave.

    Its inputs are the source, which is None here, and the plan's other streams by name.
    """

    def __init__(self, plan: Plan, references: Mapping[str, pl.DataFrame], snapshot: bytes | None = None) -> None:
        self.plan = plan
        self.counts = [0] * (len(plan.stages) + 1)
        self.late = 0
        self.inputs: dict[str | None, Progress] = dict.fromkeys([None, *plan.streams], Progress())
        self._references, self._nodes, self._wanted = references, plan.nodes, plan.wanted()[1:]
        self._needs_order = plan.needs_order
        self._operators = [self._new_operator(index) for index in range(len(self._nodes))]
        self._finished = 0  # how many operators, from the first on, have learnt that their input has ended
        self._nothing = [schema.empty() for schema in (plan.source, *(stage.schema for stage in plan.stages))]
        if snapshot is not None:
            header, states = snapshots.unpacked(snapshot)
            self.counts, self.late, self._finished = header["counts"], header["late"], header["finished"]
            self.inputs = {name: Progress(*progress) for name, progress in header["inputs"]}
            for operator, state in zip(self._operators, states, strict=True):
                operator.restore(state)

    @property
    def clock(self) -> int | None:
        return self.inputs[None].clock

    @property
    def progress(self) -> Progress:
        """How far its results have come."""
        return Progress.of_all(list(self.inputs.values()))

    def step(
        self,
        events: pl.DataFrame | None = None,
        *,
        late: pl.Series | None = None,
        clock: int | None = None,
        end: bool = False,
        stream: str | None = None,
    ) -> list[pl.DataFrame]:
        """Takes an input's events, then moves its clock, then ends it. Gives the source's events and each stage's.

        `late` marks the events that came after the clock had passed them. A plan that needs order leaves them out.
        """
        given = self._nothing[0] if events is None or events.is_empty() else events
        on_time = self._on_time(stream, given, late) if self._needs_order and len(given) else given
        before = self.inputs[stream]
        self.inputs[stream] = Progress(later(before.clock, clock), before.highest, before.ended or end)
        if stream is not None:
            for operator in self._operators:
                if isinstance(operator, Merge) and len(on_time):
                    operator.push_other(stream, on_time)
            given = on_time = self._nothing[0]
        outputs, self._finished = self._through(self._operators, self._finished, on_time, self.inputs)
        self.counts = [count + len(output) for count, output in zip(self.counts, [given, *outputs], strict=True)]
        return [given, *outputs]

    def peek(self) -> list[pl.DataFrame]:
        """What ending the inputs now would give: the rows "so far". The run itself does not change."""
        waiting = (index for index, each in enumerate(self._operators) if each.holds_back())
        first = max(next(waiting, len(self._operators)), self._finished)
        copies = [self._copy(index) if index >= first else each for index, each in enumerate(self._operators)]
        ended = {name: replace(progress, ended=True) for name, progress in self.inputs.items()}
        return [self._nothing[0], *self._through(copies, first, self._nothing[0], ended)[0]]

    def next_deadline(self) -> int | None:
        """The clock at which a held event, an open window or a timer is next due."""
        deadlines = (operator.next_deadline() for operator in self._operators[self._finished :])
        return min((deadline for deadline in deadlines if deadline is not None), default=None)

    def slowest_input(self) -> str | None:
        """Of the inputs that have not ended, the one with the lowest clock: the one to wait for, or to read next."""
        live = (name for name, progress in self.inputs.items() if not progress.ended)
        return min(live, key=lambda name: lowest_first(self.inputs[name].clock), default=None)

    def snapshot(self) -> bytes:
        inputs = [(name, astuple(progress)) for name, progress in self.inputs.items()]
        header = {"counts": self.counts, "late": self.late, "finished": self._finished, "inputs": inputs}
        return snapshots.packed(header, [operator.snapshot() for operator in self._operators])

    def _on_time(self, stream: str | None, events: pl.DataFrame, late: pl.Series | None) -> pl.DataFrame:
        """Operators rely on never seeing an event from before their clock, marked as late or not."""
        times, progress = times_of(events), self.inputs[stream]
        self.inputs[stream] = replace(progress, highest=later(progress.highest, int(times.max())))
        if progress.clock is not None and times.min() < progress.clock:
            behind = pl.Series(times < progress.clock)
            late = behind if late is None else late | behind
        if late is None or not late.any():
            return events
        self.late += int(late.sum())
        return events.filter(~late)

    def _new_operator(self, index: int) -> Operator:
        operator = operator_for(self._nodes[index], self._references)
        if isinstance(operator, Merge):
            operator.keep_only(self._wanted[index])
        return operator

    def _copy(self, index: int) -> Operator:
        if not (state := self._operators[index].snapshot()) and not self._nodes[index].needs_order:
            return self._operators[index]
        copy = self._new_operator(index)
        copy.restore(state)
        return copy

    def _through(
        self, operators: list[Operator], first: int, events: pl.DataFrame, inputs: dict[str | None, Progress]
    ) -> tuple[list[pl.DataFrame], int]:
        """Runs the operators from `first` on. Gives each stage's results, and how many operators have now finished."""
        outputs, batches = [], [events] if len(events) else []
        progress, index, finished = inputs[None], 0, 0
        for stage, nothing in zip(self.plan.stages, self._nothing[1:], strict=True):
            for node in stage.nodes:
                if isinstance(node, nodes.Merge):
                    progress = Progress.of_all([progress, *(inputs[name] for name in node.others)])
                if index >= first:
                    batches = _results(operators[index], batches, progress)
                index += 1
                finished += progress.ended
            outputs.append(pl.concat(batches) if batches else nothing)
        return outputs, finished


def _results(operator: Operator, batches: list[pl.DataFrame], progress: Progress) -> list[pl.DataFrame]:
    results = [operator.push(batch) for batch in batches]
    results.append(None if progress.known is None else operator.advance(progress.known))
    results.append(operator.finish() if progress.ended else None)
    return [part for batch in results if batch is not None for part in batch.iter_slices(_SLICE)]


def lowest_first(time: int | None) -> tuple[bool, int]:
    """Orders clocks. One that has not started is the lowest."""
    return time is not None, time or 0


def later(one: int | None, other: int | None) -> int | None:
    return max(one, other, key=lowest_first)


def warm() -> None:
    """Compiles or loads the kernels and builds the parsers, so that no edit waits for them."""
    import_module("osa.engine.formulas.syntax").parse("1")
    import_module("osa.engine.cql.grammar").parse("SELECT * FROM input")
    for module in _KERNELS:
        import_module(f"osa.engine.operators.{module}")
