"""The stream, the stages and the short calls that the runtime's tests share."""

import csv
import io
from datetime import UTC, datetime, timedelta
from itertools import count

from tests.support.api import ok
from tests.support.needs import wait_for

START = datetime(2020, 1, 1, tzinfo=UTC)  # long ago, so that only events move the clock
FIELDS = {"t": "timestamp", "key": "text", "n": "integer"}
_numbers = count(1)


def unique(name):
    return f"{name} {next(_numbers)}"


def at(seconds):
    return (START + timedelta(seconds=seconds)).isoformat()


def event(seconds, n=1, key="a"):
    return {"t": at(seconds), "key": key, "n": n}


def live_event(n=1, key="a"):
    return {"t": datetime.now(UTC).isoformat(), "key": key, "n": n}


def as_csv(events):
    return "t,key,n\n" + "".join(f"{one['t']},{one['key']},{one['n']}\n" for one in events)


def keep(where):
    return {"type": "filter", "where": where}


def total(window="1m", by=(), formula="sum(n)"):
    window = {"type": "tumbling", "size": window} if isinstance(window, str) else window
    return {"type": "summarize", "by": list(by), "window": window, "fields": [{"name": "total", "formula": formula}]}


def join(other, within="10s", **settings):
    on = [{"left": "key", "right": "key"}]
    return {"type": "join", "stream": other["name"], "on": on, "within": within, **settings}


def union(other):
    return {"type": "union", "stream": other["name"]}


def rest_stream(api, fields=FIELDS, **settings):
    settings = {"source": {"type": "rest"}, "time_field": "t", "tolerance": "0s"} | settings
    return api.create("stream", unique("stream"), fields, **settings)


def file_stream(api, events, **source):
    return api.create("stream", unique("file"), source=api.upload(as_csv(events)) | source, time_field="t")


def csv_target(api, fields=None, **sink):
    return api.create("target", unique("target"), fields, sink={"type": "csv", "file_name": "out.csv"} | sink)


def draft(api, source, *stages, targets=()):
    names = [target["name"] for target in targets]
    return api.create("exploration", unique("exploration"), source=source["name"], stages=list(stages), targets=names)


def published(api, source, *stages, targets=()):
    return api.publish(draft(api, source, *stages, targets=targets))


def republish(api, exploration, *stages):
    ok(api.change(exploration, stages=list(stages)))
    api.publish(exploration)


def status(api, item):
    return ok(api.get(f"items/{item['id']}/status/"))


def diagnostics(api, exploration):
    return ok(api.get(f"diagnostics/explorations/{exploration['id']}/"))


def settled(api, exploration):
    """Its results, once it has read all that there is."""
    wait_for(lambda: diagnostics(api, exploration)["backlog"] == 0)
    return api.results(exploration)


def finished(api, exploration):
    wait_for(lambda: diagnostics(api, exploration)["state"] == "finished")
    return api.results(exploration)


def latest(api, item):
    return ok(api.get(f"items/{item['id']}/rows/", params={"limit": 10_000}))["rows"]


def pick(rows, name):
    return [row[name] for row in rows]


def table(text):
    """The rows of a CSV file, all of which must be as long as its header."""
    header, *rows = csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline=""))
    return [dict(zip(header, row, strict=True)) for row in rows]


def download(api, path, **query):
    response = api.get(path, params=query)
    assert response.status_code == 200, response.text
    return table(response.text)


def delivered(server, target):
    """The rows of a target's download, once the file on the disk is the same."""
    rows = download(server.api, f"targets/{target['id']}/download/")
    path = server.data_dir / "targets" / str(target["id"]) / server.api.item(target)["definition"]["sink"]["file_name"]
    wait_for(lambda: path.exists() and path.read_bytes() == server.api.get(f"targets/{target['id']}/download/").content)
    return rows
