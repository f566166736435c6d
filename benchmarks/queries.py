"""The benchmark's queries: as stages, as Flink SQL, and as the DuckDB query or plain loop that checks them both."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import polars as pl


@dataclass(frozen=True)
class Query:
    stages: list[dict[str, Any]]
    flink: str
    expected: str | Callable[[pl.DataFrame], pl.DataFrame]
    keys: list[str]  # the fields that tell its results apart
    others: dict[str, list[dict[str, Any]]] = field(default_factory=dict)  # explorations of the events that it reads


def _summarize(by: str, window: dict[str, str], **fields: str) -> list[dict[str, Any]]:
    summaries = [{"name": name, "formula": formula} for name, formula in fields.items()]
    return [{"type": "summarize", "by": [by], "window": window, "fields": summaries}]


def _dips(events: pl.DataFrame) -> pl.DataFrame:
    """Each run of falls that a rise ends. The rise is used up: it begins no other."""
    open_dips: dict[str, tuple[float, float]] = {}  # by device: the value before the falls, and the latest
    found = []
    for ts, device, value in events.select("ts", "device", "value").iter_rows():
        top, last = open_dips.pop(device, (value, value))
        if last < top and value > last:
            found.append((device, ts, top, last))
        else:
            open_dips[device] = (top if value < last else value, value)
    return pl.DataFrame(found, ["device", "ended", "top", "bottom"], orient="row")


_MEASURES = "MEASURES C.ts AS ended, A.`value` AS top, LAST(B.`value`) AS bottom"
_PER_EVENT = {"mean": "avg(value)", "highest": "max(amount)"}
_PER_WINDOW = {"n": "count(*)"} | _PER_EVENT
_SUMMARIES = "COUNT(*) AS n, AVG(`value`) AS mean, MAX(amount) AS highest"
_DUCK_SUMMARIES = _SUMMARIES.replace("`", "")

QUERIES = {
    "filter": Query(
        [
            {"type": "filter", "where": "amount > 900 and kind = 'buy'"},
            {"type": "calculate", "fields": [{"name": "total", "formula": "value * amount"}]},
        ],
        "SELECT *, `value` * amount AS total FROM events WHERE amount > 900 AND kind = 'buy'",
        "SELECT *, value * amount AS total FROM events WHERE amount > 900 AND kind = 'buy'",
        ["ts"],
    ),
    "tumble": Query(
        _summarize("device", {"type": "tumbling", "size": "1m"}, **_PER_WINDOW),
        f"""SELECT device, window_start, window_end, {_SUMMARIES}
            FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '1' MINUTE))
            GROUP BY device, window_start, window_end""",
        f"""SELECT device, time_bucket(INTERVAL 1 MINUTE, ts) AS window_start, {_DUCK_SUMMARIES}
            FROM events GROUP BY ALL""",
        ["device", "window_start"],
    ),
    "hop": Query(
        _summarize("region", {"type": "hopping", "size": "5m", "every": "10s"}, **_PER_WINDOW),
        f"""SELECT region, window_start, window_end, {_SUMMARIES}
            FROM TABLE(HOP(TABLE events, DESCRIPTOR(ts), INTERVAL '10' SECOND, INTERVAL '5' MINUTE))
            GROUP BY region, window_start, window_end""",
        f"""SELECT region, time_bucket(INTERVAL 10 SECOND, ts) - back * INTERVAL 10 SECOND AS window_start,
            {_DUCK_SUMMARIES} FROM events, range(30) AS hops(back) GROUP BY ALL""",
        ["region", "window_start"],
    ),
    # SQL's range includes its far end and a sliding window does not, so the range is a millisecond short.
    "sliding": Query(
        _summarize("device", {"type": "sliding", "size": "5m"}, **_PER_EVENT),
        """SELECT *, AVG(`value`) OVER w AS mean, MAX(amount) OVER w AS highest FROM events
           WINDOW w AS (PARTITION BY device ORDER BY ts
                        RANGE BETWEEN INTERVAL '4:59.999' MINUTE TO SECOND PRECEDING AND CURRENT ROW)""",
        """SELECT *, avg(value) OVER w AS mean, max(amount) OVER w AS highest FROM events
           WINDOW w AS (PARTITION BY device ORDER BY ts
                        RANGE BETWEEN INTERVAL 299999 MILLISECOND PRECEDING AND CURRENT ROW)""",
        ["ts"],
    ),
    "join": Query(
        [
            {"type": "filter", "where": "kind = 'cart'"},
            {
                "type": "join",
                "stream": "buys",
                "on": [{"left": "device", "right": "device"}],
                "within": "1m",
                "where": "buys_ts > ts",
            },
            {"type": "select", "fields": [{"field": name} for name in ("device", "ts", "buys_ts", "buys_amount")]},
        ],
        """SELECT c.device, c.ts, CAST(b.ts AS TIMESTAMP_LTZ(3)) AS buys_ts, b.amount AS buys_amount
           FROM events c JOIN events b ON c.device = b.device AND b.ts > c.ts AND b.ts < c.ts + INTERVAL '1' MINUTE
           WHERE c.kind = 'cart' AND b.kind = 'buy'""",
        """SELECT c.device, c.ts, b.ts AS buys_ts, b.amount AS buys_amount
           FROM events c JOIN events b ON c.device = b.device AND b.ts > c.ts AND b.ts < c.ts + INTERVAL 1 MINUTE
           WHERE c.kind = 'cart' AND b.kind = 'buy'""",
        ["ts", "buys_ts"],
        {"buys": [{"type": "filter", "where": "kind = 'buy'"}]},
    ),
    "top-n": Query(
        [
            {"type": "top_n", "by": ["region"], "field": "value", "n": 5, "window": {"type": "tumbling", "size": "1m"}},
            {
                "type": "select",
                "fields": [{"field": name} for name in ("region", "window_start", "device", "value")]
                + [{"field": "rank", "as": "place"}],
            },
        ],
        """SELECT region, window_start, device, `value`, place FROM (
             SELECT *, ROW_NUMBER() OVER (
               PARTITION BY window_start, window_end, region ORDER BY `value` DESC, ts ASC) AS place
             FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '1' MINUTE))) WHERE place <= 5""",
        """SELECT region, time_bucket(INTERVAL 1 MINUTE, ts) AS window_start, device, value,
           row_number() OVER (PARTITION BY region, window_start ORDER BY value DESC, ts) AS place
           FROM events QUALIFY place <= 5""",
        ["region", "window_start", "place"],
    ),
    "match": Query(
        [
            {
                "type": "cql",
                "query": f"""SELECT * FROM input MATCH_RECOGNIZE (
                    PARTITION BY device {_MEASURES.replace("`", "")}
                    PATTERN (A B+ C) DEFINE B AS B.value < PREV(B.value), C AS C.value > PREV(C.value))""",
            }
        ],
        f"""SELECT * FROM events MATCH_RECOGNIZE (
              PARTITION BY device ORDER BY ts {_MEASURES} AFTER MATCH SKIP PAST LAST ROW PATTERN (A B+ C)
              DEFINE B AS B.`value` < COALESCE(LAST(B.`value`, 1), A.`value`), C AS C.`value` > LAST(B.`value`))""",
        _dips,
        ["ended"],
    ),
}
