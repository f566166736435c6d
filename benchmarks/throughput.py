"""Times the queries through `osa run`, from decoded events and in Flink, and checks every result against DuckDB.

python -m benchmarks.throughput [--events N] [--runs N] [--no-flink] [QUERY…]
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import duckdb

from benchmarks.events import FIELDS, events_file
from benchmarks.flink import flink_command, run_flink
from benchmarks.queries import QUERIES, Query
from osa.runner.files import BATCH_SIZE
from osa.runner.inputs import Inputs
from osa.runner.run import warm

WORK = Path(__file__).resolve().parent / ".work"
START_UP_EVENTS = 40_000  # enough to load all that a large file loads
Timer = Callable[[Path], float]  # the seconds that a run over these events takes


def write_bundle(query: Query, events: Path) -> Path:
    fields = [{"name": name, "type": kind} for name, kind in FIELDS.items()]
    source = {"type": "file", "path": str(events)}
    items = [
        {"kind": "shape", "name": "Event", "fields": fields},
        {"kind": "stream", "name": "events", "shape": "Event", "time_field": "ts", "source": source},
        *({"kind": "exploration", "name": n, "source": "events", "stages": s} for n, s in query.others.items()),
        {"kind": "exploration", "name": "Query", "source": "events", "stages": query.stages},
    ]
    path = WORK / "bundle.json"
    path.write_text(json.dumps({"format": 1, "items": items}))
    return path


def run_osa(query: Query, events: Path, output: Path) -> float:
    output.unlink(missing_ok=True)
    command = [Path(sys.executable).with_name("osa"), "run", write_bundle(query, events), "--output", output]
    started = time.perf_counter()
    subprocess.run(command, check=True)
    return time.perf_counter() - started


def decoded_rate(query: Query, events: Path, runs: int) -> float:
    inputs = Inputs(write_bundle(query, events), None)
    seconds = []
    for _ in range(runs):
        started = time.perf_counter()
        for _ in inputs.results(BATCH_SIZE):
            pass
        seconds.append(time.perf_counter() - started)
    return inputs.tables["events"].read().frame.height / median(seconds)


def file_rate(timer: Timer, count: int, runs: int, *measured: float) -> tuple[float, float]:
    """Events a second, and the seconds of start-up that were subtracted. `measured` are full runs done already."""
    start_up = median(timer(events_file(WORK, START_UP_EVENTS)) for _ in range(runs))
    seconds = median([*measured, *(timer(events_file(WORK, count)) for _ in range(runs - len(measured)))])
    if seconds <= start_up:
        sys.exit("The run took no longer than its start-up. Use more events, or a quieter machine.")
    return (count - START_UP_EVENTS) / (seconds - start_up), start_up


def is_right(query: Query, database: duckdb.DuckDBPyConnection, results: str) -> bool:
    """Whether the JSON Lines files that `results` matches hold just the rows of the table `expected`."""
    types = {name: kind for name, kind, *_ in database.sql("DESCRIBE expected").fetchall()}
    same = " AND ".join(
        f"abs(a.{name} - b.{name}) <= 1e-9 * greatest(abs(a.{name}), 1)" if kind == "DOUBLE" else f"a.{name} = b.{name}"
        for name, kind in types.items()
    )
    found = f"read_json('{results}', format = 'newline_delimited', columns = {types})"
    counts = database.sql(
        f"""SELECT count(*), count(*) FILTER ({same}), (SELECT count(*) FROM expected)
            FROM expected AS a FULL JOIN {found} AS b USING ({", ".join(query.keys)})"""
    )
    return len(set(counts.fetchall()[0])) == 1


def flink_rate(flink: list[str], query: Query, count: int, runs: int, right: Callable[[str], bool]) -> float:
    """At whichever parallelism, 1 or 2, is faster and gives the right results."""
    output = WORK / "flink-results"
    timers = {size: partial(run_flink, flink, query.flink, output=output, parallelism=size) for size in (1, 2)}
    trials = {}
    for size, timer in timers.items():
        seconds = timer(events_file(WORK, count))
        if right(f"{output}/*"):
            trials[size] = seconds
        else:
            print(f"Flink's results at parallelism {size} differ from DuckDB's.", file=sys.stderr)
    if not trials:
        sys.exit("Flink gave no right results to compare with.")
    best = min(trials, key=trials.__getitem__)
    return file_rate(timers[best], count, runs, trials[best])[0]


def measure(name: str, count: int, runs: int, flink: list[str] | None) -> str:
    query, events, output = QUERIES[name], events_file(WORK, count), WORK / "results.jsonl"
    rate, start_up = file_rate(partial(run_osa, query, output=output), count, runs)
    decoded = decoded_rate(query, events, runs)
    with duckdb.connect() as database:
        database.execute("SET enable_progress_bar = false")
        database.execute(f"CREATE VIEW events AS SELECT * REPLACE (ts::TIMESTAMP AS ts) FROM read_json('{events}')")
        expected = query.expected
        rows = (
            database.sql(expected)
            if isinstance(expected, str)
            else database.from_arrow(expected(database.view("events").pl()))
        )
        rows.create("expected")
        right = partial(is_right, query, database)
        if not right(str(output)):
            sys.exit(f"The results of {name} differ from DuckDB's. They are in {output}.")
        peer = flink_rate(flink, query, count, runs, right) if flink else None
    beside = f"{peer / 1e6:.2f} | {rate / peer:.1f}× | {decoded / peer:.0f}×" if peer else " | | "
    return f"| {name} | {rate / 1e6:.2f} | {decoded / 1e6:.1f} | {beside} | {start_up:.2f} s |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("queries", nargs="*", default=list(QUERIES), help=f"of {', '.join(QUERIES)}; by default all")
    parser.add_argument("--events", type=int, default=4_000_000)
    parser.add_argument("--runs", type=int, default=3, help="each figure is the median of this many")
    parser.add_argument("--no-flink", action="store_true")
    parser.add_argument("--open-network", action="store_true", help="run Flink even where it cannot be shut in")
    options = parser.parse_args()
    if options.events <= START_UP_EVENTS or set(options.queries) - set(QUERIES):
        parser.error(f"give more than {START_UP_EVENTS} events, and queries out of {', '.join(QUERIES)}")
    flink = None if options.no_flink else flink_command(WORK, options.open_network)
    warm()
    print(f"Million events a second, over {options.events:,} events.\n")
    print("| Query | File | Decoded | Flink, file | File ÷ Flink | Decoded ÷ Flink | Start-up |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name in options.queries:
        print(measure(name, options.events, options.runs, flink), flush=True)


if __name__ == "__main__":
    main()
