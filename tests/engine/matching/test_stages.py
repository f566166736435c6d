"""The stages on the matcher give what their definitions say, over ties, nulls, batch sizes and restores."""

import random
from math import inf

import pytest

from tests.engine.matching import model
from tests.engine.matching.playing import check, random_events

FIRSTS = {
    "v < 3": lambda e: e["v"] is not None and e["v"] < 3,
    "s = 'x'": lambda e: e["s"] == "x",
    "true": lambda e: True,
}


def known(*values):
    return None not in values


THENS = {
    "v >= 2": lambda a, b: known(b["v"]) and b["v"] >= 2,
    "v > first_v + 1": lambda a, b: known(a["v"], b["v"]) and b["v"] > a["v"] + 1,
    "first_v * 2 >= v and s = 'y'": lambda a, b: known(a["v"], b["v"]) and a["v"] * 2 >= b["v"] and b["s"] == "y",
    "v < first_v and s != first_s": lambda a, b: (
        known(a["v"], b["v"], a["s"], b["s"]) and b["v"] < a["v"] and a["s"] != b["s"]
    ),
    "S = FIRST_S and v > 1": lambda a, b: known(a["s"], b["v"]) and a["s"] == b["s"] and b["v"] > 1,
    "contains('xy yz', first_s || s)": lambda a, b: known(a["s"], b["s"]) and a["s"] + b["s"] in "xy yz",
    "first_v is null or v = 5": lambda a, b: a["v"] is None or b["v"] == 5,
    "first_v = 1": lambda a, b: a["v"] == 1,
    "event_time - first_event_time >= '2s'": lambda a, b: b["t"] - a["t"] >= 2,
}


def keyed(rng, rows):
    by, silence = rng.choice([[], ["k"]]), rng.choice([inf, inf, 3, 6])
    return {"by": by} | ({"forget_after": f"{silence}s"} if silence < inf else {}), model.grouped(rows, by, silence)


def moving(sign):
    return lambda events, start, labels: (
        sign * (events[start + len(labels) - 1]["v"] - events[start + len(labels) - 2]["v"]) > 0
    )


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(("kind", "sign"), [("up_trend", 1), ("down_trend", -1), ("w", -1), ("inverse_w", 1)])
def test_shapes(kind, sign, seed):
    rng = random.Random(f"{kind}{seed}")
    rows, span, steps = random_events(rng, 60), rng.choice([inf, 4, 12]), rng.randint(1, 3)
    settings, groups = keyed(rng, rows)
    stage = {"type": kind, "field": "v"} | settings | ({"within": f"{span}s"} if span < inf else {})
    turns = {}
    if "trend" in kind:
        stage["steps"], pattern = steps, ("row", ["S", *"A" * steps])
    else:
        turns = {"first_turn": "A", "middle_turn": "B", "second_turn": "C"}
        pattern = ("row", ["S", *(("repeat", leg, 1, None, True) for leg in "ABC"), "D"])
    valued = [[each for each in group if known(each["v"])] for group in groups]
    changes = [[each for at, each in enumerate(group) if not at or each["v"] != group[at - 1]["v"]] for group in valued]
    query = model.Query(
        pattern, {"A": moving(sign), "B": moving(-sign), "C": moving(sign), "D": moving(-sign)}, span=span
    )
    expected = [
        [
            found.time,
            found.of("ABCD")[-1]["id"],
            found.of("S")[0]["t"],
            *(found.of(leg)[-1]["v"] for leg in ("S", *turns.values())),
        ]
        for found in model.matches(query, changes, rows[-1]["t"])
    ]
    check(stage, rows, ["event_time", "id", "started_at", "start_value", *turns], expected, rng)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("then", THENS)
@pytest.mark.parametrize("kind", ["followed_by", "not_followed_by"])
def test_sequences(kind, then, seed):
    rng = random.Random(f"{kind}{then}{seed}")
    rows, span, first = random_events(rng, 40), rng.choice([2, 5, 15]), rng.choice(list(FIRSTS))
    settings, groups = keyed(rng, rows)
    expected = []
    for group in groups:
        for at, a in enumerate(group):
            b = next((b for b in group[at + 1 :] if b["t"] - a["t"] < span and THENS[then](a, b)), None)
            if FIRSTS[first](a) and kind == "followed_by" and b:
                expected.append([b["t"], a["id"], a["t"], b["id"], a["s"]])
            elif FIRSTS[first](a) and kind == "not_followed_by" and not b and a["t"] + span <= rows[-1]["t"]:
                expected.append([a["t"] + span, a["id"], a["t"]])
    columns = ["first_id", "started_at", "id", "first_s"] if kind == "followed_by" else ["id", "started_at"]
    stage = {"type": kind, "first": first, "then": then, "within": f"{span}s"} | settings
    check(stage, rows, ["event_time", *columns], sorted(expected, key=lambda row: row[:2]), rng)
