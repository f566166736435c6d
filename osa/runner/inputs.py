"""Plans an exploration of a bundle, and those that it reads, over the files that they need."""

from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from itertools import tee
from pathlib import Path

import polars as pl

from osa.connectors.decode import contents
from osa.definitions import SOURCE, Exploration, Item, Reference, Shape, Stream, name_space
from osa.definitions.bundle import load_bundle, parse_bundle, parse_items
from osa.engine.plan import Plan
from osa.engine.problems import Problem, unknown
from osa.engine.schema import Schema
from osa.engine.stages import build_plan
from osa.runner.feeds import results_of
from osa.runner.run import Run
from osa.runner.tables import Table, about


class Inputs:
    """It plans before reading where it can, to fail early and to decode only the fields that matter."""

    def __init__(self, bundle: Path, name: str | None) -> None:
        document = load_bundle(contents(bundle)[:])
        self._folder = bundle.parent
        self._items = {(name_space(item.kind), item.name): item for item in parse_bundle(document)}
        self._name = _chosen(parse_items(document), name).name
        self.tables: dict[str, Table] = {}
        self._plans: dict[str, tuple[str, Plan]] = {}  # each with its source, and after those that it reads
        needed = self._plan()
        planned = [table.schema for table in self.tables.values()]
        if planned != [table.read(needed.get(name)).schema for name, table in self.tables.items()]:
            self._plan()

    @property
    def schema(self) -> Schema:
        return self._plans[self._name][1].schema

    @property
    def streams(self) -> dict[str, Table]:
        return {name: table for name, table in self.tables.items() if isinstance(table.item, Stream)}

    def results(self, size: int) -> Iterator[pl.DataFrame]:
        """Each stream is played once and each exploration run once, however many read it."""
        drop_late = any(plan.needs_order for _, plan in self._plans.values())  # then all events pass through that one
        feeds = {name: tee(table.feed(size, drop_late=drop_late), 1)[0] for name, table in self.streams.items()}
        for name, (source, plan) in self._plans.items():
            run = Run(plan, {each: self.tables[each].read().frame for each in plan.references})
            inputs = {each: copy(feeds[each or source]) for each in run.inputs}
            feeds[name] = tee(results_of(run, inputs), 1)[0]
        return (batch.events for batch in feeds[self._name])

    def _plan(self) -> dict[str, set[str]]:
        """Gives the fields that are needed of each stream."""
        self._plans = {}
        try:
            self._stream(self._name)
        except Problem as problem:  # the rest of a file may have the field or the type that is missing
            if not (guessed := [table for table in self.tables.values() if table.is_guessed]):
                if empty := next((name for name, table in self.tables.items() if table.shows_no_types), None):
                    problem.message += f" “{empty}” has no rows to tell its fields' types from, so give it a shape."
                raise
            for table in guessed:
                table.read()
            return self._plan()
        needed = defaultdict[str, set[str]](set)
        for name, (source, whole) in reversed(list(self._plans.items())):
            plan = whole.giving(needed[name]) if name in needed else whole
            self._plans[name] = source, plan
            for each in (None, *plan.streams):
                needed[each or source] |= plan.needed_fields(each)
        return needed

    def _stream(self, name: str) -> Schema | None:
        item = self._items.get((SOURCE, name))
        if not isinstance(item, Exploration):
            return self._table(item).schema if isinstance(item, Stream) else None
        if name not in self._plans:
            source, zone = self._stream(item.source), self._zone(item.name)
            assert source is not None
            with about(item):
                plan = build_plan(item.stages, source, time_zone=zone, references=self._reference, streams=self._stream)
            self._plans[name] = item.source, plan
        return self._plans[name][1].schema

    def _zone(self, name: str) -> str:
        item = self._items[SOURCE, name]
        assert isinstance(item, Stream | Exploration)
        return item.time_zone if isinstance(item, Stream) else item.time_zone or self._zone(item.source)

    def _reference(self, name: str) -> Schema:
        reference = self._items.get((SOURCE, name))
        if not isinstance(reference, Reference):
            raise unknown("reference", name, (item.name for item in self._items.values() if item.kind == "reference"))
        return self._table(reference).read().schema

    def _table(self, item: Stream | Reference) -> Table:
        if item.name not in self.tables:
            shape = self._items.get(("shape", item.shape or ""))
            self.tables[item.name] = Table(item, self._folder, shape.as_schema() if isinstance(shape, Shape) else None)
        return self.tables[item.name]


def _chosen(items: list[Item], name: str | None) -> Exploration:
    explorations = {item.name: item for item in items if isinstance(item, Exploration)}
    if not explorations:
        raise Problem("The bundle has no exploration to run.")
    if name is not None and name not in explorations:
        raise unknown("exploration", name, explorations)
    return explorations[name or list(explorations)[-1]]
