"""Reads the files that an exploration of a bundle needs, and plans it over what they hold."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from osa.connectors.decode import contents, read_file, read_start
from osa.connectors.file import FileSource
from osa.connectors.reading import Decoded, Reading
from osa.definitions import SOURCE, Exploration, Item, Reference, Shape, Stream, name_space
from osa.definitions.bundle import load_bundle, parse_bundle, parse_items
from osa.engine.clock import StreamClock
from osa.engine.plan import Plan
from osa.engine.problems import Problem, located, unknown
from osa.engine.schema import EVENT_TIME, Schema
from osa.engine.stages import build_plan


@dataclass(frozen=True)
class Batch:
    events: pl.DataFrame
    late: pl.Series | None
    clock: int | None


class Inputs:
    """One exploration of a bundle, with its stream's events and its references' rows."""

    def __init__(self, bundle: Path, name: str | None) -> None:
        document = load_bundle(contents(bundle)[:])
        self._folder = bundle.parent
        self._items = {(name_space(item.kind), item.name): item for item in parse_bundle(document)}
        self._exploration = _chosen(parse_items(document), name)
        stream = self._items[SOURCE, self._exploration.source]
        if not isinstance(stream, Stream):
            raise Problem(
                f"“{self._exploration.name}” reads the results of the exploration “{stream.name}”, and `osa run` "
                "starts only from a stream. Put the stages of both into one exploration."
            )
        self.stream = stream
        self.read: dict[str, Decoded] = {}  # by the name of the stream or reference
        self.plan = self._load()

    @property
    def events(self) -> pl.DataFrame:
        return self.read[self.stream.name].frame

    @property
    def references(self) -> dict[str, pl.DataFrame]:
        return {name: decoded.frame for name, decoded in self.read.items() if name != self.stream.name}

    def batches(self, size: int) -> Iterator[Batch]:
        """The events, with the clock that each batch leaves."""
        in_order = isinstance(self.stream.source, FileSource) and self.stream.source.sort
        clock = StreamClock(self.stream.tolerance_micros)
        for events in self.events.iter_slices(size):
            if in_order:
                yield Batch(events, None, events[EVENT_TIME].to_physical()[-1])
            else:
                yield Batch(events, clock.stamp(events[EVENT_TIME], None), clock.value)

    def _load(self) -> Plan:
        """Plans before reading where it can, to fail early and to decode only the fields that matter."""
        path, reading = self._source(self.stream)
        plan = None
        if reading.shape is not None:
            plan = self._plan(reading.schema)
        else:
            with self._about(self.stream):
                start = read_start(path, reading)
            with suppress(Problem):  # the rest of the file may have the field or the type that is missing
                plan = self._plan(start.schema) if start else None
            if start and plan and plan.needed_fields() != set(start.schema.names):
                reading = replace(reading, shape=start.reading.shape, inferred=True, guessed=True)
        only = plan.needed_fields() if plan and reading.shape is not None else None
        with self._about(self.stream):
            decoded = self.read[self.stream.name] = read_file(path, reading, only=only)
        return plan if plan and plan.source == decoded.schema else self._plan(decoded.schema)

    def _plan(self, source: Schema) -> Plan:
        exploration = self._exploration
        zone = exploration.time_zone or self.stream.time_zone
        with self._about(exploration):
            return build_plan(exploration.stages, source, time_zone=zone, references=self._reference)

    def _reference(self, name: str) -> Schema:
        reference = self._items.get((SOURCE, name))
        if not isinstance(reference, Reference):
            raise unknown("reference", name, (item.name for item in self._items.values() if item.kind == "reference"))
        if name not in self.read:
            path, reading = self._source(reference)
            with self._about(reference):
                self.read[name] = read_file(path, reading)
        return self.read[name].schema

    def _source(self, item: Stream | Reference) -> tuple[Path, Reading]:
        if not isinstance(item.source, FileSource):
            raise Problem(f"`osa run` reads only files, and the source of “{item.name}” is “{item.source.type}”.")
        shape = self._items.get(("shape", item.shape or ""))
        return self._folder / item.source.path, item.reading(shape.as_schema() if isinstance(shape, Shape) else None)

    @staticmethod
    def _about(item: Item) -> AbstractContextManager[None]:
        return located(prefix=f"{item.kind.capitalize()} “{item.name}”: ")


def _chosen(items: list[Item], name: str | None) -> Exploration:
    explorations = {item.name: item for item in items if isinstance(item, Exploration)}
    if not explorations:
        raise Problem("The bundle has no exploration to run.")
    if name is not None and name not in explorations:
        raise unknown("exploration", name, explorations)
    return explorations[name or list(explorations)[-1]]
