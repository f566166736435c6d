"""The benchmark's queries: as stages, as Flink SQL, and as the DuckDB query that checks them both."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Query:
    stages: list[dict[str, Any]]
    flink: str
    expected: str
    keys: list[str]  # the fields that tell its results apart


def _summarize(by: str, window: dict[str, str], **fields: str) -> list[dict[str, Any]]:
    summaries = [{"name": name, "formula": formula} for name, formula in fields.items()]
    return [{"type": "summarize", "by": [by], "window": window, "fields": summaries}]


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
}
