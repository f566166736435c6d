"""Times every kind of stage over decoded events, with few keys and with very many.

python -m benchmarks.stages [--events N] [--runs N] [NAME…]
"""

import argparse
import time
from statistics import median
from typing import Any

import polars as pl

from benchmarks.events import FIELDS, make_events
from osa.engine.schema import EVENT_TIME, Field, FieldType, Schema
from osa.engine.stages import build_plan
from osa.runner.files import BATCH_SIZE
from osa.runner.run import Run, warm

KEYS = (10, 1_000_000)
SCHEMA = Schema.of_events(Field(name, FieldType(kind)) for name, kind in FIELDS.items())
OWNERS = Schema([Field("device", FieldType.TEXT), Field("owner", FieldType.TEXT)])
OTHER_SHARE = 1000  # the other stream has one event for this many

Stage = dict[str, Any]

_MINUTE = {"type": "tumbling", "size": "1m"}
_ON = [{"left": "device", "right": "device"}]
_TOTAL = [{"name": "total", "formula": "round(value * amount, 2)"}]
_USUAL = ("count(*)", "avg(value)", "max(amount)")


def _keyed(kind: str, **settings: Any) -> list[Stage]:
    return [{"type": kind, "by": ["device"], **settings}]


def _summary(window: Stage, *formulas: str) -> list[Stage]:
    fields = [{"name": f"summary {index}", "formula": each} for index, each in enumerate(formulas or _USUAL)]
    return _keyed("summarize", window=window, fields=fields)


def _cql(query: str) -> list[Stage]:
    return [{"type": "cql", "query": query}]


STAGES: dict[str, list[Stage]] = {
    "filter": [{"type": "filter", "where": "amount > 900 and kind = 'buy'"}],
    "calculate": [{"type": "calculate", "fields": _TOTAL}],
    "rules": [{"type": "rules", "rules": [{"when": "kind = 'buy'", "set": _TOTAL}]}],
    "select": [{"type": "select", "fields": [{"field": "device"}, {"field": "value", "as": "level"}]}],
    "expand": [
        {"type": "calculate", "fields": [{"name": "parts", "formula": "split(device, '-')"}]},
        {"type": "expand", "field": "parts"},
    ],
    "lookup in a reference": [{"type": "lookup", "reference": "owners", "on": _ON}],
    "lookup in a stream": [{"type": "lookup", "reference": "other", "on": _ON}],
    "join": [{"type": "join", "stream": "other", "on": _ON, "within": "5s"}],
    "left_outer_join": [{"type": "left_outer_join", "stream": "other", "on": _ON, "within": "5s"}],
    "union": [{"type": "union", "stream": "other"}],
    "previous": _keyed("previous", fields=["value"]),
    "previous, 1m ago": _keyed("previous", fields=["value"], ago="1m"),
    "summarize, tumbling": _summary(_MINUTE),
    "summarize, hopping": _summary({"type": "hopping", "size": "2m", "every": "1m"}),
    "summarize, session": _summary({"type": "session", "gap": "30s"}),
    "summarize, sliding": _summary({"type": "sliding", "size": "5m"}),
    "summarize, rows": _summary({"type": "rows", "size": 10}),
    "summarize, running": _summary({"type": "running"}),
    "count_distinct": _summary(_MINUTE, "count_distinct(amount)"),
    "median": _keyed("median", field="value", window=_MINUTE),
    "quantile": _keyed("quantile", field="value", window={"type": "sliding", "size": "5m"}),
    "stddev": _keyed("stddev", field="value", window=_MINUTE),
    "correlation": _keyed("correlation", field="value", other="amount", window=_MINUTE),
    "top_n": _keyed("top_n", field="value", n=5, window=_MINUTE),
    "bottom_n": _keyed("bottom_n", field="value", n=5, window=_MINUTE),
    "up_trend": _keyed("up_trend", field="value", steps=3),
    "down_trend": _keyed("down_trend", field="value", steps=3, within="1m"),
    "w": _keyed("w", field="value"),
    "inverse_w": _keyed("inverse_w", field="value", within="1m"),
    "fluctuation": _keyed("fluctuation", field="value", percent=2, within="1m"),
    "anomaly": _keyed("anomaly", field="value", history=100, deviations=3),
    "kmeans_anomaly": _keyed("kmeans_anomaly", fields=["value", "amount"], clusters=3, window=_MINUTE, deviations=3),
    "change": _keyed("change", fields=["kind"]),
    "eliminate_duplicates": _keyed("eliminate_duplicates", within="5s"),
    "detect_duplicates": _keyed("detect_duplicates", within="5s"),
    "followed_by": _keyed("followed_by", first="kind = 'cart'", then="amount > first_amount", within="1m"),
    "not_followed_by": _keyed("not_followed_by", first="kind = 'cart'", then="kind = 'buy'", within="1m"),
    "not_preceded_by": _keyed("not_preceded_by", first="kind = 'cart'", then="kind = 'buy'", within="1m"),
    "missing_event": _keyed("missing_event", within="1m"),
    "sustained": _keyed("sustained", when="amount > 100", **{"for": "1m"}),
    "alarm": _keyed("alarm", clear="amount < 100", **{"raise": "amount > 900"}),
    "cql, GROUP BY": _cql("ISTREAM(SELECT device, avg(value) AS mean FROM input [Range 60] GROUP BY device)"),
    "cql, GROUP BY with no window": _cql("ISTREAM(SELECT device, sum(amount) AS total FROM input GROUP BY device)"),
    "cql, Partition By": _cql(
        "ISTREAM(SELECT device, avg(value) AS mean FROM input [Partition By device Rows 5] GROUP BY device)"
    ),
    "cql, top rows": _cql("ISTREAM(SELECT device, value FROM input [Range 60] ORDER BY value DESC ROWS 10)"),
    "cql, join": _cql(
        """ISTREAM(SELECT a.device, a.value, b.value AS earlier
           FROM input [Now] AS a, other [Range 5] AS b WHERE a.device = b.device)"""
    ),
    "cql, DISTINCT": _cql("ISTREAM(SELECT DISTINCT device FROM input [Range 60])"),
    "cql, MATCH_RECOGNIZE": _cql(
        """SELECT * FROM input MATCH_RECOGNIZE (PARTITION BY device MEASURES A.value AS top, LAST(B.value) AS bottom
           PATTERN (A B+ C) DEFINE B AS B.value < PREV(B.value), C AS C.value > PREV(C.value))"""
    ),
}


