"""Patterns, built with no code typed, and their matches on a chart."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.editing import Editor, file_stream
from tests.support.server import ADMIN

PAYMENTS = """at,card,shop,amount
2026-01-05 09:00:00,A,North,1
2026-01-05 09:00:03,A,South,900
2026-01-05 09:00:10,B,North,30
2026-01-05 09:00:15,B,North,20
2026-01-05 09:01:00,C,West,5
2026-01-05 09:01:04,C,West,4
2026-01-05 09:05:00,A,West,7
"""
ORDER_STEPS = """at,order_id,status
2026-01-05 09:00,1,placed
2026-01-05 09:10,2,placed
2026-01-05 09:20,3,placed
2026-01-05 10:00,1,shipped
2026-01-05 10:30,3,cancelled
2026-01-05 14:00,2,shipped
"""
REPORTS = "at,device,level\n" + "".join(
    f"2026-01-05 09:{minute:02},{device},{90 if (device, minute) == ('fan', 20) else 10 + minute % 2}\n"
    for minute in range(30)
    for device in ("fan", "pump")
    if device == "fan" or minute < 10
)


@pytest.fixture
def api(module_server):
    return module_server.api


@pytest.fixture
def editor(module_server, open_page):
    return Editor(open_page(module_server, ADMIN))


def length(editor, label, count, unit):
    editor.page.get_by_role("textbox", name=label, exact=True).fill(str(count))
    editor.choose(f"{label}: unit", unit)


def chart(editor):
    return editor.page.get_by_role("region", name="Matches on a chart").get_by_role("img", name="over time")


def test_a_card_used_twice_in_five_seconds(editor, api):
    editor.open(api, file_stream(api, PAYMENTS)).add("Find duplicates")
    length(editor, "Within", 5, "seconds")
    editor.says("Find repeats of card within 5 seconds")
    editor.shows("card", "A", "C")

    length(editor, "Within", 2, "seconds")
    editor.says("No match among 7 events")
    editor.says("Try a longer time")


def test_an_order_not_shipped_in_time(editor, api):
    editor.open(api, file_stream(api, ORDER_STEPS)).add("Not followed by")
    length(editor, "Within", 2, "hours")
    editor.shows("order_id", "2", "3")
    stage = editor.saved(api)["stages"][0]
    assert (stage["by"], stage["first"], stage["then"]) == (["order_id"], "status = 'placed'", "status = 'shipped'")


def test_a_device_gone_silent_starts_from_the_gallery(editor, api):
    stream, page = file_stream(api, REPORTS), editor.page
    page.goto("/catalog")
    page.get_by_role("link", name="Gallery").click()
    page.get_by_role("navigation", name="Categories").get_by_role("button", name="Duplicates").click()
    expect(editor.button("Find duplicates")).to_contain_text("Which cards were used twice")
    expect(editor.button("Filter")).to_have_count(0)

    page.get_by_role("searchbox").fill("zebra")
    editor.says("No stage matches")
    page.get_by_role("searchbox").fill("silent devices")
    page.keyboard.press("Enter")
    page.get_by_role("dialog").get_by_role("button", name=re.compile(f"^{stream['name']} ")).click()
    editor.says("When no event comes for 5 minutes, by device")
    editor.shows("device", "pump")
    editor.shows("last_seen", "2026-01-05 09:09:00")
    expect(chart(editor)).to_have_accessible_name("Events over time: 1 match marked")

    expect(page.get_by_label("Forget after a silence of", exact=True)).to_have_count(0)
    editor.press("More options")
    expect(page.get_by_label("Forget after a silence of", exact=True)).to_be_empty()

    editor.says("Draft, saved")
    page.reload()
    editor.shows("device", "pump")
    expect(editor.stage(2)).to_have_count(0)


def test_a_later_event_is_compared_with_the_first(editor, api):
    stage = {"type": "followed_by", "by": ["card"], "first": "amount > 0", "then": "amount > 1", "within": "1m"}
    editor.open(api, file_stream(api, PAYMENTS), stage).shows("card", "A", "B", "C")
    editor.press("Use the first event")
    editor.shows("card", "A")
    assert editor.saved(api)["stages"][0]["then"] == "amount > first_amount"

    editor.page.reload()
    expect(editor.box("Compared with")).to_have_value("first_amount")
    editor.choose("Comparison", "is less than")
    editor.shows("card", "B", "C")


def test_matches_are_marked_on_the_values_that_went_in(editor, api):
    editor.open(api, file_stream(api, REPORTS)).add("Anomaly")
    assert editor.options("Field") == ["level"]
    expect(chart(editor)).to_have_accessible_name("level over time: 0 matches marked, in 1 of 2 groups")
    editor.page.get_by_label("Values to compare with").fill("6")
    editor.shows("level", "90")
    expect(chart(editor)).to_have_accessible_name("level over time: 1 match marked, in 1 of 2 groups")
    expect(editor.box("Group on the chart")).to_have_value("device fan")

    box = chart(editor).bounding_box()
    editor.page.mouse.move(box["x"] + box["width"] / 10, box["y"] + box["height"] / 2)
    for _ in range(10):
        editor.page.mouse.wheel(0, -500)
    expect(chart(editor)).to_have_accessible_name(re.compile("0 matches marked in this stretch"))

    editor.choose("Group on the chart", "pump")
    expect(chart(editor)).to_have_accessible_name("level over time: 0 matches marked, in 1 of 2 groups")
    editor.press("Hide the chart")
    expect(chart(editor)).to_have_count(0)
