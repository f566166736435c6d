"""Creating and editing streams, references, shapes and targets."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.api import as_fields, ok
from tests.support.server import ADMIN

ORDERS = "at,shop,code,amount\n2026-01-05 09:00,North,17,12.5\n2026-01-05 09:01,South,18,7\n"


@pytest.fixture
def api(module_server):
    return module_server.api


@pytest.fixture
def page(module_server, open_page):
    return open_page(module_server, ADMIN, timezone_id="Europe/Paris")


def press(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).click()


def choose(page, label, option):
    page.get_by_role("combobox", name=label, exact=True).click()
    page.get_by_role("option", name=option).click()


def begin(page, kind, name, type_=None):
    page.goto(f"/new/{kind}")
    if type_:
        page.get_by_role("radio", name=type_).click()
    page.get_by_label("Name", exact=True).fill(name)
    press(page, "Next")


def attach(page, text, encoding="utf-8"):
    page.locator("input[type=file]").set_input_files(
        {"name": "data.csv", "mimeType": "", "buffer": text.encode(encoding)}
    )
    expect(page.get_by_text("Uploaded", exact=True)).to_be_visible()  # the form below it moves as that appears


def drop(page, name, text):
    page.goto("/catalog")
    make = "([name, text]) => { const d = new DataTransfer(); d.items.add(new File([text], name)); return d; }"
    page.get_by_role("heading").dispatch_event("drop", {"dataTransfer": page.evaluate_handle(make, [name, text])})


def save(page, api):
    press(page, "Save")
    page.wait_for_url(re.compile(r"/items/\d+$"))
    return ok(api.get(f"items/{page.url.split('/')[-1]}/"))


def test_a_dropped_file_opens_on_its_data_one_click_from_the_editor(page, api):
    drop(page, "orders.csv", ORDERS)
    expect(page.get_by_role("gridcell", name="North")).to_be_visible()
    expect(page.get_by_label("Type of amount")).to_have_value("number")
    expect(page.get_by_role("combobox", name="Time field")).to_have_value("at")
    expect(page.get_by_role("combobox", name="Time zone")).to_have_value("Europe/Paris")

    press(page, "Save and explore")
    expect(page).to_have_url(re.compile(r"/explorations/\d+"))
    expect(page.get_by_role("gridcell", name="South")).to_be_visible()
    [stream] = ok(api.get("items/", params={"kind": "stream", "q": "orders"}))["results"]
    assert ok(api.get(f"items/{stream['id']}/rows/"))["rows"][0]["event_time"].startswith("2026-01-05T08:00:00")


def test_a_file_is_played_in_a_loop_with_a_corrected_shape(page, api):
    begin(page, "stream", "Replay")
    press(page, "Next")
    expect(page.get_by_text("Choose a file.")).to_be_visible()
    attach(page, ORDERS)
    page.get_by_label("Playing speed").fill("600")
    page.get_by_role("switch", name="Play in a loop").check()
    press(page, "Next")

    page.get_by_label("Type of shop").select_option("number")
    expect(page.get_by_text("2 rows or values do not fit")).to_be_visible()
    page.get_by_label("Type of shop").select_option("text")
    page.get_by_label("Type of code").select_option("text")
    press(page, "Leave out amount")
    stream = save(page, api)
    assert stream["fields"] == as_fields({"at": "timestamp", "shop": "text", "code": "text", "event_time": "timestamp"})
    assert (stream["definition"]["source"]["speed"], stream["definition"]["source"]["loop"]) == (600, True)
    expect(page.get_by_role("gridcell", name="North").nth(2)).to_be_visible()


def test_an_ambiguous_date_is_shown_with_its_fix(page, api):
    drop(page, "visits.csv", "day,count\n01/02/2026,5\n03/02/2026,6\n")
    expect(page.get_by_text("One more setting is needed")).to_be_visible()
    expect(page.get_by_role("button", name="Save and explore")).to_be_disabled()
    choose(page, "Order of day and month", "Day first")
    expect(page.get_by_role("gridcell", name="2026-02-03")).to_be_visible()
    assert save(page, api)["definition"]["time_field"] == "day"


def test_a_file_from_excel_asks_for_its_encoding(page):
    begin(page, "reference", "Towns")
    attach(page, "town;share\nKöln;1,5\n", "cp1252")
    press(page, "Next")
    choose(page, "Text encoding", "windows-1252")
    press(page, "Read it again")
    expect(page.get_by_role("gridcell")).to_have_text(["Köln", "1.50"])


def test_a_rest_stream_takes_its_shape_from_a_pasted_example(page, api):
    begin(page, "stream", "Doors", "REST")
    press(page, "Next")
    page.get_by_label("Example events").fill('{"door": {"name": "A"}, "time": "2026-01-05T09:00:00Z", "load": 1}')
    expect(page.get_by_label("Type of door.name")).to_have_value("text")
    stream = save(page, api)
    assert stream["definition"]["time_field"] == "time"
    assert [field["name"] for field in stream["fields"]] == ["door.name", "time", "load", "event_time"]
    assert (
        api.post_events(stream, {"door": {"name": "B"}, "time": "2026-01-05T09:00:01Z", "load": 1.5})["accepted"] == 1
    )
    assert ok(api.get(f"items/{stream['id']}/rows/"))["rows"][0]["load"] == 1.5


def test_a_generator_is_changed_in_its_form(page, api):
    begin(page, "stream", "Sensors", "Event generator")
    page.get_by_label("Events a second").fill("0")
    page.get_by_role("group", name="Fields 2").get_by_label("Field", exact=True).fill("heat")
    press(page, "Next")
    expect(page.get_by_text("One more setting is needed")).to_be_visible()
    page.get_by_label("Events a second").fill("25")
    press(page, "Read it again")
    expect(page.get_by_role("columnheader", name="heat")).to_be_visible()
    assert save(page, api)["definition"]["source"]["rate"] == 25
    expect(page.get_by_role("gridcell", name="Boiler").first).to_be_visible()


def test_a_shape_is_written_and_then_picked_for_a_reference_and_a_target(page, api):
    begin(page, "shape", "Shop")
    page.get_by_label("Name of field 1").fill("shop")
    press(page, "Add field")
    page.keyboard.type("SHOP")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("two fields called")
    page.get_by_label("Name of field 2").fill("code")
    fields = save(page, api)["fields"]
    assert fields == as_fields({"shop": "text", "code": "text"})

    begin(page, "reference", "Shops")
    attach(page, ORDERS)
    expect(page.get_by_label("Playing speed")).to_have_count(0)
    press(page, "Next")
    choose(page, "Shape", "Shop")
    assert save(page, api)["fields"] == fields
    expect(page.get_by_role("gridcell", name="South")).to_be_visible()

    begin(page, "target", "Shop report")
    expect(page.get_by_label("File name")).to_have_value("shop-report.csv")
    press(page, "Next")
    choose(page, "Shape", "Shop")
    assert save(page, api)["definition"]["shape"] == "Shop"


def test_an_edit_meets_a_taken_name_and_someone_elses_change(page, api):
    api.create("stream", "Taken", source={"type": "rest"})
    stream = api.create("stream", "Old", source=api.upload(ORDERS), time_field="at")
    page.goto(f"/items/{stream['id']}/edit")
    page.get_by_label("Name", exact=True).fill("Taken")
    press(page, "Save")
    expect(page.get_by_text("There is already a stream called “Taken”")).to_be_visible()
    page.get_by_label("Name", exact=True).fill("New")
    assert save(page, api)["definition"] == stream["definition"] | {"name": "New"}

    page.get_by_role("link", name="Edit").click()
    page.get_by_label("Description").fill("Mine")
    ok(api.change(stream, description="Theirs"))
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("has been changed since you opened it")
    assert api.item(stream)["description"] == "Theirs"


def test_correcting_one_field_leaves_the_others_free_to_widen(page, api):
    stream = api.create("stream", "Scales", source={"type": "rest"})
    api.post_events(stream, {"zip": 10115, "kg": 2})
    page.goto(f"/items/{stream['id']}/edit")
    press(page, "Next", "Next")
    page.get_by_label("Type of zip").select_option("text")
    save(page, api)
    api.post_events(stream, {"zip": "08123", "kg": 2.5})
    rows = ok(api.get(f"items/{stream['id']}/rows/"))["rows"]
    assert [(row["zip"], row["kg"]) for row in rows] == [("10115", 2), ("08123", 2.5)]


def test_a_dropped_bundle_is_imported_and_its_results_are_in_the_streams_zone(page, api):
    stream = {"kind": "stream", "name": "Tokyo", "source": {"type": "rest"}, "time_field": "t"}
    items = [stream | {"time_zone": "Asia/Tokyo"}, {"kind": "exploration", "name": "Tokyo all", "source": "Tokyo"}]
    drop(page, "tokyo.json", json.dumps({"format": 1, "items": items}))
    page.get_by_role("dialog").get_by_role("button", name="Import").click()
    expect(page.get_by_text("Imported 2 items.")).to_be_visible()

    made = {item["kind"]: item for item in ok(api.get("items/", params={"q": "tokyo"}))["results"]}
    api.publish(made["exploration"])
    api.post_events(made["stream"], {"t": "2026-01-05 09:00"})
    page.goto(f"/items/{made['exploration']['id']}")
    expect(page.get_by_role("gridcell", name="2026-01-05 09:00").first).to_be_visible()
