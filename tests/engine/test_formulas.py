import random

import pytest

from osa.engine.formulas import Scope
from osa.engine.formulas.conditions import condition_rows, condition_words
from osa.engine.formulas.syntax import MAX_DEPTH, renamed
from osa.engine.problems import Problem
from tests.engine.harness import events

FRAME, SCHEMA = events(["t", "x", "y"], [[0, 4, 2], [1, 1, 1], [2, None, 7], [3, 4, 2]])


def value_of(formula):
    return Scope(SCHEMA, "UTC").compile(formula).evaluate(FRAME)[0]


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
    with pytest.raises(Problem, match="too complex"):
        value_of("case " * 40 + "x" + " when 1 then 2 when 2 then 1 end" * 40)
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
