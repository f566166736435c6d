"""Random MATCH_RECOGNIZE clauses give what the backtracking model gives."""

import random
from math import inf

import pytest

from tests.engine.matching import model
from tests.engine.matching.playing import check, random_events

NAMES = "ABC"


class Seen:
    """A match as a definition or measure sees it."""

    def __init__(self, events, start, labels):
        self.events, self.start, self.labels = events, start, labels

    def values(self, field, variables=NAMES):
        return [self.events[self.start + at][field] for at, label in enumerate(self.labels) if label in variables]

    def known(self, field, variables=NAMES):
        return [value for value in self.values(field, variables) if value is not None]

    def first(self, field, variables=NAMES, offset=0):
        return [*self.values(field, variables)[offset:], None][0]

    def last(self, field, variables=NAMES, offset=0):
        return [*self.values(field, variables)[::-1][offset:], None][0]

    def previous(self, field, variables=NAMES, back=1):
        places = [self.start + at - back for at, label in enumerate(self.labels) if label in variables]
        return self.events[places[-1]][field] if places and places[-1] >= 0 else None


def less(a, b):
    return a is not None and b is not None and a < b


DEFINITIONS = {
    "v < 3": lambda m: less(m.last("v"), 3),
    "s <> 'x'": lambda m: m.last("s") in ("y", "z"),
    "v > 1": lambda m: less(1, m.last("v")),
    "v > PREV(v)": lambda m: less(m.previous("v"), m.last("v")),
    "PREV(s, 2) < 'z'": lambda m: less(m.previous("s", back=2), "z"),
    "v > A.v": lambda m: less(m.last("v", "A"), m.last("v")),
    "B.s IS NULL OR B.s < s": lambda m: m.last("s", "B") is None or less(m.last("s", "B"), m.last("s")),
    "v > 0 AND FIRST(v) < v + 1": lambda m: less(0, m.last("v")) and less(m.first("v"), m.last("v") + 1),
    "COALESCE(LAST(U.v, 1), 0) < 4": lambda m: (m.last("v", "AB", 1) or 0) < 4,
    "FIRST(C.v, 1) IS NULL": lambda m: m.first("v", "C", 1) is None,
    "PREV(A.v) < v": lambda m: less(m.previous("v", "A"), m.last("v")),
    "COALESCE(SUM(U.v), 0) < 7": lambda m: sum(m.known("v", "AB")) < 7,
    "COUNT(B.*) < 2": lambda m: m.labels.count("B") < 2,
    "MAX(s) = s": lambda m: m.last("s") is not None and max(m.known("s")) == m.last("s"),
    "COALESCE(PREV(CLASSIFIER()), '') <> 'A'": lambda m: m.labels[-2:-1] != ["A"],
}
MEASURES = {
    "FIRST(id)": lambda m, whole: m.first("id"),
    "id": lambda m, whole: m.last("id"),
    "B.s": lambda m, whole: m.last("s", "B"),
    "FINAL LAST(U.id)": lambda m, whole: whole.last("id", "AB"),
    "FIRST(C.id)": lambda m, whole: m.first("id", "C"),
    "CLASSIFIER()": lambda m, whole: [None, *m.labels][-1],
    "PREV(A.id, 2)": lambda m, whole: m.previous("id", "A", 2),
    "LAST(A.id, 1)": lambda m, whole: m.last("id", "A", 1),
    "LAST(COALESCE(C.v, 9))": lambda m, whole: {None: 9}.get(v := m.last("v", "C"), v) if "C" in m.labels else None,
    "LIST(CLASSIFIER())": lambda m, whole: m.labels or None,
    "COUNT(*)": lambda m, whole: len(m.labels),
    "FINAL COUNT(A.*)": lambda m, whole: whole.labels.count("A"),
    "RUNNING SUM(U.v)": lambda m, whole: sum(m.known("v", "AB")) if m.known("v", "AB") else None,
    "COUNT(DISTINCT s)": lambda m, whole: len(set(m.known("s"))),
}
COUNTS = {
    "*": (0, None),
    "+": (1, None),
    "?": (0, 1),
    "{2}": (2, 2),
    "{1,3}": (1, 3),
    "{,2}": (0, 2),
    "{2,}": (2, None),
}


