"""An item's page: its health, its events, what was set aside, and a target's file."""

import csv

import pytest
from playwright.sync_api import expect

from tests.support.server import ADMIN


@pytest.fixture
def api(module_server):
    return module_server.api


@pytest.fixture
def page(module_server, open_page):
    return open_page(module_server, ADMIN)


def figure(page, label):
    return page.get_by_label("Health").locator(f"dt:text-is('{label}') + dd")


def test_a_rest_stream_takes_a_test_event_and_shows_posted_ones_as_they_arrive(page, api):
    stream = api.create("stream", "Tills", source={"type": "rest"})
    page.goto(f"/items/{stream['id']}")
    address = page.get_by_label("Address", exact=True).inner_text()
    page.get_by_label("Test event").fill('{"till": "<b>first</b>"}')
    page.get_by_role("button", name="Send test event").click()
    page.get_by_role("link", name="See the events").click()
    expect(page.get_by_role("gridcell", name="<b>first</b>")).to_be_visible()

    assert api.post(address, json=[{"till": "second"}, {"till": "third"}]).status_code == 202
    expect(page.get_by_role("gridcell", name="third")).to_be_visible()
    expect(figure(page, "Events")).to_have_text("3")
    expect(page.get_by_role("region", name="Fields")).to_contain_text("till")


def test_an_event_that_was_set_aside_is_corrected_and_sent_again(page, api):
    fields = {"at": "timestamp", "amount": "number"}
    stream = api.create("stream", "Sales", fields, source={"type": "rest"}, time_field="at")
    api.post_events(stream, [{"at": "soon", "amount": 1}, {"at": "2026-01-05T09:00:00Z", "amount": "lots"}])
    page.goto(f"/items/{stream['id']}?tab=aside")
    expect(page.get_by_role("article").filter(has_text="Value left empty")).to_contain_text("lots")

    page.get_by_role("button", name="Correct").click()
    page.get_by_label("Corrected event").fill('{"at": "2026-01-05T09:01:00Z", "amount": 1}')
    page.get_by_role("button", name="Send again").click()
    expect(page.get_by_role("article")).to_have_count(1)
    expect(figure(page, "Events")).to_have_text("2")


def test_a_target_names_its_users_and_gives_its_file(page, api):
    api.create("stream", "Orders", source=api.upload("amount\n5\n50\n"))
    target = api.create("target", "Report", sink={"type": "csv", "file_name": "report.csv"})
    exploration = api.create("exploration", "Everything", source="Orders", targets=["Report"])
    page.goto(f"/items/{target['id']}")
    expect(page.get_by_text("report.csv is empty so far")).to_be_visible()
    expect(page.get_by_role("region", name="Used by").get_by_role("link")).to_have_text(["Everything"])

    api.publish(exploration)
    expect(figure(page, "Results written")).to_have_text("2")
    expect(page.get_by_role("gridcell", name="50", exact=True)).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.suggested_filename == "report.csv"
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [row["amount"] for row in rows] == ["5", "50"]

    page.goto(f"/items/{exploration['id']}")
    expect(page.get_by_role("gridcell", name="50", exact=True)).to_be_visible()
    expect(page.get_by_role("region", name="Uses").get_by_role("link")).to_have_text(["Orders", "Report"])


def test_an_item_that_does_not_exist_says_so(page):
    page.goto("/items/999999")
    expect(page.get_by_role("alert")).to_contain_text("could not be shown")
