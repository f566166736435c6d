"""Random events, and a check that stages give the same rows however those are played."""

from tests.engine.harness import assert_same, chosen_rows, events, run_stages

TYPES = {"id": "integer", "k": "text", "v": "integer", "s": "text"}


def random_events(rng, count):
    def maybe(value):
        return None if rng.random() < 0.1 else value

    time, rows = 0, []
    for index in range(count):
        time += rng.choice([0, 0, 1, 1, 1, 2, 5])
        rows.append(
            {
                "t": time,
                "id": index,
                "k": maybe(rng.choice("aab")),
                "v": maybe(rng.randint(0, 5)),
                "s": maybe(rng.choice("xyz")),
            }
        )
    return rows


def results(stages, rows, columns, types=TYPES, **options):
    inputs = {"events": events(list(rows[0]), [list(row.values()) for row in rows], types)}
    return chosen_rows(*run_stages(stages, inputs, **options), columns)


def check(stage, rows, columns, expected, rng):
    assert_same(results([stage], rows, columns), expected)
    assert_same(results([stage], rows, columns, batch_size=rng.choice([1, 2, 5]), restore=rng.random() < 0.6), expected)
