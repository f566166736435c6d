"""A stage of every kind, with each of the settings that change how far back it looks, and random events for them."""

import polars as pl

from osa.engine.durations import SECOND
from osa.engine.schema import Field, FieldType, Schema
from tests.runtime.examples import keep, total

SCHEMA = Schema.of_events([Field("key", FieldType.TEXT), Field("n", FieldType.INTEGER)])
TUMBLING, HOPPING = {"type": "tumbling", "size": "10s"}, {"type": "hopping", "size": "15s", "every": "5s"}
SLIDING, ROWS = {"type": "sliding", "size": "8s"}, {"type": "rows", "size": 5}
ON = [{"left": "key", "right": "key"}]


def frame_of(chance, seconds):
    rows = [(chance.choice("abc"), chance.randrange(10), second * SECOND) for second in seconds]
    return pl.DataFrame(rows, SCHEMA.names, orient="row").cast(SCHEMA.empty().schema)


def keyed(kind, **settings):
    return {"type": kind, "by": ["key"], **settings}


def cql(query):
    return {"type": "cql", "query": query}


def matching(pattern, before="", measures="first(A.n) as a, last(B.n) as b", define="A as n > 4, B as n < 5"):
    clause = f"partition by key measures {measures} {before} pattern {pattern} define {define}"
    return cql(f"select * from input match_recognize ({clause}) as m")


SEQUENCE = {"first": "n > 6", "then": "n < 3", "within": "6s"}
JOIN = {"type": "join", "stream": "other", "on": ON, "within": "4s"}
SPLIT = {"type": "calculate", "fields": [{"name": "parts", "formula": "split(key || ',z', ',')"}]}

WITH_OTHER = [
    [JOIN | {"where": "n > other_n"}],
    [JOIN | {"keep": "all"}, total(TUMBLING, ["key"], "count(other_n)")],
    [JOIN | {"type": "left_outer_join", "stream": "own", "where": "n > own_n"}],
    [total(TUMBLING, ["key"]), JOIN],
    [{"type": "union", "stream": "other"}],
    [{"type": "union", "stream": "other"}, keyed("missing_event", within="3s")],
    [{"type": "lookup", "reference": "other", "on": ON}],
    [cql("istream(select a.n, b.n as m from input [range 5] as a, other [range 3] as b where a.key = b.key)")],
    [cql("select a.n, b.n as m from input [range 2] as a left join other [range 6] as b on a.key = b.key")],
    [cql("dstream(select key from input [range 4] except select key from other [range 3])")],
    [cql("istream(select n from input [now] where n in (select n from other [range 9]))")],
]
ALONE = [
    [keep("n > 3"), {"type": "select", "fields": [{"field": "n"}]}],
    [{"type": "rules", "rules": [{"name": "high", "when": "n > 5", "set": [{"name": "n", "formula": "5"}]}]}],
    [SPLIT, {"type": "expand", "field": "parts"}],
    [keep("n > 0"), total(TUMBLING, ["key"]), total("20s", formula="sum(total)")],
    [total(TUMBLING, ["n"], "count(*)") | {"keep_empty": True}],
    [total(HOPPING, ["key"])],
    [total({"type": "session", "gap": "3s"}, ["key"])],
    [total(SLIDING, ["key"]) | {"forget_after": "4s"}],
    [total(ROWS, ["key"])],
    [total({"type": "running"}, ["key"]) | {"forget_after": "5s"}],
    [keyed("previous", fields=["n"])],
    [keyed("previous", fields=["n"], forget_after="4s")],
    [keyed("previous", fields=["n"], ago="3s", forget_after="3s")],
    [keyed("change", fields=["n"], forget_after="4s")],
    [keyed("top_n", field="n", n=2, window=HOPPING)],
    [keyed("bottom_n", field="n", n=2, window=TUMBLING)],
    [keyed("up_trend", field="n", steps=1, within="6s")],
    [keyed("down_trend", field="n", steps=2)],
    [keyed("w", field="n", within="20s")],
    [keyed("inverse_w", field="n")],
    *([keyed("fluctuation", field="n", percent=30, within="6s", against=each)] for each in ("first", "mean", "last")),
    [keyed("anomaly", field="n", history=4, deviations=1)],
    [{"type": "kmeans_anomaly", "fields": ["n"], "clusters": 2, "window": HOPPING, "deviations": 1}],
    [keyed("eliminate_duplicates", within="5s")],
    [keyed("detect_duplicates", within="5s")],
    [keyed("followed_by", **SEQUENCE)],
    [keyed("followed_by", **SEQUENCE | {"then": "n < first_n - 3"}, forget_after="3s")],
    [keyed("not_followed_by", **SEQUENCE)],
    [keyed("not_preceded_by", **SEQUENCE)],
    [keyed("missing_event", within="4s")],
    [keyed("missing_event", within="4s", forget_after="2s")],
    [keyed("sustained", when="n > 2", **{"for": "4s"})],
    [keyed("alarm", clear="n < 2", **{"raise": "n > 7"})],
    [keyed("median", field="n", window=TUMBLING)],
    [keyed("quantile", field="n", window=SLIDING)],
    [keyed("stddev", field="n", window=HOPPING)],
    [keyed("correlation", field="n", other="n", window=ROWS)],
    [matching("(A+ B) within 6")],
    [matching("(A+ B+) within 6", "all matches")],
    [matching("(A+ B+) within 6", "after match skip to next row")],
    [matching("(A B) within 6", "after match skip to next row", define="A as n > prev(n), B as n < 5")],
    [matching("(A B*) duration 4", "include timer events")],
    [cql("istream(select key, sum(n) as s from input [range 6 slide 3] group by key)")],
    [cql("rstream(select count(*) as c from input [range 3])")],
    [cql("dstream(select n from input [partition by key rows 3 range 7])")],
    [cql("dstream(select n from input [rows 4 slide 3])")],
    [cql("select distinct n from input [range 5]")],
    [cql("select key, n from input [range 8] order by n desc rows 2")],
    [cql("select distinct n, key from input")],
]


def label(stages):
    return " ".join(stage["type"] for stage in stages)
