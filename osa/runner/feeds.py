"""A finite input as a series of batches. A run's results are one too, so explorations chain."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import polars as pl

from osa.runner.run import Run


@dataclass(frozen=True)
class Batch:
    events: pl.DataFrame
    clock: int | None
    end: bool = False


Feed = Iterator[Batch]


def results_of(run: Run, feeds: Mapping[str | None, Feed]) -> Feed:
    """Always reads the input that is furthest behind, so that few events wait for the others."""
    while not run.progress.ended:
        name = run.slowest_input()
        batch = next(feeds[name])
        results = run.step(batch.events, clock=batch.clock, end=batch.end, stream=name)[-1]
        yield Batch(results, run.progress.known, run.progress.ended)
