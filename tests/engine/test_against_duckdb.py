"""Random explorations over random events give what DuckDB gives for the same question in SQL."""

import random

import duckdb
import pytest

from osa.engine.operators import base
from osa.engine.stages import build_plan
from tests.engine.harness import assert_same, events, plain_rows, play, table

COLUMNS = ["t", "seq", "k", "g", "n", "x", "s"]
TYPES = {"k": "text", "g": "integer", "n": "integer", "x": "number", "s": "text"}
PRICES = (["k", "price"], [["a", 1.5], ["b", 2.0], ["b", -4.0], [None, 9.0]])

# In SQL, {o} orders an aggregate's input, and {w} is the window, if there is one.
SUMMARIES = {
    "count(*)": "count(*) {w}",
    "count(s)": "count(s) {w}",
    "count_distinct(s)": "count(distinct s) {w}",
    "count_distinct(x)": "count(distinct x) {w}",
    "sum(n)": "sum(n) {w}",
    "sum(x * n)": "sum(x * n) {w}",
    "avg(x)": "avg(x) {w}",
    "max(n) - min(x)": "max(n) {w} - min(x) {w}",
    "min(s)": "min(s) {w}",
    "max(s)": "max(s) {w}",
    "first(s)": "arg_min(s, seq) {w}",
    "last(n)": "arg_max(n, seq) {w}",
    "list(n)": "list(n {o}) filter (n is not null) {w}",
    "stddev(x)": "stddev_samp(x) {w}",
    "variance(n)": "var_samp(n) {w}",
    "median(n)": "quantile_cont(n::double, 0.5) {w}",
    "quantile(x, 0.9)": "quantile_cont(x, 0.9) {w}",
    "correlation(x, n)": "nullif(corr(x, n) {w}, 'nan'::double)",
}


def random_rows(rng):
    def maybe(value):
        return None if rng.random() < 0.15 else value

    time, rows = rng.randint(-40, 40), []
    for seq in range(rng.randint(1, 120)):
        time += rng.choice([0, 0, 1, 1, 1, 2, 3, 17])
        keys = [maybe(rng.choice("abc")), maybe(rng.randint(0, 1))]
        words = maybe(rng.choice(["", "ab", "abc", "B", "é", "a longer piece of text"]))
        rows.append([time, seq, *keys, maybe(rng.randint(-5, 9)), maybe(rng.randint(-40, 40) / 4), words])
    return rows


def number(rng, depth):
    """A numeric formula, which reads the same in SQL but for division by zero."""
    if not depth:
        return (rng.choice(["n", "x", "g", "2", "0.5e0"]),) * 2
    (a, sql_a), (b, sql_b), (c, sql_c) = number(rng, depth - 1), number(rng, depth - 1), condition(rng, depth - 1)
    form = rng.choice(["({} + {})", "({} - {})", "({} * {})", "coalesce({}, {})", "greatest({}, {})", "abs({} - {})"])
    if rng.random() < 0.2:
        return f"case when {c} then {a} else {b} end", f"case when {sql_c} then {sql_a} else {sql_b} end"
    if rng.random() < 0.2:
        return f"({a} / {b})", f"({sql_a} / nullif({sql_b}, 0))"
    return form.format(a, b), form.format(sql_a, sql_b)


def condition(rng, depth):
    if not depth:
        return (rng.choice(["s like 'a%'", "k in ('a', 'c')", "s is not null", "n between -2 and 7", "s < 'b'"]),) * 2
    if rng.random() < 0.4:
        parts, form = (number(rng, depth - 1), number(rng, depth - 1)), f"{{}} {rng.choice(['<', '>=', '!='])} {{}}"
    else:
        parts = (condition(rng, depth - 1), condition(rng, depth - 1))
        form = rng.choice(["({} or {})", "({} or not {})", "({} and {})"])
    return tuple(form.format(a, b) for a, b in zip(*parts, strict=True))


def leading_stage(rng, sql):
    (value, sql_value), (holds, sql_holds) = number(rng, 2), condition(rng, 2)
    setting = [{"name": "x", "formula": f"floor({value} * 4) / 4"}]
    sql_value = f"floor({sql_value} * 4) / 4 + 0"
    return rng.choice(
        [
            ({"type": "filter", "where": holds}, f"from ({sql}) where {sql_holds}"),
            ({"type": "calculate", "fields": setting}, f"select * replace ({sql_value} as x) from ({sql})"),
            (
                {"type": "rules", "rules": [{"when": holds, "set": setting}]},
                f"select * replace (if({sql_holds}, {sql_value}, x) as x) from ({sql})",
            ),
        ]
    )


