"""Queries give what the plain model gives, over every kind of window, ties, nulls, batch sizes and restores."""

import os
import random
from collections import Counter
from itertools import dropwhile

import pytest

from osa.engine.operators import base
from osa.engine.operators.relations import query as query_operator
from osa.engine.schema import EVENT_TIME
from tests.engine.cql import model
from tests.engine.cql.model import COLUMNS, TYPES, Window
from tests.engine.harness import assert_same, chosen_rows, events, run_stages, table

SEEDS = range(int(os.environ.get("OSA_TEST_SEEDS", 3)))
QUERIES = [
    "select id from {a}",
    "select k, v + 1 from {a} where x > -1",
    "select distinct k, g from {a}",
    "select k from {a} group by k",
    "select k, count(*), count(v), sum(v), avg(x), min(s), max(v) from {a} group by k",
    "select g, first(v), last(s), list(v), count(distinct v), median(x) from {a} group by g",
    "select g, variance(x), correlation(x, v) from {a} group by g",
    "select count(*), sum(x), max(s), count(distinct k), median(v) from {a}",
    "select v % 2 as odd, k, sum(v) as total from {a} where g = 1 or x < 1 group by odd, k having count(*) > 1",
    "select n, count(*), min(k) from (select k, g, count(*) as n from {a} group by k, g) as s group by n",
    "select id, v from {a} order by v desc nulls last, id rows 3",
    "select k from {a} order by s desc nulls first, x nulls last, id desc rows 2",
    "select k, g, sum(v) as total from {a} group by k, g order by total nulls last, 1 nulls last, 2 nulls last rows 2",
    "select a.id, b.id from {a} as a, {b} as b where a.k = b.k and a.v < b.v and b.g = 1",
    "select a.id, c.id from {a} as a join {c} as c on a.k = c.k and a.v = c.x",
    "select a.k, b.g from {a} as a join {b} as b on a.v > b.v + 3",
    "select a.id, b.id from {a} as a left join {b} as b on a.k = b.k and a.g = 1 and b.v > 1 where a.x < 2",
    "select a.id from {a} as a left join {b} as b on a.k = b.k and a.x < b.x where b.id is null",
    "select a.id, b.id from {a} as a right join {b} as b on a.s = b.s and a.v > 0 where b.g = 0",
    "select a.id, b.id from {a} as a full join {b} as b on a.k = b.k and a.v <= b.v and b.g = 1",
    "select a.k, count(b.id), sum(b.v), max(a.x) from {a} as a left join {b} as b on a.g = b.g group by a.k",
    "select a.id, b.id, c.id from {a} as a left join {b} as b on a.v = b.v join {c} as c on c.s = a.s and c.g = a.g",
    "select p.n, q.n, count(*), max(q.k) from (select k, count(*) as n from {a} group by k) as p "
    "full join (select k, count(*) as n from {b} group by k) as q on p.k = q.k group by p.n, q.n",
    "select a.id, ref.id from {a} as a join ref on a.k = ref.k and a.v > ref.v",
    "select a.id, ref.id from {a} as a left join ref on a.v = ref.v",
    "select a.id, ref.id from ref left join {a} as a on a.v = ref.v",
    "select ref.g, sum(a.v), count(*) from ref, {a} as a where a.k = ref.k group by ref.g",
    "select k, v from {a} union all select s, x from {b}",
    "select k from {a} union select k from {b} union select s from {c}",
    "select k, max(v) from (select k, v from {a} union all select k, v from {b}) as u group by k",
    "select k, g from {a} except select k, g from {b}",
    "select k, g from {a} intersect select k, g from {b}",
    "select v from {a} except select v from ref",
    "select id from {a} where v in (select v from {b} where g = 1)",
    "select id from {a} where v not in (select v from {b} where x > 0)",
    "select id from {a} where v not in (select v from ref where v is not null)",
    "select id, v in (select b.v from {b} as b where b.k = a.k) from {a} as a",
    "select id from {a} as a where exists (select * from {b} as b where b.k = a.k and b.v > a.v)",
    "select id from {a} as a where g = 0 or not exists (select 1 from {b} as b where b.s = a.s and a.v > 1)",
    "select k, sum(v) from {a} as a where not exists (select * from {c} as c where c.v > a.v) group by k",
    "select k, count(*) from {a} group by k having count(*) in (select count(*) from {b} group by g)",
    "select k, count(*) from {a} as a group by k having exists (select * from {b} as b where b.k = a.k)",
    "select id from {a} where k in (select k from {b} where v in (select v from {c}))",
]
WINDOWS = [
    lambda n: Window(),
    lambda n: Window(range=n() + 1),
    lambda n: Window(range=2 * n(), slide=n()),
    lambda n: Window(rows=n()),
    lambda n: Window(rows=n(), slide=n()),
    lambda n: Window(range=n(), on="v"),
    lambda n: Window(by="k", range=n(), on="x"),
    lambda n: Window(rows=n(), range=n()),
    lambda n: Window(by="k", rows=n()),
    lambda n: Window(by="g", rows=n(), slide=n()),
    lambda n: Window(by="k", rows=n(), range=2 * n(), slide=n()),
]


