"""`osa run`: runs an exploration over files, with no server."""

import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from osa.connectors.formats.writers import check_output, write_file, write_json_lines
from osa.engine.problems import Problem
from osa.runner.inputs import Inputs

BATCH_SIZE = 131_072
_REASONS_SHOWN = 5
_TEXT_SHOWN = 160
Progress = Callable[[int, int], None]  # events done, and in all


def run_bundle(
    bundle: Path, exploration: str | None = None, output: Path | None = None, batch_size: int | None = None
) -> int:
    """Writes the results, reports on standard error, and gives the exit status."""
    try:
        if output:
            check_output(output)
        with _progress(shown=sys.stderr.isatty() and bool(output or not sys.stdout.isatty())) as progress:
            inputs = Inputs(bundle, exploration)
            results = _ahead(_results(inputs, batch_size or BATCH_SIZE, progress))
            if output:
                write_file(output, results, inputs.schema)
            else:
                write_json_lines(sys.stdout.buffer, results, inputs.schema)
                sys.stdout.buffer.flush()
    except Problem as problem:
        print(problem.message, file=sys.stderr)
        return 2
    except BrokenPipeError:  # the reader has all that it wants, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    for name, table in inputs.tables.items():
        _report(name, table.read().set_aside, "event" if name in inputs.streams else "row")
        _report_late(name, table.late)
    return 0


def _results(inputs: Inputs, size: int, progress: Progress) -> Iterator[pl.DataFrame]:
    streams = inputs.streams.values()
    total = sum(table.read().frame.height for table in streams)
    for results in inputs.results(size):
        yield results
        progress(sum(table.played for table in streams), total)


def _ahead(results: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Computes the next results while the caller writes these."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, results, None)
        while (frame := coming.result()) is not None:
            coming = pool.submit(next, results, None)
            yield frame


@contextmanager
def _progress(*, shown: bool) -> Iterator[Progress]:
    if not shown:
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Reading", total=None)
        yield lambda done, total: bar.update(task, description=f"{done:,} events", completed=done, total=total)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _say(line: str) -> None:
    """Text from the data must not steer the terminal."""
    print("".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in line), file=sys.stderr)


def _report(name: str, set_aside: pl.DataFrame, noun: str) -> None:
    for kind, counted, fate in (("event", noun, "set aside"), ("value", "value", "left empty")):
        found = set_aside.filter(pl.col("kind") == kind)
        if found.height:
            _say(f"{_counted(found.height, counted)} of “{name}” {fate}:")
        for place, reason, text in found.head(_REASONS_SHOWN).select("place", "reason", "text").iter_rows():
            row = text.rpartition("\n")[2]  # a CSV row comes below its column names
            shown = f"  {row[:_TEXT_SHOWN]}{'…' * (len(row) > _TEXT_SHOWN)}" if kind == "event" else ""
            _say(f"  {place}: {reason}{shown}")
        if found.height > _REASONS_SHOWN:
            _say(f"  and {found.height - _REASONS_SHOWN:,} more")


def _report_late(name: str, late: list[pl.Series]) -> None:
    if count := sum(map(len, late)):
        times = pl.concat(late).head(_REASONS_SHOWN).dt.strftime("%Y-%m-%dT%H:%M:%S%.fZ")
        _say(f"{_counted(count, 'event')} of “{name}” set aside as late, stamped {', '.join(times)}.")
        _say("  Raise the stream's “tolerance”, or take “sort”: false out of its source.")
