"""The results beside the stages: the table, its actions, the charts and what they say when empty."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.editing import ORDERS, Editor, file_stream, rest_stream
from tests.support.server import ADMIN


@pytest.fixture
def api(module_server):
    return module_server.api


@pytest.fixture
def editor(module_server, open_page):
    return Editor(open_page(module_server, ADMIN, viewport={"width": 1600, "height": 900}))


def test_headers_and_cells_add_visible_stages(editor, api):
    editor.open(api, file_stream(api), {"type": "filter", "where": "amount > 15"}, query="?stage=0")
    editor.header("amount").click()
    editor.pick("Rename")
    editor.page.get_by_label("New name").fill("Order total")
    editor.confirm("Rename")
    expect(editor.stage(2)).to_contain_text("Keep where Order total > 15")
    editor.header("paid").click()
    editor.pick("Hide")
    expect(editor.header("paid")).to_have_count(0)
    expect(editor.stage(3)).to_have_count(0)

    editor.select(2)
    editor.shows("shop", "South", "North", "North")
    editor.cell("South").click(button="right")
    editor.pick("Leave out “South”")
    editor.shows("shop", "North", "North")
    editor.header("status").click()
    editor.pick("Filter by this field")
    expect(editor.box("Field")).to_have_value("status")
    editor.choose("Value", "Open")
    editor.shows("shop", "North")
    editor.header("Order total").click()
    editor.pick("Average over time")
    editor.shows("average_Order total", "40.00")


def test_the_table_works_by_keyboard_and_sorts(editor, api):
    editor.open(api, file_stream(api))
    editor.header("amount").focus()
    editor.page.keyboard.press("Enter")
    editor.pick("Sort lowest first")
    editor.shows("amount", "40.00", "30.00", "20.50", "10.00", "")
    editor.cell("South").focus()
    editor.page.keyboard.press("Enter")
    editor.key_in_menu("ArrowDown")
    expect(editor.page.get_by_role("menuitem", name="Keep only “South”")).to_be_focused()
    editor.page.keyboard.press("Enter")
    editor.shows("shop", "South")


def test_an_empty_result_names_its_filter_and_the_value_that_was_meant(editor, api):
    editor.open(
        api, file_stream(api), {"type": "filter", "where": "status = 'open'"}, {"type": "filter", "where": "paid"}
    )
    editor.says("The filter at stage 1 removed all 5 events")
    editor.says("Did you mean “Open”?")
    editor.press("Use “Open”")
    editor.shows("shop", "North", "West")


def test_times_are_in_the_zone_and_the_history_is_in_the_address(editor, api):
    editor.open(api, file_stream(api, time_zone="Europe/Paris"), {"type": "filter", "where": "paid"})
    editor.shows("at", "2026-01-05 09:00:00", "2026-01-05 09:40:00", "2026-01-05 15:00:00")
    editor.press("Europe/Paris")
    editor.box("Time zone").fill("Tokyo")
    editor.page.get_by_role("option", name="Asia/Tokyo").click()
    editor.choose("History", "Last hour")
    editor.shows("at", "2026-01-05 23:00:00")
    editor.saved(api)
    editor.page.reload()
    editor.says("1 event in the last hour")
    expect(editor.page.get_by_role("img", name="Results over time")).to_be_visible()


def test_numbers_are_rounded_for_reading_and_exact_on_download(editor, api):
    third = {"type": "calculate", "fields": [{"name": "third", "formula": "amount / 3"}]}
    editor.open(api, file_stream(api), third, {"type": "filter", "where": "false"}, query="?stage=1")
    editor.shows("third", "3.33", "6.83", "10.00", "13.33", "")
    editor.formula("amount / 7")
    rows = editor.download(editor.button("Download"))
    assert [float(row["third"]) for row in rows[:4]] == [amount / 7 for amount in (10, 20.5, 30, 40)]


def test_what_was_set_aside_is_counted_and_listed(editor, api):
    editor.open(api, file_stream(api, ORDERS + "soon,East,Open,1,true\n"))
    editor.press("1 set aside")
    expect(editor.page.get_by_role("dialog")).to_contain_text("soon")


def test_charts_are_suggested_changed_and_kept(editor, api):
    page = editor.page
    editor.open(api, file_stream(api), query="?view=chart")
    expect(page.get_by_role("img", name="line chart: amount by event_time")).to_be_visible()
    for type_ in ("Area", "Scatter", "Bar", "Pie"):
        page.get_by_role("radiogroup", name="Type of chart").locator("label", has_text=type_).click()
        expect(page.get_by_role("img", name=f"{type_} chart").locator("canvas")).to_be_visible()
    editor.choose("By", "shop")
    editor.saved(api)
    page.reload()
    pie = page.get_by_role("img", name="pie chart: Total of amount by shop").locator("canvas")
    size = pie.bounding_box()
    pie.hover(position={"x": size["width"] / 2 + size["height"] * 0.26, "y": size["height"] * 0.47})
    editor.says("80 (79.6%)")

    editor.open(api, file_stream(api, "at,lat,lon\n2026-01-05 09:00,30.1,-97.7\n"), query="?view=chart")
    expect(page.get_by_role("img", name="scatter chart: lat by lon")).to_be_visible()


def test_users_text_stays_text_and_big_integers_stay_exact(editor, api):
    markup, big = "<img src=x onerror=console.error(1)>", 2**53 + 1
    stream = rest_stream(api)
    api.post_events(stream, [{markup: markup, "engine": {"id": big}}, {markup: "it's", "engine": {"id": big - 1}}])
    editor.open(api, stream)
    editor.shows(markup, markup, "it's")
    editor.shows("engine.id", str(big), str(big - 1))
    editor.cell(str(big)).click()
    editor.pick("Keep only")
    editor.shows(markup, markup)

    editor.tab("Chart")
    editor.page.get_by_role("img", name=re.compile("^bar chart")).locator("canvas").hover()
    expect(editor.page.get_by_role("img", name=re.compile("^bar chart"))).to_contain_text(markup)
    expect(editor.page.locator("img[src=x]")).to_have_count(0)
