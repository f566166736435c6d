"""From a file or a feed to a published exploration, as an analyst goes."""

import json
import re
from datetime import datetime

import pytest
from playwright.sync_api import expect

from tests.browser.editing import Editor, rest_stream
from tests.support.needs import wait_for
from tests.support.server import ADMIN


def test_bus_speeds_go_from_a_file_to_a_csv_target_with_no_code(module_server, open_page, shared):
    page = open_page(module_server, ADMIN, timezone_id="America/Chicago")
    editor = Editor(page)
    page.goto("/new/stream")
    page.get_by_label("Name", exact=True).fill("buses")
    editor.press("Next")
    page.locator("input[type=file]").set_input_files(shared / "data/bus_austin/2015-03-08.csv")
    editor.says("2015-03-08.csv")
    editor.press("Next")
    expect(editor.box("Time field")).to_have_value("timestamp")
    editor.press("Save and explore")
    editor.says("12,354 events")

    editor.add("Filter")
    editor.choose("Field", "speed")
    editor.fill("Value", "0")
    expect(editor.stage(1)).to_contain_text("Keep where speed > 0")
    editor.add("Summarize")
    editor.press("Add a summary", "Add a summary")
    editor.choose("For each", "route_id")
    expect(editor.stage(2)).to_contain_text("Every hour, by route_id: count, average_speed and highest_speed")
    editor.says("201 results")
    expect(editor.header("average_speed")).to_be_visible()
    expect(editor.cell("2015-03-08 23:00:00")).to_be_visible()

    editor.tab("Chart")
    chart = page.get_by_role("img", name="line chart: average_speed by window_start, for each route_id")
    expect(chart.locator("canvas")).to_be_visible()

    editor.press("Add a target")
    editor.pick("New CSV target")
    editor.confirm("Create target")
    editor.press("Publish")
    editor.confirm("Publish")
    editor.says("201 rows written")
    rows = editor.download(page.get_by_role("link", name=re.compile("^Download buses")))

    cases = json.loads((shared / "cases/real_data.json").read_text())
    [expected] = [case["expected"]["rows"] for case in cases if case["name"] == "bus_speed_by_route"]
    found = [
        [
            datetime.fromisoformat(row["window_start"]).timestamp(),
            *(float(row[name]) for name in ("route_id", "count", "average_speed", "highest_speed")),
        ]
        for row in rows
    ]
    assert sorted(found) == [pytest.approx(row, rel=1e-9, abs=0) for row in sorted(expected)]
    assert sorted(row[:3] for row in found) == sorted(row[:3] for row in expected)


def test_events_posted_by_rest_arrive_in_the_draft_and_in_the_published_version(module_server, open_page):
    api = module_server.api
    stream = rest_stream(api)
    editor = Editor(open_page(module_server, ADMIN)).open(api, stream)
    editor.says("Nothing is arriving")

    api.post_events(stream, [{"van": "A", "speed": 80}, {"van": "B", "speed": 20}])
    editor.shows("van", "A", "B")
    editor.says("Live")
    editor.cell("20").click()
    editor.pick("Keep more than 20")
    editor.shows("van", "A")
    editor.press("Publish")
    editor.confirm("Publish")

    api.post_events(stream, [{"van": "C", "speed": 95}, {"van": "D", "speed": 5}])
    editor.shows("van", "A", "C")
    editor.tab("Published")
    editor.shows("van", "C")


def test_a_moving_table_holds_still_while_it_is_read(module_server, open_page):
    api = module_server.api
    stream = rest_stream(api, n="integer")
    api.post_events(stream, [{"n": n} for n in range(100)])
    editor = Editor(open_page(module_server, ADMIN)).open(api, stream)
    page = editor.page

    editor.cell("95").hover()
    page.mouse.wheel(0, 200)
    editor.says("Paused")
    api.post_events(stream, [{"n": n} for n in range(100, 130)])
    editor.says("30 new rows waiting")
    assert max(map(int, editor.column("n"))) < 100
    page.get_by_role("button", name="Resume").click()
    expect(editor.cell("129")).to_be_visible()

    editor.cell("127").click()
    editor.key_in_menu("Escape")
    api.post_events(stream, [{"n": 130}])
    editor.says("1 new row waiting")
    assert editor.column("n")[-1] == "129"


def test_open_windows_show_what_they_hold_so_far_and_when_they_close(module_server, open_page):
    api = module_server.api
    stream = rest_stream(api, n="integer")
    api.post_events(stream, [{"n": 1}, {"n": 2}])
    window = {"type": "session", "gap": "1h"}
    summary = {"type": "summarize", "window": window, "fields": [{"name": "total", "formula": "sum(n)"}]}
    editor = Editor(open_page(module_server, ADMIN)).open(api, stream, summary)
    editor.shows("total", "3")
    expect(editor.cell("so far")).to_be_visible()
    api.post_events(stream, [{"n": 4}])
    editor.shows("total", "7")

    editor.page.get_by_role("checkbox", name="So far").uncheck()
    editor.says(re.compile(r"The window closes in (1 h|59 min)"))


def test_the_editor_outlives_a_restart_of_the_server(server, open_page):
    stream = rest_stream(server.api, n="integer")
    server.api.post_events(stream, [{"n": 1}, {"n": 2}])
    editor = Editor(open_page(server, ADMIN)).open(server.api, stream, {"type": "filter", "where": "n > 0"})
    editor.shows("n", "1", "2")

    server.stop()
    editor.says("Old results")
    editor.fill("Value", "1")
    editor.says("Not saved")
    editor.shows("n", "1", "2")
    server.start()
    editor.shows("n", "2")
    assert wait_for(lambda: editor.saved(server.api))["stages"][0]["where"] == "n > 1"
    open_page.errors[:] = [error for error in open_page.errors if "ERR_" not in error and "WebSocket" not in error]
