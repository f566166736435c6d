"""Functions of text and of lists, against Python."""

import inspect
import random
import re
import statistics

import pytest

from tests.engine.functions.formula import modelled, values_of

RNG = random.Random(5)


def column(draw):
    return [None if RNG.random() < 0.03 else draw() for _ in range(500)]


def text(longest):
    return "".join(RNG.choices("aaAb  é€😀.$1\\", k=RNG.randint(0, longest)))


COLUMNS = {
    "s": column(lambda: text(12)),
    "part": column(lambda: text(1) + RNG.choice("ab .$")),
    "new": column(lambda: text(3)),
    "n": column(lambda: RNG.randint(1, 5)),
    "k": column(lambda: RNG.randint(0, 15)),
    "ns": column(lambda: RNG.choices([-3, 1, 1, 2**53 + 1, 40], k=RNG.randint(0, 5))),
    "ts": column(lambda: [text(2) for _ in range(RNG.randint(0, 4))]),
    "rows": column(lambda: [{"a": {"b": RNG.randint(0, 9) / 2}} for _ in range(RNG.randint(0, 3))]),
}


def around(s, part, n):
    pieces = s.split(part)
    return (part.join(pieces[:n]), part.join(pieces[n:])) if n < len(pieces) else None


MODELS = {
    "trim(s)": lambda s: " ".join(s.split()),
    "ltrim(s, new)": lambda s, new: s.lstrip(new),
    "left(s, k)": lambda s, k: s[:k],
    "mid(s, n, k)": lambda s, n, k: s[n - 1 :][:k],
    "substr(s, -n)": lambda s, n: s[-n:] if n <= len(s) else None,
    "rept(s, k)": lambda s, k: s * k,
    "lpad(s, k, part)": lambda s, k, part: (part * k)[: max(k - len(s), 0)] + s[:k],
    "rpad(s, k)": lambda s, k: s.ljust(k)[:k],
    "code(s)": lambda s: ord(s[0]),
    "reverse(s)": lambda s: s[::-1],
    "translate(s, 'aé.', 'x€')": lambda s: s.translate({97: "x", 233: "€", 46: None}),
    "find(part, s, n)": lambda part, s, n: s.index(part, n - 1) + 1,
    "search(part, s)": lambda part, s: s.lower().index(part.lower()) + 1,
    "instr(s, part, n)": lambda s, part, n: s.find(part, n - 1) + 1,
    "substitute(s, part, new)": lambda s, part, new: s.replace(part, new),
    "substitute(s, part, new, n)": lambda s, part, new, n: new.join(around(s, part, n) or [s]),
    "replace(s, n, k, new)": lambda s, n, k, new: s[: n - 1] + new + s[n - 1 + k :],
    "text_before(s, part, n)": lambda s, part, n: (around(s, part, n) or [])[0],
    "text_after(s, part, -1)": lambda s, part: s.split(part)[1:][-1],
    "split_part(s, part, -n)": lambda s, part, n: s.split(part)[-n],
    "regex_count(s, 'a+|\\d')": lambda s: len(re.findall(r"a+|\d", s)),
    "regex_extract_all(s, '\\S+')": lambda s: s.split(),
    "regex_replace(s, '(a)(.)', '\\2$1x$')": lambda s: re.sub("(a)(.)", r"\2\1x$", s),
    "split(s, part)": lambda s, part: s.split(part),
    "list_length(ts)": lambda ts: len(ts),
    "list_get(ns, n)": lambda ns, n: ns[n - 1],
    "list_last(ts)": lambda ts: ts[-1],
    "list_max(ns)": lambda ns: max(ns),
    "list_sort(ts)": lambda ts: sorted(ts),
    "list_distinct(ns)": lambda ns: list(dict.fromkeys(ns)),
    "list_reverse(rows)": lambda rows: rows[::-1],
    "list_slice(ts, n, k)": lambda ts, n, k: ts[n - 1 : k],
    "list_concat(ns, ts)": lambda ns, ts: ns + ts,
    "list_contains(ns, n)": lambda ns, n: n in ns,
    "list_contains(ts, new)": lambda ts, new: new in ts,
    "list_join(ts, part)": lambda ts, part: part.join(ts),
    "list_sum(rows, 'a.b')": lambda rows: sum(row["a"]["b"] for row in rows),
    "list_median(rows, 'A.B')": lambda rows: statistics.median(row["a"]["b"] for row in rows),
    "list_pluck(rows, 'a.b')": lambda rows: [row["a"]["b"] for row in rows],
}


@pytest.mark.parametrize("formula", MODELS)
def test_it_agrees_with_its_model(formula):
    columns = {name: COLUMNS[name] for name in inspect.signature(MODELS[formula]).parameters}
    want = modelled(MODELS[formula], *columns.values())
    assert any(each is not None for each in want)
    assert values_of(formula, **columns) == want
