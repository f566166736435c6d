"""Drafts that lose no work, and the published version beside them."""

import pytest
from playwright.sync_api import expect

from tests.browser.editing import Editor, file_stream, rest_stream
from tests.support.api import ok
from tests.support.needs import wait_for
from tests.support.server import ADMIN

BIG = {"type": "filter", "where": "amount > 15"}


@pytest.fixture
def api(module_server):
    return module_server.api


@pytest.fixture
def editor(module_server, open_page):
    return Editor(open_page(module_server, ADMIN))


def where(item):
    return item["definition"]["stages"][0]["where"]


def test_typing_is_one_step_to_undo_and_redo(editor, api):
    editor.open(api, file_stream(api), BIG)
    editor.box("Value").press_sequentially(".75")
    editor.page.keyboard.press("Control+z")
    expect(editor.button("Undo")).to_be_disabled()
    expect(editor.box("Value")).to_have_value("15")
    editor.page.keyboard.press("Control+Shift+z")
    expect(editor.stage(1)).to_contain_text("amount > ")
    assert editor.saved(api)["stages"][0]["where"] != "amount > 15"


def test_leaving_at_once_loses_nothing(editor, api):
    editor.open(api, file_stream(api), BIG)
    editor.box("Value").fill("25")
    editor.page.get_by_role("link", name="Catalog").click()
    wait_for(lambda: where(api.item(editor.item)) == "amount > 25")

    editor.visit(editor.item)
    editor.page.route("**/api/items/*/", lambda route: None if route.request.method == "PUT" else route.fallback())
    editor.box("Value").fill("35")
    editor.page.reload()
    editor.shows("amount", "40.00")
    editor.page.unroute_all()
    editor.page.reload()
    wait_for(lambda: where(api.item(editor.item)) == "amount > 35")


@pytest.mark.parametrize("choice, goes_on, copied", [("mine", 25, 35), ("theirs", 35, 25)])
def test_two_people_editing_get_a_conflict_and_both_versions_are_kept(editor, api, choice, goes_on, copied):
    editor.open(api, file_stream(api), BIG)
    theirs = [{"type": "filter", "where": "amount > 35"}]

    def get_in_first(route):
        if route.request.method == "PUT" and where(api.item(editor.item)) == BIG["where"]:
            ok(api.change(editor.item, stages=theirs))
        route.fallback()

    editor.page.route("**/api/items/*/", get_in_first)
    editor.fill("Value", "25")
    expect(editor.page.get_by_role("dialog")).to_contain_text("Keep where amount > 25Was: Keep where amount > 35")
    editor.confirm(f"Go on with {choice}")

    assert editor.saved(api)["stages"][0]["where"] == f"amount > {goes_on}"
    expect(editor.box("Value")).to_have_value(str(goes_on))
    [copy] = ok(api.get("items/", params={"q": f"{editor.item['name']} ("}))["results"]
    assert where(copy) == f"amount > {copied}"


def test_the_published_version_runs_on_while_its_draft_is_edited(editor, api):
    stream = rest_stream(api, amount="number")
    editor.open(api, stream, BIG)
    editor.press("Publish")
    editor.confirm("Publish")
    expect(editor.button("Published")).to_be_disabled()

    editor.fill("Value", "25")
    editor.saved(api)
    api.post_events(stream, [{"amount": 20}, {"amount": 30}])
    editor.shows("amount", "30.00")
    editor.tab("Published")
    editor.shows("amount", "20.00", "30.00")
    expect(editor.page.get_by_role("group", name="State")).to_contain_text("Running")
    expect(editor.page.get_by_role("list", name="Changes")).to_contain_text("Was: Keep where amount > 15")
    assert [row["amount"] for row in editor.download(editor.button("Download"))] == ["20.0", "30.0"]

    editor.press("Discard the changes")
    editor.confirm("Discard")
    expect(editor.stage(1)).to_contain_text("amount > 15")
    editor.press("Undo", "Publish changes")
    editor.confirm("Publish")
    assert where(ok(api.get(f"explorations/{editor.item['id']}/published/"))) == "amount > 25"

    editor.press("Unpublish")
    editor.confirm("Unpublish")
    expect(editor.page.get_by_role("tab", name="Published")).to_have_count(0)
    assert api.item(editor.item)["published_version"] is None


def test_a_faulty_draft_is_not_published_and_says_where(editor, api):
    editor.open(api, file_stream(api), {"type": "filter", "where": "amont > 1"}, BIG)
    editor.press("Publish")
    expect(editor.page.get_by_role("dialog")).to_contain_text("Stage 1: There is no field “amont”")
    editor.confirm("Go to stage 1")
    editor.press("Change it to amount")
    editor.shows("amount", "10.00", "20.50", "30.00", "40.00")


def test_a_target_is_picked_and_shown_in_the_topology_under_a_new_name(editor, api):
    stream = file_stream(api)
    api.create("target", "Report", sink={"type": "csv", "file_name": "report.csv"})
    editor.open(api, stream)
    editor.press("Add a target")
    editor.pick("Report")
    editor.press("Rename the exploration")
    editor.page.get_by_role("dialog").get_by_label("Name").fill(stream["name"])
    editor.press("Rename")
    expect(editor.page.get_by_role("dialog").get_by_role("alert")).to_contain_text(stream["name"])
    editor.page.get_by_role("dialog").get_by_label("Name").fill("Large orders")
    editor.confirm("Rename")
    editor.press("Topology")
    for text in (f"{stream['name']}Stream", "Large ordersExploration", "ReportTarget"):
        expect(editor.page.get_by_role("dialog")).to_contain_text(text)


def test_a_viewer_sees_everything_and_changes_nothing(module_server, open_page, api):
    module_server.add_user("vic", "viewer")
    editor = Editor(open_page(module_server, "vic")).open(api, file_stream(api), BIG)
    editor.says("View only")
    editor.shows("shop", "South", "North", "North")
    expect(editor.box("Value")).to_be_disabled()
    for name in ("Add a stage", "Publish", "Undo", "Add a target", "Actions for stage 1"):
        expect(editor.button(name)).to_have_count(0)
    editor.cell("South").click()
    expect(editor.page.get_by_role("menuitem")).to_have_text(["Copy the value"])
    editor.key_in_menu("Escape")
    editor.tab("Chart")
    editor.page.get_by_role("radiogroup", name="Type of chart").locator("label", has_text="Bar").click()
    expect(editor.page.get_by_role("img", name="bar chart")).to_be_visible()
    assert len(editor.download(editor.button("Download"))) == 3
    assert api.item(editor.item)["revision"] == editor.item["revision"]