@pytest.fixture(autouse=True)
def _small_steps(monkeypatch):
    """So that these few events are enough to drop old state, and to be taken in several stretches."""
    monkeypatch.setattr(base, "SLACK_BYTES", 0)
    monkeypatch.setattr(query_operator, "_FEWEST_EVENTS", 7)


def random_events(rng, first_id, count):
    def maybe(value):
        return None if rng.random() < 0.12 else value

    time, rows = -3, []
    for index in range(count):
        time += rng.choice([0, 0, 0, 1, 1, 1, 2, 5])
        values = [rng.choice("ab"), rng.randint(0, 1), rng.randint(-1, 5), rng.randint(-4, 4) / 2]
        rows.append([time, first_id + index, *map(maybe, values), maybe(rng.choice(["a", "ab", "b", "", "é"]))])
    return rows


def check(rng, query, windows):
    own, other, reference = (random_events(rng, *each) for each in ((0, 26), (100, 16), (200, 5)))
    inputs = {name: ("other" if name == "b" else "input", windows[name]) for name in "abc" if f"{{{name}}}" in query}
    kind = rng.choice(["istream", "dstream", "rstream", None])
    text = query.format(**{name: f"{stream} {window}" for name, (stream, window) in inputs.items()})
    stages = [{"type": "cql", "query": f"{kind}({text})" if kind else text}]
    streams = {"own": events(COLUMNS, own, TYPES), "other": events(COLUMNS, other, TYPES)}
    runs = []
    for options in ({}, rng.choice([{"batch_size": 1}, *({"batch_size": n, "restore": True} for n in (3, 5))])):
        got, schema = run_stages(stages, streams, {"ref": table(COLUMNS, reference, TYPES)}, **options)
        runs.append(chosen_rows(got, schema, [EVENT_TIME, *schema.names[:-1]]))
    assert_same(runs[1], runs[0])
    rows = runs[0]
    if "operation" not in schema:
        rows = [[time, None if kind else "insert", *values] for time, *values in rows]
    assert [row[:2] for row in rows] == sorted(row[:2] for row in rows) if not kind else got[EVENT_TIME].is_sorted()

    def named(rows):
        return [dict(zip(COLUMNS, row, strict=True)) for row in rows]

    tables = {name: (named(own if stream == "input" else other), window) for name, (stream, window) in inputs.items()}
    relations = model.relation_at_each_instant(query, tables, named(reference))
    if query.startswith("select count(*)"):  # it has no row until the window has had one
        relations = dropwhile(lambda each: next(iter(each[1]))[0] == 0, relations)
    assert Counter(map(model.comparable, rows)) == model.results(kind, relations), stages[0]["query"]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("index", range(len(QUERIES)))
def test_query(index, seed):
    rng = random.Random(f"{index} {seed}")
    some = [WINDOWS[:1], WINDOWS[1:5], WINDOWS[5:], WINDOWS][seed if seed < 3 else 3]  # each way in which rows leave
    windows = {name: rng.choice(some if name == "a" else WINDOWS)(lambda: rng.randint(1, 4)) for name in "abc"}
    check(rng, QUERIES[index], windows)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("index", range(len(WINDOWS)))
def test_window(index, seed):
    rng = random.Random(f"window {index} {seed}")
    check(rng, QUERIES[0], {"a": WINDOWS[index](lambda: rng.randint(1, 4))})
