import json
import random
from contextlib import suppress

import polars as pl
import pytest

from osa.engine.formulas import Scope
from osa.engine.formulas.conditions import condition_rows, condition_words
from osa.engine.formulas.registry import FUNCTIONS
from osa.engine.formulas.syntax import MAX_DEPTH, renamed
from osa.engine.problems import Problem
from osa.engine.schema import FieldType
from osa.engine.stages import build_plan
from tests.engine.harness import events, play

FRAME, SCHEMA = events(["t", "x", "y"], [[0, 4, 2], [1, 1, 1], [2, None, 7], [3, 4, 2]])
EXTREMES, EXTREME_SCHEMA = events(
    ["t", "i", "x", "s", "b", "d", "l"],
    [
        [-62e9, 2**63 - 1, 1.7e308, "é%_\\", True, 9e12, [1]],
        [253e9, -(2**63), -5e-324, "", False, -9e12, []],
        [0, 0, 0.0, "12", True, 0, ["a"]],
        [1e9, None, None, None, None, None, None],
    ],
    {"d": "duration"},
)


def value_of(formula):
    return Scope(SCHEMA, "UTC").compile(formula).evaluate(FRAME)[0]


@pytest.mark.parametrize("function", {each.name: each for each in FUNCTIONS.values()}.values(), ids=lambda f: f.name)
def test_each_function_gives_what_its_example_says(function):
    stage = {"type": "calculate", "fields": [{"name": "result", "formula": function.example}]}
    if function.is_summary:
        stage |= {"type": "summarize", "window": {"type": "tumbling", "size": "1m"}}
    plan = build_plan([stage], SCHEMA, time_zone="UTC", references=None)
    got = play(plan, FRAME)["result"][0]
    got = json.loads(got) if plan.schema["result"].type is FieldType.LIST else got
    assert function.help
    assert type(got) is type(function.gives)
    assert got == (pytest.approx(function.gives) if isinstance(got, float) else function.gives)


@pytest.mark.parametrize("name", sorted({each.name for each in FUNCTIONS.values() if not each.is_summary}))
def test_no_arguments_stop_a_function_or_give_a_value_of_the_wrong_type(name):
    """Whatever passes the type check evaluates, on the most awkward values, and the same for a row alone."""
    rng, function = random.Random(name), FUNCTIONS[name]
    atoms = [*EXTREME_SCHEMA.names, "null", "0", "-1", "2.5", "1e300", "'a'", "true", "interval '1h'", "'2026-03-08'"]
    spelled = {"between": "{} between {} and {}", "in": "{} in ({}, {})", "not": "not {}"}.get(
        name, f"{{}} {name} {{}}"
    )
    scope, tried = Scope(EXTREME_SCHEMA, "America/Chicago"), {}
    for _ in range(1500):
        arguments = rng.choices(atoms, k=3 if function.is_operator else rng.randint(0, 3))
        text = spelled.format(*arguments) if function.is_operator else f"{name}({', '.join(arguments)})"
        with suppress(Problem):
            tried[text] = scope.compile(text)
        if len(tried) == 60:
            break
    assert tried
    for text, formula in tried.items():
        values = formula.evaluate(EXTREMES)
        assert values.dtype == formula.type.dtype, text
        assert values.dtype != pl.Float64 or values.is_finite().all(), text
        alone = pl.concat([formula.evaluate(row) for row in EXTREMES.iter_slices(1)])
        assert values.equals(alone), text


def test_text_that_is_no_formula_is_a_problem_with_a_place():
    rng = random.Random(1)
    pieces = [
        *"()[]'\",+-*/%=<>!|&^.;é\n\x00",
        " x ",
        " 1 ",
        " and ",
        " not ",
        " in ",
        " case ",
        " when ",
        " end ",
        "if(",
    ]
    refused = 0
    for _ in range(3000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 8)))
        try:
            value_of(text)
        except Problem as problem:
            refused += 1
            assert problem.code == "incomplete" or 0 <= problem.span[0] <= problem.span[1] <= len(text), text
    assert refused > 2000


def test_long_and_deep_formulas_work_up_to_their_limits():
    assert value_of("round(" * MAX_DEPTH + "x" + ")" * MAX_DEPTH) == 4
    assert value_of(" or ".join(f"x = {n}" for n in range(2000))) is True
    assert value_of(f"x in ({', '.join(map(str, range(10_000)))})") is True
    assert value_of("case " + " ".join(f"when x = {n} then {-n}" for n in range(1000)) + " end") == -4
    with pytest.raises(Problem, match="nests more than"):
        value_of("abs(" * 5000 + "x" + ")" * 5000)
    with pytest.raises(Problem, match="longer than"):
        value_of("1" + " + 1" * 50_000)


def test_a_problem_offers_its_fix():
    with pytest.raises(Problem) as raised:
        value_of("1 + event_tim")
    assert (raised.value.span, raised.value.suggestion) == ((4, 13), "event_time")


def test_a_condition_reads_as_rows_and_words():
    text = "=[a b] >= -2 and (c not in ('x', 'y') or not contains(c, 'z') or (a + 1) * 2 > b) and d is not null"
    assert condition_rows(text) == {
        "all": [
            {"field": "a b", "op": ">=", "values": [-2]},
            {
                "any": [
                    {"field": "c", "op": "not in", "values": ["x", "y"]},
                    {"field": "c", "op": "not contains", "values": ["z"]},
                    {"formula": "(a + 1) * 2 > b"},
                ]
            },
            {"field": "d", "op": "is not null", "values": []},
        ]
    }
    assert condition_words(text) == (
        "a b ≥ -2 and (c is none of “x”, “y” or c does not contain “z” or (a + 1) * 2 > b) and d is not empty"
    )


def test_a_rename_touches_only_that_field():
    assert renamed("day(Day) + [day] + days || 'day'", "day", "end") == "day([end]) + [end] + days || 'day'"
    assert renamed("not[a]and b", "a", "c") == "not c and b"