def random_pattern(rng, depth):
    """Its text, and the model's form of it."""
    if depth == 0 or rng.random() < 0.45:
        text = pattern = rng.choice(NAMES)
    else:
        kind = rng.choice(["row", "row", "either", "either", "permute"])
        texts, parts = zip(*(random_pattern(rng, depth - 1) for _ in range(2)), strict=True)
        text, pattern = (
            {"row": "({} {})", "either": "({} | {})", "permute": "PERMUTE({}, {})"}[kind].format(*texts),
            (kind, parts),
        )
    if rng.random() < 0.5:
        return text, pattern
    count, greedy = rng.choice([*COUNTS, "*", "+"]), rng.random() < 0.65
    return text + count + "?" * (not greedy), ("repeat", pattern, *COUNTS[count], greedy)


def random_query(rng):
    text = ""
    while not all(name in text for name in NAMES):
        texts, parts = zip(
            *(random_pattern(rng, rng.choice([0, 0, 1, 2])) for _ in range(rng.randint(1, 3))), strict=True
        )
        text = " ".join(texts)
    simple = rng.random() < 0.4
    defined = {name: rng.choice(list(DEFINITIONS)[: 5 if simple else None]) for name in NAMES if rng.random() < 0.85}
    tests = {name: lambda *match, own=own: DEFINITIONS[own](Seen(*match)) for name, own in defined.items()}
    query = model.Query(("row", parts), tests, ending=rng.choice(["preferred"] * 4 + ["every", "timer"]))
    skips = {
        "": "past",
        "TO NEXT ROW": "next",
        "TO FIRST B": ("first", "B"),
        "TO LAST U": ("last", "AB"),
        "TO C": ("last", "C"),
    }
    skip = "" if query.ending == "every" or rng.random() < 0.3 else rng.choice(list(skips))
    query.skip, query.numbered, seconds = skips[skip], rng.random() < 0.3, rng.randint(1, 8)
    limits = {"": inf, f"WITHIN {seconds}": seconds, f"WITHIN INCLUSIVE {seconds}": seconds + 1e-6}
    limit = f"DURATION {seconds}" if query.ending == "timer" else rng.choice(["", *limits])
    query.span = limits.get(limit, seconds)
    mode = {"preferred": "", "every": "ALL MATCHES", "timer": "INCLUDE TIMER EVENTS"}[query.ending]
    define = ", ".join(f"{name} AS {own}" for name, own in defined.items())
    skip, define = skip and f"AFTER MATCH SKIP {skip}", define and f"DEFINE {define}"
    return query, f"{skip} {mode} PATTERN ({text}) {limit} SUBSET U = (A, B) {define}"


@pytest.mark.parametrize("seed", range(150))
def test_random_pattern(seed):
    rng = random.Random(seed)
    rows, by, all_rows = random_events(rng, 14), rng.choice([[], ["k"]]), rng.random() < 0.3
    (query, clauses), measures = random_query(rng), rng.sample(list(MEASURES), 3)
    expected = []
    for found in model.matches(query, model.grouped(rows, by), rows[-1]["t"]):
        whole = Seen(found.events, found.start, found.labels)
        for count in range(1, len(found.labels) + 1) if all_rows and found.labels else [len(found.labels)]:
            seen, own = (
                Seen(found.events, found.start, found.labels[:count]),
                found.events[found.start + max(count - 1, 0)],
            )
            values = [MEASURES[measure](seen, whole) for measure in measures]
            expected.append(
                [found.time, *values, *[found.number] * query.numbered, *(own[name] for name in by + ["id"] * all_rows)]
            )
    named = {f"m{index}": text for index, text in enumerate(measures + ["MATCH_NUMBER()"] * query.numbered)}
    text = (
        f"SELECT * FROM input MATCH_RECOGNIZE ({'PARTITION BY k' * len(by)} "
        f"MEASURES {', '.join(f'{text} AS {name}' for name, text in named.items())} "
        f"{'ALL ROWS PER MATCH' * all_rows} {clauses})"
    )
    print(text)
    check({"type": "cql", "query": text}, rows, ["event_time", *named, *by, *["id"] * all_rows], expected, rng)
