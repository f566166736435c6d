"""Plain, slow statements of what each stage means. An event is a dict; `t` is its time in seconds.

Each model takes the stage, the events in time order and the other inputs, and gives the results in order.
"""

import statistics
from itertools import pairwise


def seconds(length):
    return int(length[:-1])


def key_of(stage, event):
    return tuple(event[name] for name in stage.get("by", ()))


def with_past(stage, events):
    """Each event, with its key's earlier events since that was last forgotten."""
    pasts = {}
    for event in events:
        past = pasts.setdefault(key_of(stage, event), [])
        if past and "forget_after" in stage and event["t"] - past[-1]["t"] >= seconds(stage["forget_after"]):
            past.clear()
        yield event, list(past)
        past.append(event)


def recent(stage, event, past):
    return [each for each in past if event["t"] - each["t"] < seconds(stage["within"])]


CONDITIONS = {
    "v > 2": lambda event: event["v"] is not None and event["v"] > 2,
    "v < 4": lambda event: event["v"] is not None and event["v"] < 4,
    "s = 'x'": lambda event: event["s"] == "x",
}


def previous(stage, events, other):
    for event, past in with_past(stage, events):
        if "ago" in stage:
            past = [each for each in past if event["t"] - each["t"] == seconds(stage["ago"])]
        yield event | {f"previous_{name}": past[-1][name] if past else None for name in stage["fields"]}


def change(stage, events, other):
    for event, past in with_past(stage, events):
        if past and any(event[name] != past[-1][name] for name in stage["fields"]):
            yield event | {f"previous_{name}": past[-1][name] for name in stage["fields"]}


def summarize(stage, events, other):
    """A running total and a count of distinct values."""
    for event, past in with_past(stage, events):
        values = [each["v"] for each in (*past, event) if each["v"] is not None]
        yield event | {"total": sum(values) if values else None, "kinds": len(set(values))}


def fluctuation(stage, events, other):
    for event, past in with_past(stage, events):
        values = [each["v"] for each in recent(stage, event, past) if each["v"] is not None]
        baseline = (
            values and {"first": values[0], "last": values[-1], "mean": statistics.mean(values)}[stage["against"]]
        )
        if baseline and event["v"] is not None:
            percent = (event["v"] - baseline) / abs(baseline) * 100
            if (
                round({"both": abs(percent), "up": percent, "down": -percent}[stage["direction"]], 6)
                >= stage["percent"]
            ):
                yield event | {"baseline": baseline, "change_percent": percent}


def anomaly(stage, events, other):
    for event, past in with_past(stage, events):
        values = [each["v"] for each in past if each["v"] is not None][-stage["history"] :]
        if event["v"] is not None and len(values) == stage["history"]:
            mean, spread = statistics.mean(values), statistics.stdev(values)
            score = (event["v"] - mean) / spread if spread else None
            if round(abs(score), 9) >= stage["deviations"] if spread else event["v"] != mean:
                yield event | {"baseline": mean, "score": score}


def eliminate_duplicates(stage, events, other):
    passed = []
    for event, past in with_past(stage, events):
        if not any(each in passed for each in recent(stage, event, past)):
            passed.append(event)
    return passed


def detect_duplicates(stage, events, other):
    for event, past in with_past(stage, events):
        if count := len(recent(stage, event, past)):
            yield event | {"duplicate_count": count}


def not_preceded_by(stage, events, other):
    for event, past in with_past(stage, events):
        if CONDITIONS[stage["then"]](event) and not any(map(CONDITIONS[stage["first"]], recent(stage, event, past))):
            yield event


def alarm(stage, events, other):
    said = {}
    for event, past in with_past(stage, events):
        raised = [said[each["id"]] for each in past if each["id"] in said][-1:] == ["raised"]
        if CONDITIONS[stage["clear" if raised else "raise"]](event):
            said[event["id"]] = "cleared" if raised else "raised"
            yield event | {"alarm": said[event["id"]]}


def _until(stage, events, first, due):
    """The key's events from `first` on, before `due`."""
    return [e for e in events[events.index(first) :] if key_of(stage, e) == key_of(stage, first) and e["t"] < due]


def missing_event(stage, events, other):
    for event in events:
        due = event["t"] + seconds(stage["within"])
        if due <= events[-1]["t"] and len(_until(stage, events, event, due)) == 1:
            yield event | {"event_time": due, "last_seen": event["t"]}


def sustained(stage, events, other):
    holds = CONDITIONS[stage["when"]]
    for event, past in with_past(stage, events):
        due = event["t"] + seconds(stage["for"])
        spell = _until(stage, events, event, due)
        times = [*(each["t"] for each in spell), due]
        silent = any(b - a >= seconds(stage.get("forget_after", "999s")) for a, b in pairwise(times))
        if due <= events[-1]["t"] and all(map(holds, spell)) and not (past and holds(past[-1])) and not silent:
            yield spell[-1] | {"event_time": due, "started_at": event["t"]}


def top_n(stage, events, other):
    size, every = seconds(stage["window"]["size"]), seconds(stage["window"]["every"])
    for start in range(-size // every * every, events[-1]["t"] + 1, every):
        groups = {}
        for event in events:
            if start <= event["t"] < start + size and event[stage["field"]] is not None:
                groups.setdefault(key_of(stage, event), []).append(event)
        for group in groups.values():
            ranked = sorted(group, key=lambda event: event[stage["field"]], reverse=stage["type"] == "top_n")
            for rank, event in enumerate(ranked[: stage["n"]], 1):
                yield event | {"event_time": start + size - 1e-6, "rank": rank, "window_start": start}


bottom_n = top_n


def _matches(stage, event, partner):
    return all(event[m["left"]] is not None and event[m["left"]] == partner[m["right"]] for m in stage["on"])


def _with(event, partner):
    return event | {"other_id": partner and partner["id"], "other_v": partner and partner["v"]}


def lookup(stage, events, other):
    for event in events:
        found = [each for each in other if each["t"] <= event["t"] and _matches(stage, event, each)]
        if found or stage["keep"] == "all":
            yield _with(event, found[-1] if found else None)


def join(stage, events, other):
    within, results = seconds(stage["within"]), []
    for event in events:
        own = (event["t"], 0, event["id"])
        partners = [each for each in other if abs(each["t"] - event["t"]) < within and _matches(stage, event, each)]
        if "where" in stage:
            partners = [each for each in partners if None not in (event["v"], each["v"]) and event["v"] <= each["v"]]
        for partner in partners:
            first, last = sorted([own, (partner["t"], 1, partner["id"])])
            results.append(((last[0], first, last), _with(event, partner)))
        if not partners and stage["keep"] == "all":
            results.append(((event["t"] + within, own), _with(event, None)))
    return [result | {"event_time": order[0]} for order, result in sorted(results, key=lambda each: each[0])]


def union(stage, events, other):
    return sorted([*events, *other], key=lambda event: event["t"])
