"""Finding, duplicating, deleting and importing items."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.needs import ROOT

FIELDS = [{"name": "speed", "type": "number"}]


@pytest.fixture
def catalog(server, page):
    api = server.api
    api.create("stream", "Vans", source={"type": "rest"}, tags=["fleet", "live"], description="Where each one is")
    api.create("shape", "Position", fields=FIELDS, tags=["fleet"])
    api.create("exploration", "Speeding", source="Vans")
    page.goto("/catalog")
    return page


def expect_listed(page, *names):
    expect(page.get_by_role("table").get_by_role("link")).to_have_text(list(names))


def act(page, name, action):
    page.get_by_role("button", name=f"Actions for {name}", exact=True).click()
    page.get_by_role("menuitem", name=action).click()


def test_filters_narrow_the_list_and_live_in_the_address(catalog):
    filters = catalog.get_by_role("complementary", name="Filters")
    filters.get_by_role("button", name="fleet").click()
    expect_listed(catalog, "Position", "Vans")
    filters.get_by_role("button", name="Shapes").click()
    expect_listed(catalog, "Position")
    catalog.reload()
    expect_listed(catalog, "Position")

    filters.get_by_role("button", name="Clear all").click()
    filters.get_by_role("button", name="Explorations").click()
    expect_listed(catalog, "Speeding", "Position")
    filters.get_by_role("button", name="View all").click()
    expect_listed(catalog, "Speeding", "Position", "Vans")

    catalog.get_by_role("searchbox").press_sequentially("EACH one")
    expect_listed(catalog, "Vans")
    catalog.get_by_role("searchbox").fill("nothing like it")
    catalog.get_by_role("button", name="Show everything").click()
    expect(catalog.get_by_role("searchbox")).to_have_value("")

    with catalog.expect_response(re.compile("favourite/")):
        catalog.get_by_role("button", name="Favourite Position").click()
    filters.get_by_role("button", name="Favourites").click()
    expect_listed(catalog, "Position")


def test_duplicate_and_delete_and_the_refusal_that_names_the_users(catalog):
    act(catalog, "Position", "Duplicate")
    expect_listed(catalog, "Position copy", "Speeding", "Position", "Vans")
    act(catalog, "Position copy", "Delete")
    catalog.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect_listed(catalog, "Speeding", "Position", "Vans")

    act(catalog, "Vans", "Delete")
    catalog.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(catalog.get_by_role("alert").filter(has_text="cannot be deleted")).to_contain_text("“Speeding”")
    expect(catalog.get_by_role("dialog").get_by_role("link")).to_have_text(["Speeding"])


def test_the_finder_reaches_items_and_actions_by_keyboard(catalog):
    for text, first, address in [("posit", "Position", r"/items/\d+$"), ("new tar", "New target", "/new/target$")]:
        expect(catalog.get_by_role("heading", level=1)).to_be_visible()
        catalog.keyboard.press("Control+k")
        catalog.get_by_placeholder("Find an item or action").fill(text)
        expect(catalog.locator("[data-combobox-selected]")).to_contain_text(first)
        catalog.keyboard.press("Enter")
        expect(catalog).to_have_url(re.compile(address))


def test_one_click_starts_an_exploration(catalog):
    catalog.get_by_role("button", name="Explore Vans").click()
    expect(catalog).to_have_url(re.compile(r"/explorations/\d+"))
    expect(catalog).to_have_title(re.compile("Vans exploration"))


def test_a_long_catalog_comes_in_pages(server, page):
    shapes = [{"kind": "shape", "name": f"Shape {number}", "fields": FIELDS} for number in range(120)]
    server.api.post("bundles/", json={"format": 1, "items": shapes})
    page.goto("/catalog")
    page.get_by_role("button", name="Show more").click()
    expect(page.locator("tbody tr")).to_have_count(120)


def test_a_bundle_is_imported_and_a_faulty_one_explained(page):
    page.goto("/catalog")
    page.get_by_role("button", name="Import").click()
    dialog = page.get_by_role("dialog")
    dialog.locator("input[type=file]").set_input_files(
        {"name": "a.json", "mimeType": "", "buffer": b'{"format": 1,\n!'}
    )
    dialog.get_by_role("button", name="Import").click()
    expect(dialog.get_by_role("alert")).to_contain_text("line 2")

    dialog.locator("input[type=file]").set_input_files(ROOT / "fixtures" / "machine-sensors.json")
    dialog.get_by_role("button", name="Import").click()
    expect(page.get_by_role("row").filter(has_text="Machine sensors")).to_contain_text("Live")
