"""Each stage's form, and the list of stages."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.editing import Editor, file_stream
from tests.support.server import ADMIN

BIG = {"type": "filter", "where": "amount > 15"}
DOUBLE = {"type": "calculate", "fields": [{"name": "twice", "formula": "amount * 2"}]}


@pytest.fixture(scope="module")
def orders(module_server):
    return file_stream(module_server.api)


@pytest.fixture
def api(module_server):
    return module_server.api


@pytest.fixture
def explore(module_server, open_page, orders):
    editor = Editor(open_page(module_server, ADMIN, viewport={"width": 1920, "height": 1080}))
    return lambda *stages: editor.open(module_server.api, orders, *stages)


def test_conditions_offer_what_fits_and_nest_in_groups(explore, api):
    editor = explore()
    editor.add("Filter")
    editor.says("Pick a field, and what to compare it with.")
    editor.choose("Field", "shop")
    assert "contains" in editor.options("Comparison") and "is more than" not in editor.options("Comparison")
    assert editor.options("Value") == ["North3", "South1", "West1"]
    editor.choose("Value", "North")
    editor.shows("amount", "10.00", "30.00", "40.00")

    editor.press("Group")
    editor.choose("Field", "amount")
    editor.fill("Value", "3,5")
    editor.says("Type a number")
    editor.fill("Value", "35")
    editor.button("Condition").first.click()
    editor.choose("Field", "at")
    editor.choose("Comparison", "is before")
    editor.page.get_by_label("Value", exact=True).and_(editor.page.locator("[type=datetime-local]")).fill(
        "2026-01-05T09:10"
    )
    editor.shows("amount", "10.00", "40.00")
    where = "shop = 'North' and (amount > 35 or at < '2026-01-05 09:10')"
    assert editor.saved(api)["stages"][0]["where"] == where

    editor.press("Formula")
    expect(editor.page.get_by_role("textbox", name="Keep events where: formula")).to_have_text(where)
    editor.formula("status in ('Closed') and amount between 25 and 35", "Keep events where: formula")
    editor.press("Rows")
    expect(editor.box("To")).to_have_value("35")
    editor.choose("Values", "Open")
    editor.fill("From", "5")
    editor.shows("amount", "10.00", "20.50", "30.00")


def test_a_formula_is_completed_explained_and_fixed_in_one_click(explore):
    editor = explore()
    editor.add("Calculate")
    editor.fill("Name", "Half price")
    editor.page.get_by_role("textbox", name="Formula").press_sequentially("round(amo")
    editor.says("round(number")
    editor.page.get_by_role("option", name="amount").click()
    editor.page.keyboard.type(" / 2, 0)")
    editor.shows("Half price", "5.00", "10.00", "15.00", "20.00", "")
    expect(editor.header("Half price")).to_contain_text("new")

    editor.formula("len('😀') + amuont")
    expect(editor.stage(1).get_by_role("alert")).to_contain_text("Did you mean “amount”?")
    expect(editor.stage(1).locator(".cm-lintRange-error")).to_have_text("amuont")
    editor.says("Old results")
    editor.shows("Half price", "5.00", "10.00", "15.00", "20.00", "")
    editor.press("Change it to amount")
    editor.shows("Half price", "11.00", "21.50", "31.00", "41.00", "")
    expect(editor.page.get_by_text("Old results")).to_be_hidden()


def test_rules_set_fields_in_order(explore):
    editor = explore()
    editor.add("Rules")
    editor.choose("Field", "paid")
    editor.fill("Name", "label")
    editor.formula("'paid'")
    editor.shows("label", "paid", "", "paid", "", "paid")
    editor.press("Add rule")
    editor.choose("Field", "amount")
    editor.fill("Value", "25")
    editor.choose("Name", "label")
    editor.formula("'large'")
    editor.shows("label", "paid", "", "large", "large", "paid")


def test_select_keeps_orders_and_renames_fields(explore):
    editor = explore()
    editor.add("Select")
    for name in ("at", "paid", "status", "status"):
        editor.page.get_by_role("checkbox", name=name, exact=True).click()
    editor.press("Move amount up")
    editor.fill("New name for shop", "Branch")
    expect(editor.page.get_by_role("columnheader")).to_have_text(["Branchnew", "amount", "status", "event_time"])


def test_a_look_up_proposes_its_reference_and_match(explore, api):
    api.create("reference", "Unrelated", source=api.upload("code,word\n1,one\n"))
    api.create("reference", "Shops", source=api.upload("manager,shop\nKim,North\nLee,South\n"))
    editor = explore()
    editor.add("Look up")
    expect(editor.stage(1)).to_contain_text("Look up Shops by shop")
    editor.shows("manager", "Kim", "Lee", "Kim", "Kim", "")
    editor.choose("Keep", "Only events with a match")
    editor.shows("manager", "Kim", "Lee", "Kim", "Kim")


def test_every_window_is_said_plainly(explore):
    editor = explore()
    editor.add("Summarize")
    editor.shows("count", "3", "1", "1")

    def length(label, count, unit=None):
        editor.page.get_by_role("textbox", name=label, exact=True).fill(count)
        if unit:
            editor.choose(f"{label}: unit", unit)

    editor.choose("When", "Regularly, looking further back")
    length("Over the last", "2", "hour")
    length("Every", "1", "hour")
    expect(editor.stage(1)).to_contain_text("Every hour, over the last 2 hours")
    editor.shows("count", "3", "4", "1", "1", "1")
    editor.choose("When", "After each burst")
    length("Once nothing has come for", "45")
    editor.shows("count", "4", "1")
    editor.choose("When", "With each event, over recent time")
    length("Over the last", "30")
    editor.shows("count", "1", "2", "2", "1", "1")
    editor.choose("When", "With each event, over recent events")
    length("Over the last", "3")
    editor.shows("count", "1", "2", "3", "3", "3")
    editor.choose("When", "With each event, over all so far")
    editor.shows("count", "1", "2", "3", "4", "5")
    assert not re.search("hopping|tumbling|watermark", editor.page.inner_text("body") + str(editor.options("When")))


def test_summaries_are_picked_and_named_or_written(explore):
    editor = explore()
    editor.add("Summarize")
    editor.choose("Summary", "Total")
    editor.shows("total_amount", "60.50", "40.00", "")
    assert editor.options("Of field") == ["amount"]
    editor.choose("Summary", "Percentile")
    editor.page.get_by_role("textbox", name="Percentile").fill("50")
    editor.shows("percentile_amount", "20.50", "40.00", "")
    editor.fill("Name", "Spread")
    editor.press("Write as a formula")
    editor.formula("max(amount) - min(amount)", "Summary formula")
    editor.shows("Spread", "20.00", "0.00", "")


def test_stages_are_inserted_switched_off_duplicated_dragged_and_deleted(explore, api):
    editor = explore(BIG, DOUBLE)
    expect(editor.stage(1)).to_contain_text("Keep where amount > 153")
    editor.act(1, "Switch off")
    editor.shows("twice", "20.00", "41.00", "60.00", "80.00", "")
    editor.act(1, "Switch on")
    editor.shows("twice", "41.00", "60.00", "80.00")

    editor.act(1, "Duplicate")
    editor.fill("Value", "35")
    editor.shows("amount", "40.00")
    editor.add("Select", by="Insert a stage before stage 1")
    expect(editor.stage(1)).to_contain_text("Keep 5 fields")
    editor.act(1, "Delete")

    editor.button("Drag stage 3").hover()
    editor.page.mouse.down()
    first = editor.stage(1).bounding_box()
    editor.page.mouse.move(first["x"], first["y"], steps=12)
    editor.page.mouse.up()
    expect(editor.stage(1)).to_contain_text("Calculate twice")
    assert [stage.get("where") for stage in editor.saved(api)["stages"]] == [None, "amount > 15", "amount > 35"]


def test_a_rename_carries_through_and_is_one_step_to_undo(explore, api):
    both = {"type": "calculate", "fields": [*DOUBLE["fields"], {"name": "more", "formula": "twice + 1"}]}
    editor = explore(both, {"type": "filter", "where": "twice > 70"})
    editor.select(1)
    name = editor.page.get_by_role("combobox", name="Name").first
    name.fill("Two times")
    name.press("Enter")
    expect(editor.stage(2)).to_contain_text("Keep where Two times > 70")
    editor.shows("more", "21.00", "42.00", "61.00", "81.00", "")
    editor.press("Undo")
    expect(editor.button("Undo")).to_be_disabled()
    assert editor.saved(api)["stages"] == editor.item["definition"]["stages"]
