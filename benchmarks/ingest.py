"""Times posting events by REST: until the last is on the disk, and until a published summary has read them all.

python -m benchmarks.ingest [--scale FRACTION]
"""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from statistics import median

from benchmarks.events import FIELDS, make_events
from benchmarks.queries import QUERIES
from benchmarks.served import served
from tests.support.api import ok
from tests.support.needs import wait_for
from tests.support.server import Server

# Events in a request, requests, and senders at once.
LOADS = [(1, 2000, 1), (1, 2000, 8), (100, 1000, 1), (1000, 500, 1), (10_000, 100, 1), (100_000, 20, 1)]


def send(server: Server, stream: int, bodies: list[bytes]) -> list[float]:
    """The seconds that each request took."""
    connection, times = HTTPConnection("127.0.0.1", server.port), []
    headers = {"Authorization": f"Bearer {server.api.token}", "Content-Type": "application/x-ndjson"}
    for body in bodies:
        began = time.perf_counter()
        connection.request("POST", f"/api/streams/{stream}/events/", body, headers)
        response = connection.getresponse()
        answer = response.read()
        times.append(time.perf_counter() - began)
        if response.status != 202:
            raise SystemExit(f"The server answered {response.status}: {answer!r}")
    connection.close()
    return times


def measure(server: Server, bodies: list[bytes], events: int, senders: int, *, published: bool) -> tuple[float, float]:
    """Events a second, and the median milliseconds of a request."""
    api, name = server.api, str(time.time_ns())
    stream = api.create("stream", name, FIELDS, source={"type": "rest"}, time_field="ts")
    summary = api.create("exploration", f"{name} summary", source=name, stages=QUERIES["tumble"].stages)
    if published:
        api.publish(summary)
    began = time.perf_counter()
    with ThreadPoolExecutor(senders) as pool:
        shares = pool.map(lambda first: send(server, stream["id"], bodies[first::senders]), range(senders))
        times = [seconds for share in shares for seconds in share]
    if published:
        wait_for(lambda: ok(api.get(f"diagnostics/explorations/{summary['id']}/"))["consumed"] == events, 600)
    seconds = time.perf_counter() - began
    if (stored := ok(api.get(f"items/{stream['id']}/status/"))["events"]) != events:
        raise SystemExit(f"{stored:,} events were stored of {events:,}.")
    for item in (summary, stream):
        ok(api.delete(f"items/{item['id']}/"))
    return events / seconds, 1000 * median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="of the number of requests")
    scale = parser.parse_args().scale
    print("| Events a request | Senders | Events/s | ms a request | Events/s with `tumble` published |")
    print("|--:|--:|--:|--:|--:|")
    with served() as server:
        for size, requests, senders in LOADS:
            events = size * max(round(requests * scale), 1)
            bodies = [part.write_ndjson().encode() for part in make_events(events).iter_slices(size)]
            rate, milliseconds = measure(server, bodies, events, senders, published=False)
            explored, _ = measure(server, bodies, events, senders, published=True)
            print(f"| {size:,} | {senders} | {rate:,.0f} | {milliseconds:.1f} | {explored:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