def decoded_events(count: int, keys: int) -> pl.DataFrame:
    times = pl.col("ts").str.to_datetime(time_unit="us", time_zone="UTC")
    return make_events(count, devices=keys).with_columns(times, times.alias(EVENT_TIME)).rechunk()


def seconds(stages: list[Stage], events: pl.DataFrame, owners: pl.DataFrame) -> float:
    plan = build_plan(stages, SCHEMA, time_zone="UTC", references=lambda _: OWNERS, streams={"other": SCHEMA}.get)
    started = time.perf_counter()
    run = Run(plan, {"owners": owners})
    for batch in events.select(sorted(plan.needed_fields())).iter_slices(BATCH_SIZE):
        clock = batch[EVENT_TIME].to_physical()[-1]
        if plan.streams:
            run.step(events.slice(run.counts[0], len(batch))[::OTHER_SHARE], clock=clock, stream="other")
        run.step(batch, clock=clock)
    for name in list(run.inputs):
        run.step(end=True, stream=name)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", help="only the stages whose name starts so")
    parser.add_argument("--events", type=int, default=4_000_000)
    parser.add_argument("--runs", type=int, default=3, help="each figure is the median of this many")
    options = parser.parse_args()
    warm()
    samples = [decoded_events(options.events, keys) for keys in KEYS]
    inputs = [(events, events.select("device", owner="region").unique("device")) for events in samples]
    print(f"Million decoded events a second, over {options.events:,} events.\n")
    print(f"| Stage | {' | '.join(f'{keys:,} keys' for keys in KEYS)} |\n|---|--:|--:|")
    for name, stages in STAGES.items():
        if name.startswith(tuple(options.names or [""])):
            times = (median(seconds(stages, *each) for _ in range(options.runs)) for each in inputs)
            print(f"| {name} | {' | '.join(f'{options.events / 1e6 / each:.1f}' for each in times)} |", flush=True)


if __name__ == "__main__":
    main()
