"""Makes docs/images/editor.png from made-up events: `python -m tests.browser.editor_screenshot`."""

import random
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tests.browser.editing import Editor
from tests.support.browser import Pages, chromium
from tests.support.needs import ROOT
from tests.support.server import ADMIN, Server

MACHINES = {"Boiler": 84.0, "Compressor": 71.0, "Dryer": 63.0, "Pump": 52.0}
STAGES = [
    {"type": "filter", "where": "status != 'Fault'"},
    {
        "type": "summarize",
        "fields": [{"name": "average_temperature", "formula": "avg(temperature)"}],
        "by": ["machine"],
        "window": {"type": "tumbling", "size": "1m"},
    },
]


def readings():
    """Four a second, over the last 45 minutes."""
    chance, temperatures, now = random.Random(4), dict(MACHINES), datetime.now(UTC)
    for seconds in range(-45 * 60, 0):
        for machine in MACHINES:
            temperatures[machine] += chance.gauss(0, 0.13)
            yield {
                "at": (now + timedelta(seconds=seconds)).isoformat(),
                "machine": machine,
                "temperature": round(temperatures[machine], 1),
                "status": chance.choices(["OK", "Fault"], [97, 3])[0],
            }


def capture(server):
    api = server.api
    stream = api.create("stream", "Factory sensors", source={"type": "rest"}, time_field="at")
    api.create("target", "Shift report", sink={"type": "csv", "file_name": "shift.csv"})
    item = api.create(
        "exploration", "Machine temperatures", source=stream["name"], stages=STAGES, targets=["Shift report"]
    )
    with chromium() as browser:
        page = Pages(browser)(server, ADMIN, viewport={"width": 1280, "height": 880}, device_scale_factor=1.5)
        api.post_events(stream, list(readings()))
        Editor(page).visit(item, "?view=chart")
        page.locator("canvas").wait_for()
        page.screenshot(path=ROOT / "docs/images/editor.png")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
        capture(server.start().set_up())
