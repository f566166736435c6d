"""Joins, queries and the plan, and the form of every type of stage."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.editing import Editor, file_stream, rest_stream
from tests.support.api import ok
from tests.support.server import ADMIN

ORDERS = "at,order_id,amount\n2026-01-05 09:00,1,10\n2026-01-05 09:01,2,20\n2026-01-05 09:02,3,30\n"
PAYMENTS = "at,OrderId,paid\n2026-01-05 09:03,1,10\n2026-01-05 09:04,3,25\n"
ARE_WRITTEN = {"filter", "calculate", "rules"}  # what they say is the user's own, so they start unfinished


@pytest.fixture
def api(module_server):
    return module_server.api


@pytest.fixture
def editor(module_server, open_page):
    return Editor(open_page(module_server, ADMIN, viewport={"width": 1600, "height": 900}))


@pytest.fixture(scope="module")
def streams(module_server):
    return [file_stream(module_server.api, text) for text in (ORDERS, PAYMENTS)]


def test_a_join_proposes_its_fields_and_filters_its_pairs(editor, api, streams):
    orders, payments = streams
    editor.open(api, orders).add("Join")
    editor.choose("With", payments["name"])
    expect(editor.box("This field")).to_have_value("order_id")
    expect(editor.box("Its field")).to_have_value("OrderId")
    editor.shows("paid", "10", "25")

    editor.press("Condition")
    editor.choose("Field", "paid")
    editor.choose("Comparison", "is less than")
    editor.press("Use a field")
    editor.choose("Compared with", "amount")
    editor.shows("order_id", "3")

    editor.press("Plan")
    expect(editor.page.get_by_role("list", name="Steps of stage 1")).to_contain_text(payments["name"])


def test_the_input_that_holds_the_clock_back_is_named(editor, api, streams):
    quiet = rest_stream(api, order_id="integer")
    editor.open(api, streams[0], {"type": "union", "stream": quiet["name"]})
    editor.says(re.compile(f"Waiting for events of .?{quiet['name']}"))


def test_a_query_is_completed_and_its_mistake_marked(editor, api, streams):
    orders, payments = streams
    editor.open(api, orders).add("CQL query")
    page, query = editor.page, editor.page.get_by_role("textbox", name="Query")
    editor.shows("total", "1", "1", "1")
    editor.press("Examples")
    editor.pick("Each new highest")
    editor.shows("highest", "10", "20", "30")

    query.fill("")
    for typed, option in [("sel", "SELECT"), (" * FROM ", payments["name"]), (" AS p\nWHERE p.", "paid")]:
        query.press_sequentially(typed)
        page.get_by_role("option", name=re.compile(f"^{option}")).first.click()
    query.press_sequentially(" > 20 and piad > 0")
    query.blur()
    expect(editor.stage(1).get_by_role("alert")).to_contain_text("Line 2, column 23")
    expect(editor.stage(1).locator(".cm-lintRange-error")).to_have_text("piad")
    editor.press("Change it to paid")
    editor.shows("paid", "25")


def test_every_type_of_stage_starts_sound_and_shows_its_form(editor, api, streams, tmp_path):
    events = [
        {"at": f"2026-01-05 09:{n:02}", "order_id": n % 3, "status": "ab"[n % 2], "x": n % 7, "y": n / 4, "tags": [n]}
        for n in range(40)
    ]
    (tmp_path / "events.json").write_text(json.dumps(events))
    editor.open(api, file_stream(api, tmp_path / "events.json"))
    for declared in ok(api.get("declarations/"))["stages"]:
        editor.add(declared["title"])
        stage, settings = editor.stage(1), declared["schema"]["properties"]
        for name in declared["schema"]["required"]:
            expect(stage.get_by_text(settings[name]["title"], exact=True).first).to_be_visible()
        if declared["type"] not in ARE_WRITTEN:
            expect(stage.get_by_title(re.compile(r"^\d+ results?$")), declared["type"]).to_be_visible()
        editor.page.keyboard.press("Control+z")
        expect(stage).to_have_count(0)
