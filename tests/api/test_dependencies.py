"""What items do to each other: renames, refused deletes, published versions and topology."""

import pytest

from tests.support.api import ok, refusal
from tests.support.needs import wait_for

LOOKUP = {"type": "lookup", "reference": "shops", "on": [{"left": "shop", "right": "shop"}]}
CORNER = {"type": "filter", "where": "shops_name = 'Corner'"}


@pytest.fixture
def report(api):
    return api.create("target", "report", sink={"type": "csv", "file_name": "report.csv"})


@pytest.fixture
def corner(api, orders, shops, report):
    return api.create("exploration", "Corner", source="orders", stages=[LOOKUP, CORNER], targets=["report"])


def test_what_is_in_use_is_not_deleted(api, orders, shops, report, corner):
    second = api.create("exploration", "Second", source="orders")
    error = refusal(api.delete(f"items/{orders['id']}/"), 409, "in_use")
    assert "the exploration “Corner” and the exploration “Second”" in error["message"]

    api.publish(corner)
    ok(api.change(corner, stages=[], targets=[]))
    for used in (shops, report):
        assert "the published exploration “Corner”" in refusal(api.delete(f"items/{used['id']}/"), 409)["message"]
    ok(api.post(f"explorations/{corner['id']}/unpublish/"))
    for item in (shops, report, corner, second, orders):
        ok(api.delete(f"items/{item['id']}/"))
        refusal(api.get(f"items/{item['id']}/"), 404)


def test_a_draft_may_name_a_reference_before_it_exists(api, orders):
    draft = api.create("exploration", "Early", source="orders", stages=[LOOKUP])
    assert refusal(api.post(f"explorations/{draft['id']}/publish/"), 400)["location"].startswith("stages[0]")
    shops = api.create("reference", "shops", source=api.upload("shop,city\na,Oslo\n"))
    refusal(api.delete(f"items/{shops['id']}/"), 409)


def test_renames_carry_through_and_nothing_stops(running, api, orders, shops, report, corner):
    api.publish(corner)
    api.post_events(orders, [{"id": 1, "shop": "a"}, {"id": 2, "shop": "b"}])
    api.results(corner, at_least=1)
    shape = ok(api.get("items/?kind=shape"))["results"][0]
    for item, name in ((orders, "sales"), (shops, "stores"), (report, "digest"), (shape, "Sale")):
        ok(api.change(item, name=name))
    api.create("reference", "shops", source=api.upload("shop,name\nb,Corner\n"))

    now = api.item(corner)
    assert (now["definition"]["source"], now["definition"]["targets"]) == ("sales", ["digest"])
    assert now["definition"]["stages"][0]["reference"] == "stores"
    assert "stores_name" in now["definition"]["stages"][1]["where"]
    assert not now["draft_changed"]
    assert api.item(orders)["definition"]["shape"] == "Sale"
    stale = {"definition": corner["definition"], "revision": corner["revision"]}
    refusal(api.put(f"items/{corner['id']}/", json=stale), 409, "conflict")

    running.restart()
    api.post_events(orders, [{"id": 3, "shop": "b"}, {"id": 4, "shop": "a"}])
    assert [event["id"] for event in api.results(corner, at_least=2)] == [1, 4]
    wait_for(lambda: len(api.get(f"targets/{report['id']}/download/").text.splitlines()) == 3)


def test_the_published_version_stays_while_its_draft_changes(api, shops, corner):
    published = api.publish(corner)
    assert (published["published_version"], published["revision"]) == (1, corner["revision"])
    assert "shops_name" in [field["name"] for field in published["fields"]]
    assert not ok(api.change(corner, description="New", view={"chart": "bar"}))["draft_changed"]
    assert ok(api.change(corner, stages=[{"type": "filter", "where": "totl > 1"}]))["draft_changed"]

    assert "total" in refusal(api.post(f"explorations/{corner['id']}/publish/"), 400)["message"]
    version = ok(api.get(f"explorations/{corner['id']}/published/"))
    assert (version["version"], version["published_by"], version["definition"]["stages"]) == (
        1,
        "ada",
        [LOOKUP, CORNER],
    )

    ok(api.change(shops, name="stores"))
    restored = ok(api.post(f"explorations/{corner['id']}/discard/"))
    assert (restored["draft_changed"], restored["description"]) == (False, "New")
    assert restored["definition"]["stages"][0]["reference"] == "stores"
    ok(api.change(corner, stages=[]))
    assert api.publish(corner)["published_version"] == 2


def test_an_exploration_cannot_read_itself(api, corner):
    api.create("exploration", "Next", source="Corner")
    for source in ("Corner", "Next"):
        assert "own results" in refusal(api.change(corner, source=source), 400)["message"]


def test_topology(api, orders, corner):
    api.create("exploration", "Sibling", source="orders")

    def edges(item, family):
        graph = ok(api.get(f"items/{item['id']}/topology/?family={family}"))
        name = {node["id"]: node["name"] for node in graph["nodes"]}
        return {(name[edge["source"]], name[edge["target"]]) for edge in graph["edges"]}

    near = {("orders", "Corner"), ("shops", "Corner"), ("Corner", "report")}
    assert edges(corner, "immediate") == near
    assert edges(corner, "extended") == near | {("orders shape", "orders")}
    assert edges(orders, "extended") - edges(orders, "immediate") == {("Corner", "report")}


def test_a_field_is_renamed_in_later_stages(api):
    stages = [{"type": "filter", "where": "a > 1"}] * 2
    renamed = ok(api.post("explorations/rename-field/", json={"stages": stages, "start": 1, "old": "a", "new": "b c"}))
    assert [stage["where"] for stage in renamed["stages"]] == ["a > 1", "[b c] > 1"]
