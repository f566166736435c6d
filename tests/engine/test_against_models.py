"""Each stage gives what its plain model gives, over ties, nulls, batch sizes and restores."""

import random

import pytest

from osa.engine.operators import base
from tests.engine import models
from tests.engine.harness import assert_same, chosen_rows, events, run_stages

COLUMNS = ["t", "id", "k", "g", "v", "x", "s"]
TYPES = {"k": "text", "g": "integer", "v": "integer", "x": "number", "s": "text"}
TOTALS = [{"name": "total", "formula": "sum(v)"}, {"name": "kinds", "formula": "count_distinct(v)"}]


def random_events(rng, first_id):
    def maybe(value):
        return None if rng.random() < 0.12 else value

    time, rows = 0, []
    for index in range(rng.randint(15, 70)):
        time += rng.choice([0, 0, 1, 1, 1, 2, 3, 9])
        keys = [maybe(rng.choice("ab")), maybe(rng.randint(0, 1))]
        rows.append(
            [
                time,
                first_id + index,
                *keys,
                maybe(rng.randint(-1, 6)),
                maybe(rng.randint(-4, 4) / 2),
                maybe(rng.choice("xy")),
            ]
        )
    return rows


def random_stage(rng, kind):
    def length():
        return f"{rng.randint(1, 9)}s"

    def sometimes(**settings):
        return settings if rng.random() < 0.5 else {}

    def condition():
        return rng.choice(sorted(models.CONDITIONS))

    keyed = {"by": rng.choice([[], ["k"], ["k", "g"]]), **sometimes(forget_after=length())}
    matching = {
        "on": [{"left": n, "right": n} for n in rng.choice([["k"], ["k", "g"]])],
        "keep": rng.choice(["all", "matched"]),
    }
    ranking = {
        "field": rng.choice("vx"),
        "n": rng.randint(1, 4),
        "window": {"type": "hopping", "size": length(), "every": length()},
    }
    change = {"against": rng.choice(["first", "mean", "last"]), "direction": rng.choice(["up", "down", "both"])}
    return {"type": kind} | {
        "previous": keyed | {"fields": ["v", "s"]} | sometimes(ago=length()),
        "change": keyed | {"fields": rng.choice([["s"], ["s", "v"]])},
        "summarize": keyed | {"window": {"type": "running"}, "fields": TOTALS},
        "fluctuation": keyed | change | {"field": "v", "percent": rng.choice([20, 50]), "within": length()},
        "anomaly": keyed | {"field": "v", "history": rng.randint(2, 4), "deviations": rng.choice([1, 1.5])},
        "eliminate_duplicates": keyed | {"within": length()},
        "detect_duplicates": keyed | {"within": length()},
        "not_preceded_by": keyed | {"first": condition(), "then": condition(), "within": length()},
        "alarm": keyed | {"raise": condition(), "clear": condition()},
        "missing_event": keyed | {"within": length()},
        "sustained": keyed | {"when": condition(), "for": length()},
        "top_n": keyed | ranking,
        "bottom_n": keyed | ranking,
        "lookup": matching | {"reference": "other"},
        "join": matching | {"stream": "other", "within": length()} | sometimes(where="v <= other_v"),
        "union": {"stream": "other"},
    }[kind]


KINDS = "previous change summarize fluctuation anomaly eliminate_duplicates detect_duplicates not_preceded_by alarm"
KINDS += " missing_event sustained top_n bottom_n lookup join union"


@pytest.mark.parametrize("kind", KINDS.split())
def test_a_stage_agrees_with_its_model(kind, monkeypatch):
    compared = 0
    for seed in range(20):
        rng = random.Random(f"{kind} {seed}")
        stage, rows = random_stage(rng, kind), {"own": random_events(rng, 0), "other": random_events(rng, 100)}
        as_dicts = ([dict(zip(COLUMNS, row, strict=True), event_time=row[0]) for row in each] for each in rows.values())
        want = list(getattr(models, kind)(stage, *as_dicts))

        monkeypatch.setattr(base, "SLACK_BYTES", rng.choice([0, 2**20]))
        inputs = {name: events(COLUMNS, each, TYPES) for name, each in rows.items()}
        options = {"batch_size": rng.choice([1, 2, 7, 1000]), "restore": rng.random() < 0.4}
        results, schema = run_stages([stage], inputs, tolerance=rng.choice([0, 3_000_000]), **options)
        columns = list(want[0]) if want else ["t"]
        assert_same(chosen_rows(results, schema, columns), [[row[name] for name in columns] for row in want])
        compared += len(want)
    assert compared > 40


@pytest.mark.parametrize("batch_size", [50, 1000])
def test_cluster_outliers_are_the_planted_ones(batch_size):
    rng = random.Random(5)
    rows = [
        [n / 10, rng.gauss(0, 1) + 40 * (n % 3), rng.gauss(0, 100) - 5000 * (n % 3 == 1), False] for n in range(600)
    ]
    for planted in (100, 450):
        rows[planted][1:] = [20.0, -2500.0, True]  # in range on each field, but in no group
    rows[7][1] = None
    window = {"type": "tumbling", "size": "30s"}
    stage = {"type": "kmeans_anomaly", "fields": ["a", "b"], "clusters": 3, "window": window, "deviations": 4}
    inputs = {"own": events(["t", "a", "b", "planted"], rows)}
    results, schema = run_stages([stage], inputs, batch_size=batch_size, restore=True)
    assert chosen_rows(results, schema, ["t", "event_time", "planted"]) == [
        [10, 29.999999, True],
        [45, 59.999999, True],
    ]
