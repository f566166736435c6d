"""Times an edit, from its message to its results on the preview's WebSocket.

python -m benchmarks.preview [--events N] [--runs N]
"""

import argparse
import json
import time
from itertools import count
from statistics import median
from typing import Any

from websockets.sync.client import ClientConnection, connect

from benchmarks.events import DEVICES, FIELDS, make_events
from benchmarks.queries import QUERIES
from benchmarks.served import served
from tests.support.api import Api, ok
from tests.support.needs import wait_for

Stages = list[dict[str, Any]]


def summarize(by: str, window: dict[str, Any], formula: str) -> Stages:
    return [{"type": "summarize", "by": [by], "window": window, "fields": [{"name": "result", "formula": formula}]}]


ON_DEVICE = [{"left": "device", "right": "device"}]
LOOKUP = [{"type": "lookup", "reference": "owners", "on": ON_DEVICE}]
EDITS: dict[str, Stages] = {
    "no stage": [],
    **{name: QUERIES[name].stages for name in ("filter", "tumble", "hop", "sliding")},
    "rules": [
        {
            "type": "rules",
            "rules": [{"name": "Big", "when": "amount > 500", "set": [{"name": "size", "formula": "'big'"}]}],
        }
    ],
    "lookup": LOOKUP,
    "session": summarize("device", {"type": "session", "gap": "30s"}, "count(*)"),
    "running": summarize("device", {"type": "running"}, "sum(amount)"),
    "median": summarize("region", {"type": "tumbling", "size": "1m"}, "median(value)"),
    "join": [{"type": "join", "stream": "other", "on": ON_DEVICE, "within": "1s"}],
    "union": [{"type": "union", "stream": "other"}],
    "lookup in a stream": [{"type": "lookup", "reference": "other", "on": ON_DEVICE}],
    "four stages": [
        {"type": "filter", "where": "kind != 'cart'"},
        *LOOKUP,
        {"type": "calculate", "fields": [{"name": "total", "formula": "value * amount"}]},
        *summarize("owner", {"type": "tumbling", "size": "1m"}, "sum(total)"),
    ],
}
_requests = count(1)


def load(api: Api, events: int) -> None:
    """The same events as a file, which has ended, and as a live stream, whose last windows are open.

    Every fourth of them also makes up another file, to combine those with.
    """
    frame = make_events(events)
    settings = {"time_field": "ts", "own_fields": FIELDS}
    file = api.create("stream", "file", source=api.upload(frame.write_ndjson(), "events.jsonl"), **settings)
    other = api.upload(frame.gather_every(4).write_ndjson(), "other.jsonl")
    streams = [file, api.create("stream", "other", source=other, **settings)]
    live = api.create("stream", "live", source={"type": "rest"}, **settings)
    for part in frame.iter_slices(10_000):
        ok(api.post(f"streams/{live['id']}/events/", content=part.write_ndjson()))
    owners = "".join(f"dev-{number:05},owner {number % 100}\n" for number in range(DEVICES))
    api.create("reference", "owners", source=api.upload(f"device,owner\n{owners}"))
    wait_for(lambda: all(ok(api.get(f"items/{each['id']}/status/"))["state"] == "ended" for each in streams), 600)


def ask(socket: ClientConnection, source: str, stages: Stages, stage: int | None = None) -> tuple[float, int]:
    """The milliseconds until the results have come, and how many events they are from."""
    request, began = next(_requests), time.perf_counter()
    socket.send(json.dumps({"type": "preview", "request": request, "source": source, "stages": stages, "stage": stage}))
    while True:
        text = socket.recv()
        took, answer = 1000 * (time.perf_counter() - began), json.loads(text)
        if answer["type"] == "error" or None in answer.get("counts", ()):
            raise SystemExit(f"The preview of {stages} failed: {text[:500]!r}")
        if (answer["type"], answer["request"]) == ("results", request):
            return took, answer["counts"][0]


def edited(stages: Stages) -> Stages:
    """The same work under a new name, so that no earlier result can be used again."""
    return [stage | {"id": str(next(_requests))} for stage in stages or [{"type": "filter", "enabled": False}]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=1_000_000)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    with served() as server:
        load(server.api, options.events)
        headers = {"Authorization": f"Bearer {server.api.token}"}
        with connect(
            f"{server.socket_url}/ws/preview/", additional_headers=headers, max_size=None, proxy=None
        ) as socket:
            (file, events), (live, _) = ask(socket, "file", []), ask(socket, "live", [])
            print(f"Milliseconds over {events:,} events of history, the median of {options.runs} runs.\n")
            print("| Edit | File | Live stream |\n|---|--:|--:|")
            print(f"| opening, with nothing decoded yet (one run) | {file:.0f} | {live:.0f} |")
            for name, stages in EDITS.items():
                times = [
                    [ask(socket, source, edited(stages))[0] for _ in range(options.runs)] for source in ("file", "live")
                ]
                print(f"| {name} | {median(times[0]):.0f} | {median(times[1]):.0f} |", flush=True)
            stages = EDITS["four stages"]
            times = [
                [ask(socket, source, stages, stage)[0] for stage in (4, 0, 1, 2, 3)][1:] for source in ("file", "live")
            ]
            print(f"| selecting another stage | {median(times[0]):.0f} | {median(times[1]):.0f} |")


if __name__ == "__main__":
    main()