def lookup_stage(rng, sql):
    keep = rng.choice(["all", "matched"])
    joined = (
        f"({sql}) e {'left' if keep == 'all' else ''} join (select *, row_number() over () r from prices) p using (k)"
    )
    stage = {"type": "lookup", "reference": "prices", "on": [{"left": "k", "right": "k"}], "keep": keep}
    return stage, f"select e.* replace (row_number() over (order by seq, r) as seq), price from {joined}"


def summary_stage(rng, sql):
    """The stage, its SQL, and the columns that the SQL gives."""
    by, chosen = rng.choice([[], ["k"], ["g"], ["k", "g"]]), rng.sample(sorted(SUMMARIES), 4)
    size, every, kind = rng.randint(1, 25), rng.randint(1, 12), rng.choice(range(6))
    names, keys = [f"r{index}" for index in range(len(chosen))], "".join(f"{key}, " for key in by)
    partition = f"partition by {', '.join(by)}" if by else ""
    window = [
        {"type": "tumbling", "size": f"{size}s"},
        {"type": "hopping", "size": f"{size}s", "every": f"{every}s"},
        {"type": "session", "gap": f"{every}s"},
        {"type": "sliding", "size": f"{size}s"},
        {"type": "rows", "size": size},
        {"type": "running"},
    ][kind]
    fields = [{"name": name, "formula": formula} for name, formula in zip(names, chosen, strict=True)]
    stage = {"type": "summarize", "by": by, "window": window, "fields": fields}
    summaries = ", ".join(SUMMARIES[formula] for formula in chosen)
    if kind >= 3:
        frame = [
            f"t * 1000 + seq range t * 1000 + seq - (t - {size - 1}) * 1000",
            f"seq rows {size - 1}",
            "seq rows unbounded",
        ]
        over = f"over ({partition} order by {frame[kind - 3]} preceding)"
        return stage, f"select t, {summaries.format(o='', w=over)} from ({sql}) order by seq", ["event_time", *names]
    if kind == 2:
        begins = f"select *, t - lag(t, 1, -999) over ({partition} order by seq) >= {every} as begins from ({sql})"
        source = f"(select *, sum(begins::int) over ({partition} order by seq) as w from ({begins}))"
        bounds = f"min(t), max(t) + {every} as stop"
    else:
        starts = f"select range * {every if kind else size} as w from range(-99, 2200)"
        source = f"({sql}) join ({starts}) on t - w between 0 and {size - 1}"
        bounds = f"w, w + {size} as stop"
    summaries = summaries.format(o="order by seq", w="")
    sql = f"select {keys}{bounds}, {summaries} from {source} group by {keys}w order by stop, min(seq)"
    return stage, sql, [*by, "window_start", "window_end", *names]


@pytest.mark.parametrize("seed", range(200))
def test_a_random_exploration(seed, monkeypatch):
    rng = random.Random(seed)
    rows, stages, sql = random_rows(rng), [], "from events"
    for make in [leading_stage] * rng.randint(0, 2) + [lookup_stage] * (rng.random() < 0.3):
        stage, sql = make(rng, sql)
        stages.append(stage)
    stage, sql, columns = summary_stage(rng, sql)

    with duckdb.connect(config={"threads": 1}) as database:
        database.register("events", table(COLUMNS, rows, TYPES | {"t": "integer"})[0].to_arrow())
        database.register("prices", table(*PRICES)[0].to_arrow())
        want = [list(row) for row in database.sql(sql).fetchall()]

    if rng.random() < 0.5:
        monkeypatch.setattr(base, "SLACK_BYTES", 0)
    delays = {row[0]: rng.randint(0, 5) for row in rows}  # events of one time stay in their order
    frame, schema = events(COLUMNS, sorted(rows, key=lambda row: row[0] + delays[row[0]]), TYPES)
    prices, price_schema = table(*PRICES)
    plan = build_plan([*stages, stage], schema, time_zone="UTC", references=lambda _: price_schema)
    got = play(plan, frame, {"prices": prices}, rng.choice([1, 3, 10, 1000]), rng.random() < 0.4, tolerance=5_000_000)
    assert_same(plain_rows(got.select(columns), plan.schema), want)
