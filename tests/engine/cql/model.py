"""A plain, slow CQL: at each instant a loop works out what each window holds, and SQLite answers the query."""

import json
import re
import sqlite3
import statistics
from collections import Counter
from dataclasses import dataclass
from functools import partial

COLUMNS = ["t", "id", "k", "g", "v", "x", "s"]
TYPES = {"k": "text", "g": "integer", "v": "integer", "x": "number", "s": "text"}


@dataclass(frozen=True)
class Window:
    by: str | None = None
    rows: int | None = None
    range: int | None = None
    slide: int | None = None
    on: str | None = None

    def __str__(self):
        words = {"Partition By": self.by, "Rows": self.rows, "Range": self.range, "On": self.on, "Slide": self.slide}
        inside = " ".join(f"{word} {value}" for word, value in words.items() if value)
        return f"[{inside}]" if inside else ""

    @property
    def time_slide(self):
        return (self.range and self.slide) or 1

    def holds(self, events, now):
        seen = [event for event in events if event["t"] <= now]
        return [
            event for event in seen if self._has(event, [e for e in seen if e.get(self.by) == event.get(self.by)], now)
        ]

    def _has(self, event, of_key, now):
        if self.rows and self.slide and not self.range:
            return event in of_key[: len(of_key) // self.slide * self.slide][-self.rows :]
        later = of_key[of_key.index(event) + 1 :]
        if self.on:
            levels = [each[self.on] for each in later if each[self.on] is not None]
            return event[self.on] is None or all(level - event[self.on] < self.range for level in levels)
        if self.rows and len(later) >= self.rows:
            return False
        if not self.range:
            return True
        return rounded_up(event["t"], self.time_slide) <= now < rounded_up(event["t"] + self.range, self.time_slide)


def rounded_up(time, slide):
    return -(-time // slide) * slide


class _Summary:
    """Its first argument is the event's id, by which it orders the values."""

    def __init__(self, of_values):
        self.of_values, self.rows = of_values, []

    def step(self, *row):
        if None not in row:
            self.rows.append(row)

    def finalize(self):
        try:
            return self.of_values(*list(zip(*sorted(self.rows), strict=True))[1:]) if self.rows else None
        except statistics.StatisticsError:
            return None


_SUMMARIES = {
    "first": lambda values: values[0],
    "last": lambda values: values[-1],
    "list": lambda values: json.dumps(values),
    "median": statistics.median,
    "variance": statistics.variance,
    "correlation": statistics.correlation,
}


def relation_at_each_instant(query, inputs, reference):
    """`inputs` has the events and the window of each table. Gives each instant, its rows and if a window moved."""
    database = sqlite3.connect(":memory:")
    for name, of_values in _SUMMARIES.items():
        database.create_aggregate(f"own_{name}", -1, partial(_Summary, of_values))
    for name in (*inputs, "ref"):
        database.execute(f"create table {name}({', '.join(COLUMNS)})")

    def fill(name, events):
        database.execute(f"delete from {name}")
        database.executemany(f"insert into {name} values (:{', :'.join(COLUMNS)})", events)

    fill("ref", reference)
    sql = re.sub(rf"\b({'|'.join(_SUMMARIES)})\(", r"own_\1(id, ", query.format(**{name: name for name in inputs}))
    sql = sql.replace(" rows ", " limit ")
    times = [event["t"] for events, _ in inputs.values() for event in events]
    before = {name: [] for name in inputs}
    for now in range(min(times), max(rounded_up(max(times), window.time_slide) for _, window in inputs.values()) + 1):
        contents = {name: window.holds(events, now) for name, (events, window) in inputs.items()}
        for name, events in contents.items():
            fill(name, events)
        yield now, Counter(map(comparable, database.execute(sql))), contents != before
        before = contents
    database.close()


def results(kind, relations):
    """A bag of rows that each start with their instant and their operation."""
    given, before = Counter(), Counter()
    for now, rows, moved in relations:
        parts = {"delete": before - rows, "insert": rows - before}
        if kind:
            chosen = {"istream": parts["insert"], "dstream": parts["delete"], "rstream": rows if moved else Counter()}
            parts = {None: chosen[kind]}
        given.update((now, operation, *row) for operation, part in parts.items() for row in part.elements())
        before = rows
    return given


def comparable(row):
    def plain(value):
        if isinstance(value, list):
            return json.dumps(value)
        return round(value, 8) if isinstance(value, float) else value

    return tuple(map(plain, row))
