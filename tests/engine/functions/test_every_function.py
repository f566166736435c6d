"""What holds for each function in the registry."""

import json
import random
from contextlib import suppress

import polars as pl
import pytest

from osa.engine.formulas import Scope
from osa.engine.formulas.registry import FUNCTIONS, SHARED, Written
from osa.engine.problems import Problem
from osa.engine.schema import Element, Field, FieldType, Schema
from osa.engine.stages import build_plan
from tests.engine.harness import events, play

FRAME, SCHEMA = events(["t", "x", "y"], [[0, 4, 2], [1, 1, 1], [2, None, 7], [3, 4, 2]])
EXTREMES, _SCHEMA = events(
    ["t", "i", "x", "s", "b", "d", "l"],
    [
        [-62e9, 2**63 - 1, 1.7e308, "é%_\\(*", True, 9e12, [1, 2.5, "a", None, {"a": [1]}, [2]]],
        [253e9, -(2**63), -5e-324, "", False, -9e12, []],
        [0, 0, 0.0, "12", True, 0, ["a"]],
        [1772958600, 3, 0.25, "Asia/Tokyo", False, 60, [{"a": 1}, {"a": "2026-01-01"}]],
        [1e9, 10**9, 1e9, "2026-03-08 02:30", True, 1, [9e300, 9e300]],
        [1e9, None, None, None, None, None, None],
    ],
    {"d": "duration"},
)
LISTS = [Field(f"l_{each}", FieldType.LIST, (Element((), each),)) for each in FieldType]
EXTREMES = EXTREMES.with_columns(pl.col("l").alias(each.name) for each in LISTS)
SCOPE = Scope(Schema.of_events([*_SCHEMA, *LISTS]), "America/Chicago")

ATOMS = {
    FieldType.TEXT: ["s", "s", "'a'", "''", "'Europe/Oslo'"],
    FieldType.INTEGER: ["i", "i", "0", "-1", "2", "9223372036854775807"],
    FieldType.NUMBER: ["x", "x", "i", "0", "0.5", "-2.5", "3", "1e300", "1e9", "1e-6"],
    FieldType.BOOLEAN: ["b", "true", "false"],
    FieldType.TIMESTAMP: ["t", "t", "'2026-03-08'"],
    FieldType.DURATION: ["d", "interval '1h'"],
    FieldType.LIST: ["l", "list_of(1)", *(each.name for each in LISTS)],
}
WRITTEN = ["", "a", ",", "(.)", "$1$1", "$.a", "day", "month", "hour", "week", "MM", "Y", "Asia/Tokyo", "#,##0.00%"]
WRITTEN += ["990.9", "yyyy-mm-dd hh:mm", "YYYY-MM-DD HH24:MI", "yymm"]


def atom(kind, rng, shared):
    if isinstance(kind, Written):
        return f"'{rng.choice(WRITTEN)}'"
    named = {"whole": FieldType.NUMBER, "constant": FieldType.INTEGER, "shown": rng.choice(list(FieldType))}
    return "null" if rng.random() < 0.08 else rng.choice(ATOMS[(named | shared).get(kind, kind)])


def calls(function):
    """Calls in each of its forms, with arguments of the right types."""
    rng, name = random.Random(function.name), function.name
    spelled = {"between": "{} between {} and {}", "in": "{} in ({}, {})", "not": "not {}"}
    for form in function.forms:
        tried = {}
        for _ in range(1000):
            shared = {each: rng.choice(list(FieldType)) for each in SHARED}
            if (kinds := form.kinds(rng.randint(0, 6))) is None:
                continue
            arguments = [atom(kind, rng, shared) for kind in kinds]
            text = f"{name}({', '.join(arguments)})"
            with suppress(Problem, IndexError):
                if function.is_operator:
                    signed = f"{name} {{}}" if len(arguments) == 1 else f"{{}} {name} {{}}"
                    text = spelled.get(name, signed).format(*arguments)
                tried[text] = SCOPE.compile(text)
            if len(tried) == 10:
                break
        assert tried, form.usage
        yield from tried.items()


def each_function(wanted=lambda function: True):
    functions = [each for name, each in FUNCTIONS.items() if name == each.name and wanted(each)]
    return pytest.mark.parametrize("function", functions, ids=lambda function: function.name)


@each_function()
def test_it_gives_what_its_example_says(function):
    stage = {"type": "calculate", "fields": [{"name": "result", "formula": function.example}]}
    if function.is_summary:
        stage |= {"type": "summarize", "window": {"type": "tumbling", "size": "1m"}}
    plan = build_plan([stage], SCHEMA, time_zone="UTC", references=None)
    got = play(plan, FRAME)["result"][0]
    got = json.loads(got) if plan.schema["result"].type is FieldType.LIST else got
    assert function.help
    assert function.is_operator or function.name in function.example
    assert type(got) is type(function.gives)
    assert got == (pytest.approx(function.gives) if isinstance(got, float) else function.gives)


@each_function(lambda function: not function.is_summary)
@pytest.mark.filterwarnings("error")
def test_no_arguments_stop_it_or_give_a_value_of_the_wrong_type(function):
    """Whatever passes the type check evaluates, on the most awkward values, and the same for a row alone."""
    for text, formula in calls(function):
        try:
            values = formula.evaluate(EXTREMES)
            alone = pl.concat([formula.evaluate(row) for row in [EXTREMES.clear(), *EXTREMES.iter_slices(1)]])
        except BaseException as error:
            raise AssertionError(f"{text}: {error}") from error
        assert values.dtype == formula.type.dtype, text
        assert values.dtype != pl.Float64 or values.is_finite().all(), text
        assert values.equals(alone), text
        if formula.type is FieldType.LIST:
            assert all(isinstance(json.loads(each), list) for each in values.drop_nulls()), text
        if formula.type is FieldType.TIMESTAMP:
            assert all(1 <= each.year <= 9999 for each in values.drop_nulls()), text
