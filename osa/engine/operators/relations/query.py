"""Runs the steps of a continuous query, a stretch of whole instants at a time."""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module

import numpy as np
import polars as pl

from osa.engine.operators import base
from osa.engine.operators.base import NEVER, Operator, State, check_state, times_of
from osa.engine.operators.relations import simple
from osa.engine.operators.relations.changes import Combining, rounded_up, too_many_rows
from osa.engine.plan import nodes, relations

# The module of each kind of step. Those with kernels are imported only by queries that need them.
_MODULES: dict[type[nodes.Node], str] = {
    relations.Pick: "simple",
    relations.Project: "simple",
    relations.Number: "simple",
    relations.Union: "simple",
    relations.Window: "window",
    relations.Summarize: "summarize",
    relations.Distinct: "distinct",
    relations.Join: "join",
    relations.Top: "ranking",
    relations.Difference: "streams",
    relations.Repeat: "streams",
}
_ROWS_AT_ONCE = 150_000  # how many rows a step should give for one stretch
_FEWEST_EVENTS = 256

Maker = Callable[[nodes.Node, Mapping[str, pl.DataFrame]], Operator]


class Query(Operator):
    """Holds back the events of the latest instant, since more of it may come."""

    def __init__(self, node: relations.Query, references: Mapping[str, pl.DataFrame], operator_for: Maker) -> None:
        self._node = node
        self._operators = [_operator(step.node, references, operator_for) for step in node.steps]
        self._slides = [step.node.slide for step in node.steps if isinstance(step.node, relations.Window)]
        self._held: list[pl.DataFrame] = []
        self._held_size, self._clock = 0, NEVER  # the instants before the clock are done
        self._stretch = _FEWEST_EVENTS  # a join can make very many rows of few events, so it starts with few

    def push(self, events: pl.DataFrame) -> pl.DataFrame | None:
        events = pl.DataFrame([events.get_column(name) for name in sorted(self._node.needs)])
        times, results, start, count = times_of(events), [], 0, 0
        while start < len(times):
            end = min(start + self._stretch, len(times))
            cut = max(start, int(np.searchsorted(times, times[end - 1])))
            self._hold(events[start:cut])
            if (given := self.advance(int(times[end - 1]))) is not None:
                results.append(given)
                count += len(given)
            if count > base.MAX_ROWS_AT_ONCE:
                raise too_many_rows()
            self._hold(events[cut:end])
            start = end
        check_state(self._held_size, "So many events have the same time. Give the stream a finer time field.")
        return _joined(results)

    def advance(self, clock: int) -> pl.DataFrame | None:
        if clock <= self._clock:
            return None
        self._clock = clock
        return self._run(clock - 1, clock - 1, ends=False)

    def finish(self) -> pl.DataFrame | None:
        """Time stops at the last event, but windows go on to their next slide."""
        if self._clock == NEVER:
            return None
        last = max((rounded_up(self._clock, slide) for slide in self._slides), default=self._clock)
        return self._run(self._clock, last, ends=True)

    def next_deadline(self) -> int | None:
        due = [self._clock if self._held else None, *(each.next_deadline() for each in self._operators)]
        return min((time + 1 for time in due if time is not None), default=None)

    def holds_back(self) -> bool:
        return bool(self._held) or any(each.holds_back() for each in self._operators)

    def snapshot(self) -> State:
        state = {"clock": pl.DataFrame({"clock": [self._clock]})}
        if self._held:
            state["held"] = pl.concat(self._held)
        for index, operator in enumerate(self._operators):
            state |= {f"{index} {name}": table for name, table in operator.snapshot().items()}
        return state

    def restore(self, state: State) -> None:
        self._clock, self._held, self._held_size = state["clock"].item(), [], 0
        self._hold(state.get("held", pl.DataFrame()))
        states: dict[str, State] = {}
        for key, table in state.items():
            index, _, name = key.partition(" ")
            states.setdefault(index, {})[name] = table
        for number, operator in enumerate(self._operators):
            operator.restore(states.get(str(number), {}))

    def _hold(self, events: pl.DataFrame) -> None:
        if len(events):
            self._held.append(events)
            self._held_size += int(events.estimated_size())

    def _run(self, clock: int, last: int, ends: bool) -> pl.DataFrame | None:
        """Takes the held events through the steps. Timers fire up to `clock`, and windows move up to `last`."""
        given = [_joined(self._held)]
        self._held, self._held_size = [], 0
        for step, operator in zip(self._node.steps, self._operators, strict=True):
            inputs = [given[index] for index in step.inputs]
            results = []
            if isinstance(operator, Combining) and any(each is not None for each in inputs):
                results.append(operator.combine(inputs))
            elif inputs[0] is not None:
                results.append(operator.push(inputs[0]))
            results.append(operator.advance(last if isinstance(step.node, relations.Window) else clock))
            results.append(operator.finish() if ends else None)
            given.append(_narrowed(_joined(results), step.wanted))
        if given[0] is not None:
            fitting = len(given[0]) * _ROWS_AT_ONCE // max(len(each) for each in given if each is not None)
            self._stretch = max(_FEWEST_EVENTS, min(fitting, max(self._stretch, 4 * len(given[0]))))
        return given[-1]


def _operator(node: nodes.Node, references: Mapping[str, pl.DataFrame], operator_for: Maker) -> Operator:
    if isinstance(node, relations.Reference):
        return simple.Reference(node, references[node.reference])
    if type(node) in _MODULES:
        return getattr(import_module(f"{__package__}.{_MODULES[type(node)]}"), type(node).__name__)(node)
    return operator_for(node, references)


def _joined(frames: Sequence[pl.DataFrame | None]) -> pl.DataFrame | None:
    filled = [frame for frame in frames if frame is not None and len(frame)]
    return pl.concat(filled, rechunk=True) if len(filled) > 1 else next(iter(filled), None)


def _narrowed(frame: pl.DataFrame | None, wanted: frozenset[str]) -> pl.DataFrame | None:
    if frame is None or wanted.issuperset(frame.columns):
        return frame
    return pl.DataFrame([column for column in frame.get_columns() if column.name in wanted])
