"""Row pattern matching as the standard words it: try each start in turn, and backtrack. Slow, and plainly right.

A pattern is a variable's name, ("row" | "either" | "permute", parts), or ("repeat", part, least, most, greedy).
A definition is a function of the key's events, the start, and the variables so far, that of the tried event included.
"""

from dataclasses import dataclass, field
from itertools import permutations
from math import inf

WAITING = object()


@dataclass
class Query:
    pattern: object
    definitions: dict
    skip: object = "past"  # or "next", or ("first" | "last", variables)
    ending: str = "preferred"
    span: float = inf
    numbered: bool = False


@dataclass
class Found:
    time: float
    events: list = field(repr=False)  # all of its key's
    start: int
    labels: list
    number: int = 0

    def of(self, variables):
        return [self.events[self.start + at] for at, label in enumerate(self.labels) if label in variables]


def ways(pattern, labels, take):
    """Each way to go on from `labels`, the preferred first. WAITING stands for those that need an event to come."""
    if labels is WAITING:
        yield WAITING
    elif isinstance(pattern, str):
        yield from take([*labels, pattern])
    elif pattern[0] == "either":
        for part in pattern[1]:
            yield from ways(part, labels, take)
    elif pattern[0] == "permute":
        yield from ways(("either", [("row", order) for order in permutations(pattern[1])]), labels, take)
    elif pattern[0] == "row":
        for more in ways(pattern[1][0], labels, take) if pattern[1] else [labels]:
            yield from ways(("row", pattern[1][1:]), more, take) if pattern[1] else [more]
    else:
        _, part, least, most, greedy = pattern
        if not least and not greedy:
            yield labels
        rest = ("repeat", part, max(least - 1, 0), most and most - 1, greedy)
        for more in ways(part, labels, take) if most != 0 else []:
            yield from [more] if more == labels and not least else ways(rest, more, take)
        if not least and greedy:
            yield labels


def attempt(query, events, start, count, is_over):
    """The ways from one start, when `count` of the key's events have come."""

    def take(labels):
        at = start + len(labels) - 1
        if at >= count or events[at]["t"] >= events[start]["t"] + query.span:
            return [] if is_over else [WAITING]
        return [labels] if query.definitions.get(labels[-1], lambda *_: True)(events, start, labels) else []

    return ways(query.pattern, [], take)


def decided(query, events, start, end):
    """When the attempt from one start is decided, and its match or None. The time is None if it never is."""
    deadline = events[start]["t"] + query.span
    in_time = [at for at in range(start, len(events)) if events[at]["t"] < deadline]
    for at in in_time:
        found = attempt(query, events, start, at + 1, False)
        if query.ending == "timer":
            if not any(way is WAITING or len(way) == at + 1 - start for way in found):
                return events[at]["t"], None
        elif (way := next(found, None)) is not WAITING:
            return events[at]["t"], way
    found = attempt(query, events, start, len(events), True)
    if query.ending == "timer":
        return (
            (deadline, next((way for way in found if len(way) == len(in_time)), None))
            if deadline <= end
            else (None, None)
        )
    return min(deadline, end), next(found, None)


def matches_of_key(query, events, end):
    if query.ending == "every":
        for last, event in enumerate(events):
            for start in range(last + 1):
                whole = (way for way in attempt(query, events, start, last + 1, True) if len(way) == last + 1 - start)
                if labels := next(whole, None):
                    yield Found(event["t"], events, start, labels)
        return
    start, known = 0, -inf
    while start < len(events):
        time, labels = decided(query, events, start, end)
        if time is None:
            return
        known = time if query.skip == "next" and not query.numbered else max(known, time)
        places = [start]
        if labels is not None:
            yield Found(known, events, start, labels)
            if query.skip == "past":
                places = [start + len(labels)]
            elif query.skip != "next":
                places = [start + at for at, label in enumerate(labels) if label in query.skip[1]] or places
        start = max(start + 1, places[0 if query.skip[0] == "first" else -1])


def matches(query, groups, end):
    """The matches in each list of events, by time and then by first event. `end` is the time of the input's last."""
    found = []
    for events in groups:
        for number, match in enumerate(matches_of_key(query, events, end), 1):
            match.number = number
            found.append(match)
    return sorted(found, key=lambda match: (match.time, match.events[match.start]["id"]))


def grouped(events, by, forget_after=inf):
    """Each key's events, cut where it was silent for long enough to start anew."""
    groups, current = [], {}
    for event in events:
        key = tuple(event[name] for name in by)
        if key not in current or event["t"] - current[key][-1]["t"] >= forget_after:
            groups.append([])
            current[key] = groups[-1]
        current[key].append(event)
    return groups
