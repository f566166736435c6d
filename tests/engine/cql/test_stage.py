"""The CQL stage beyond its results: clocks, changed references, limits, names and the plan view."""

import pytest

from osa.engine.durations import SECOND
from osa.engine.operators import base
from osa.engine.problems import Problem
from osa.engine.stages import build_plan, referenced, rename_field, rename_reference
from osa.runner.run import Run
from tests.engine.harness import chosen_rows, events, table

EVENTS, SCHEMA = events(["t", "k", "v"], [[time, "ab"[time % 2], time] for time in range(1, 2001)])
PRICES, PRICE_FIELDS = table(["k", "price"], [["a", 1], ["b", 2]])


def stages(query):
    return [{"type": "cql", "query": query}]


def plan_of(query):
    return build_plan(stages(query), SCHEMA, time_zone="UTC", references=lambda _: PRICE_FIELDS)


def rows(run, columns, *batch, **options):
    return chosen_rows(run.step(*batch, **options)[-1], run.plan.schema, ["event_time", *columns])


def test_an_instant_comes_out_once_the_clock_has_passed_it():
    run = Run(plan_of("select v from input [range 5]"), {})
    assert rows(run, ["operation"], EVENTS[:1], clock=SECOND) == []
    assert rows(run, ["operation"], clock=run.next_deadline()) == [[1, "insert"]]
    assert run.next_deadline() == 6 * SECOND + 1
    assert rows(run, ["operation"], clock=6 * SECOND) == []
    assert rows(run, ["operation"], clock=6 * SECOND + 1) == [[6, "delete"]]
    assert run.next_deadline() is None


@pytest.mark.parametrize(
    ("window", "expected"),
    [("", [[3, 3, 5]]), ("[rows 9]", [[3, 1, 2], [3, 1, 5], [3, 3, 5]])],
    ids=["a stream keeps its past", "a window is joined anew"],
)
def test_a_changed_reference_takes_effect_at_the_next_event(window, expected):
    plan = plan_of(f"select v, price from input {window} as e join prices on e.k = prices.k")
    before = Run(plan, {"prices": PRICES})
    assert rows(before, ["v", "price"], EVENTS[:2], clock=3 * SECOND) == [[1, 1, 2], [2, 2, 1]]
    after = Run(plan, {"prices": table(["k", "price"], [["a", 1], ["b", 5]])[0]}, before.snapshot())
    assert rows(after, ["v", "price"], EVENTS[2:3], end=True) == expected


@pytest.fixture
def _little_room(monkeypatch):
    monkeypatch.setattr(base, "SLACK_BYTES", 0)
    monkeypatch.setattr(base, "MAX_STATE_BYTES", 20_000)
    monkeypatch.setattr(base, "MAX_ROWS_AT_ONCE", 50_000)


@pytest.mark.usefixtures("_little_room")
@pytest.mark.parametrize(
    ("query", "advice"),
    [
        ("select a.v from input a join input b on a.v = b.v", "Give each stream in the query a window"),
        ("select distinct v from input", "Give each stream in the query a window"),
        ("select median(v) from input", "Give each stream in the query a window"),
        ("select v from input [rows 100000]", "shorten one"),
        ("rstream(select v from input [rows 50])", "ISTREAM in place of RSTREAM"),
        ("select a.v from input [range 999 slide 999] a, input [range 999 slide 999] b", "rows at once|shorten one"),
    ],
)
def test_a_query_stops_at_the_limit_with_advice(query, advice):
    with pytest.raises(Problem, match=advice) as raised:
        Run(plan_of(query), {}).step(EVENTS, end=True)
    assert raised.value.code == "limit"


@pytest.mark.usefixtures("_little_room")
@pytest.mark.parametrize(
    "query",
    [
        "select k, sum(v), max(v) from input group by k",
        "select v from input order by v desc rows 3",
        "select v, price from input left join prices on input.k = prices.k",
        "select v from input where k in (select k from prices)",
        "select count(*), sum(a.v) from input [partition by k rows 2] a join input [range 5] b on a.k = b.k",
    ],
)
def test_a_query_holds_no_more_than_it_needs(query):
    assert len(Run(plan_of(query), {"prices": PRICES}).step(EVENTS, end=True)[-1]) >= len(EVENTS)


@pytest.mark.parametrize(
    "query",
    [
        "select * from " + "(select * from " * 70 + "input" + ")" * 70,
        " union ".join(["select v from input"] * 101),
        "create view v0 as select * from input [now];"
        + "".join(f"create view v{n + 1} as select 1 as x from v{n} a, v{n} b;" for n in range(40))
        + "select * from v40",
        "select " + "case " * 30 + "v" + " when 1 then 2 when 2 then 1 end" * 30 + " from input",
    ],
    ids=["nesting", "sources", "views that double", "cases that double"],
)
def test_an_oversized_query_is_refused(query):
    with pytest.raises(Problem) as raised:
        plan_of(query)
    assert raised.value.code == "limit"


def test_a_problem_marks_its_place_and_offers_a_fix():
    query = "select k,\n  vv + 1 from input"
    with pytest.raises(Problem, match="Line 2, column 3") as raised:
        plan_of(query)
    assert (query[slice(*raised.value.span)], raised.value.suggestion) == ("vv", "v")


def test_it_names_items_but_not_its_views():
    query = "create view v as select * from [bus stops]; select * from input, v where k in (select k from routes)"
    assert referenced(stages(query)) == ["bus stops", "routes"]
    assert referenced(stages("select from")) == []


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("select old from old[now] where 'old' = k", "select old from [new one][now] where 'old' = k"),
        ("select old.k from old [rows 2], old as b", "select old.k from [new one] [rows 2] AS old, [new one] as b"),
    ],
)
def test_a_rename_carries_through(query, expected):
    assert rename_reference(stages(query), "old", "new one") == stages(expected)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("select V, v.v from input [range 5 on v] v", "select [a b], v.[a b] from input [range 5 on [a b] ] v"),
        ("select e.v, p.v from input e, prices p", "select e.[a b], p.v from input e, prices p"),
        ("select v from", "select v from"),
    ],
)
def test_a_renamed_field_carries_through(query, expected):
    assert rename_field(stages(query), 0, "v", "a b") == stages(expected)


def test_the_plan_filters_before_it_holds_and_reads_only_what_it_needs():
    plan = plan_of("istream(select k, count(*) as n from input [range 60] where k != 'x' group by k)")
    assert plan.explain()[0][1:] == [
        "1. Read the input",
        "2. Keep where k != 'x'",
        "3. Window [range 60]",
        "4. Summarize count(*), by k",
        "5. Select k, n",
        "6. Give the rows gained",
    ]
    assert plan.needed_fields() == {"k", "event_time"}
    assert plan.reach == 60 * SECOND + 1
    assert plan_of("select k from input [rows 5]").reach is None
