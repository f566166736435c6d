"""A condition over several events gives exactly what the formula language gives for the same values."""

import random
import re

import pytest

from tests.engine.matching.playing import results

VALUES = {
    "i": ("integer", [0, 1, -1, 7, -7, 49, 2**31, 3037000500, 2**53 + 1, 2**62, -(2**62), 2**63 - 1, -(2**63)]),
    "x": ("number", [0.0, -0.0, 0.1, 0.3, -2.5, 49.0, 7.0, 1e308, -1e308, 1e-320, 2.0**53]),
    "s": ("text", ["", "a", "ab", "B", "é", "z"]),
    "b": ("boolean", [True, False]),
    "w": ("timestamp", [0, 5, 1.5, 1_767_225_600, 253_402_000_000]),
    "d": ("duration", [0, 5, -5, 0.000001, 0.000003, 86_400_000, 9e12]),
}
FORMULAS = [
    *(f"A.{a} {sign} B.{b}" for sign in "+-*/%" for a, b in ("ii", "xx", "ix")),
    *(f"A.{a} {sign} B.{a}" for sign in ("=", "<", ">=") for a in VALUES),
    *("A.i != B.x", "A.s <= B.s", "A.x > B.i", "A.w - B.w", "A.w + B.d", "A.d + B.w", "A.w - B.d", "A.d - B.d"),
    *("A.d * B.x", "A.i * B.d", "A.d / B.i", "A.d / B.d", "A.w - B.w < '5s'", "A.w + B.d > '2026-01-01'"),
    *("-(A.i + B.i)", "abs(A.i - B.i)", "abs(A.x * B.x)", "abs(A.d + B.d)", "(A.x - B.x) ^ 2", "power(A.x, B.i)"),
    *("sqrt(A.x + B.x)", "floor(A.x / B.x)", "ceiling(A.x / B.x)", "A.b or B.b", "not (A.b and B.b)"),
    *(
        "A.i between B.x and 7",
        "A.s in (B.s, 'a')",
        "A.i not in (B.i, null)",
        "(A.x / B.x) is null",
        "A.i + B.i + null",
    ),
    *("coalesce(A.i, B.x, 3)", "nullif(A.s, B.s)", "greatest(A.s, B.s)", "least(A.i, B.x)", "if(A.b, B.i)"),
    *("case when A.b then B.s when B.b then A.s else 'no' end", "upper(A.s) || 'x' = upper(B.s) || 'x'"),
]
SUMMARIES = [
    *("sum(A.i)", "sum(A.x)", "sum(A.d)", "avg(A.x / 1e300)", "avg(A.i % 100)", "count(A.s)", "min(A.s)"),
    *("max(A.x)", "min(A.w)", "max(A.i)"),
]
TYPES = {name: type_ for name, (type_, _) in VALUES.items()}


def random_values(rng):
    return {name: rng.choice([*values, None]) for name, (_, values) in VALUES.items()}


def differing(formula, groups, expecting):
    """`expecting` are stages that give each group's last event the formula's value, as `wanted`.

    X keeps A from lying at a fixed distance, where Polars would compute the formula.
    """
    query = f"""SELECT * FROM input MATCH_RECOGNIZE (PARTITION BY k PATTERN (A+ X? B)
        DEFINE A AS part = 'A', X AS false,
            B AS part = 'B' AND (({formula}) = wanted OR ({formula}) IS NULL AND wanted IS NULL)
    )"""
    rows = [
        {"t": 0, "k": key, "part": "B" if at == len(group) - 1 else "A"} | values
        for key, group in enumerate(groups)
        for at, values in enumerate(group)
    ]
    agreeing = {key for (key,) in results([*expecting, {"type": "cql", "query": query}], rows, ["k"], TYPES)}
    return [group for key, group in enumerate(groups) if key not in agreeing]


@pytest.mark.parametrize("formula", FORMULAS)
def test_operations(formula):
    rng = random.Random(formula)
    wanted = re.sub(r"\bA\.", "previous_", formula).replace("B.", "")
    expecting = [
        {"type": "previous", "fields": list(VALUES)},
        {"type": "calculate", "fields": [{"name": "wanted", "formula": wanted}]},
    ]
    assert differing(formula, [[random_values(rng), random_values(rng)] for _ in range(400)], expecting) == []


@pytest.mark.parametrize("formula", SUMMARIES)
def test_summaries(formula):
    rng = random.Random(formula)
    fields = [{"name": "wanted", "formula": formula.replace("A.", "")}]
    expecting = [{"type": "summarize", "by": ["k"], "window": {"type": "running"}, "fields": fields}]
    groups = [[random_values(rng) for _ in range(rng.randint(1, 4))] + [dict.fromkeys(VALUES)] for _ in range(300)]
    assert differing(formula, groups, expecting) == []
