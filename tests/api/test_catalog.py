"""Creating, finding, editing, duplicating and deleting items."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from osa.accounts import tokens, users
from osa.catalog import items
from tests.support.api import as_fields, ok, refusal

REST = {"type": "rest"}
CSV = {"type": "csv", "file_name": "out.csv"}


def names(api, query=""):
    return [item["name"] for item in ok(api.get(f"items/?{query}"))["results"]]


def create(api, kind, name, **settings):
    return api.post("items/", json={"definition": {"kind": kind, "name": name, **settings}})


def shape_of(api, item):
    return next(
        shape for shape in ok(api.get("items/?kind=shape"))["results"] if shape["name"] == item["definition"]["shape"]
    )


def test_every_kind_is_stored_as_it_was_given(api):
    file = api.upload("at,v\n2026-01-01 09:00,1\n")
    kinds = {
        "shape": {"fields": as_fields({"v": "number"})},
        "stream": {"source": file, "time_field": "at"},
        "map": {},
        "connection": {},
        "target": {"sink": CSV},
        "reference": {"source": file},
        "exploration": {"source": "A stream", "stages": [{"type": "filter", "where": "unfinished >"}]},
    }
    for kind, settings in kinds.items():
        item = api.create(kind, f"A {kind}", description="Why", tags=["x", "X"], **settings)
        assert (item["owner"], item["description"], item["tags"], item["revision"]) == ("ada", "Why", ["x", "X"], 1)
        assert ok(api.change(item))["definition"] == item["definition"]
    assert names(api) == [f"A {kind}" for kind in reversed(kinds)]
    assert ok(api.get("items/?kind=stream"))["results"][0]["fields"] == as_fields(
        {"at": "timestamp", "v": "integer", "event_time": "timestamp"}
    )


def test_streams_references_and_explorations_share_their_names(api, orders):
    error = refusal(create(api, "exploration", " orders ", source="orders"), 400, "name_taken")
    assert (error["location"], error["suggestion"]) == ("name", "orders 2")
    target = ok(create(api, "target", "orders", sink=CSV))
    other = ok(create(api, "target", "other", sink=CSV))
    refusal(api.change(other, name=target["name"]), 400, "name_taken")


@pytest.mark.parametrize(
    ("kind", "settings", "location", "words"),
    [
        ("river", {}, "kind", "stream"),
        ("stream", {"source": REST, "shape": "orders shap"}, "shape", "Did you mean “orders shape”"),
        ("stream", {"source": REST, "shape": "orders shape", "time_field": "when"}, "time_field", "“when”"),
        ("exploration", {"source": "ordrs"}, "source", "Did you mean “orders”"),
        ("exploration", {"source": "shops"}, "source", "is a reference"),
        ("exploration", {"source": "orders", "targets": ["gone"]}, "targets[0]", "“gone”"),
    ],
)
def test_a_mistake_is_named_and_placed(api, orders, shops, kind, settings, location, words):
    error = refusal(create(api, kind, "new", **settings), 400)
    assert error["location"] == location
    assert words in error["message"]


def test_search_tags_kinds_and_favourites(api, viewer):
    api.create("connection", "Große Straße", tags=["roads", "EU"])
    api.create("map", "Depots", description="100% of the vans", tags=["roads"])
    last = api.create("target", "Report", sink=CSV, tags=["eu"])
    assert names(api, "q=STRASSE") == ["Große Straße"]
    assert names(api, "q=vans depot") == names(api, "q=%25") == ["Depots"]
    assert names(api, "tag=roads") == ["Depots", "Große Straße"]
    assert names(api, "tag=roads&tag=EU") == ["Große Straße"]
    assert names(api, "kind=map&kind=target") == ["Report", "Depots"]
    assert len(names(api, "kind=&tag=&q=")) == 3
    ok(api.change(last, tags=["EU"]))
    assert ok(api.get("tags/"))["results"] == [{"tag": "EU", "count": 2}, {"tag": "roads", "count": 2}]

    for _ in range(2):
        ok(viewer.put(f"items/{last['id']}/favourite/"))
    assert (names(viewer, "favourite=true"), names(api, "favourite=true")) == (["Report"], [])
    assert (viewer.item(last)["favourite"], api.item(last)["favourite"]) == (True, False)
    ok(viewer.delete(f"items/{last['id']}/favourite/"))
    assert names(viewer, "favourite=true") == []


def test_pages_hold_each_item_once(api):
    ok(api.post("bundles/", json={"format": 1, "items": [{"kind": "map", "name": f"m{n}"} for n in range(25)]}))
    seen, address = [], "items/?limit=10&kind=map"
    while address:
        page = ok(api.get(address))
        seen += [item["name"] for item in page["results"]]
        address = page["next"]
    assert seen == [f"m{n}" for n in reversed(range(25))]


@pytest.mark.django_db(databases="__all__")
def test_listing_takes_no_query_for_each_item(client):
    user = users.add("ada", "admin")
    headers = {"Host": "localhost", "Authorization": f"Bearer {tokens.issue(user, 'Tests')[1]}"}
    for number in range(30):
        items.create(user, {"kind": "map", "name": f"m{number}", "tags": ["a"]})
    with CaptureQueriesContext(connection) as queries:
        assert len(client.get("/api/items/", headers=headers).json()["results"]) == 30
    assert len(queries) <= 3


def test_of_edits_made_at_once_one_wins_and_the_rest_conflict(api, orders):
    def save(number):
        body = {"definition": orders["definition"] | {"description": str(number)}, "revision": orders["revision"]}
        return api.put(f"items/{orders['id']}/", json=body)

    with ThreadPoolExecutor(8) as threads:
        won, *lost = sorted(threads.map(save, range(8)), key=lambda response: response.status_code)
    assert api.item(orders) == ok(won)
    for response in lost:
        refusal(response, 409, "conflict")


def test_an_item_keeps_its_kind(api):
    item = api.create("connection", "c")
    assert refusal(api.change(item, kind="map"), 400)["location"] == "kind"


def test_an_own_shape_is_corrected_in_place_until_another_item_uses_it(api, orders):
    corrected = ok(api.change(orders, {"id": "text"}))
    assert (names(api, "kind=shape"), corrected["fields"][0]) == (["orders shape"], {"name": "id", "type": "text"})

    copy = ok(api.post(f"items/{orders['id']}/duplicate/"))
    assert ok(api.change(orders, {"id": "number"}))["definition"]["shape"] == "orders shape 2"
    assert api.item(copy)["fields"] == corrected["fields"]


def test_a_refused_item_leaves_no_shape_behind(api):
    body = {
        "definition": {"kind": "stream", "name": "s", "source": REST},
        "fields": as_fields({"a": "text", "A": "text"}),
    }
    assert refusal(api.post("items/", json=body), 400)["location"] == "fields[1].name"
    assert names(api) == []


def test_editing_a_shape_changes_its_streams_but_cannot_take_their_time_field(api):
    stream = api.create("stream", "s", {"at": "timestamp"}, source=REST, time_field="at")
    shape = shape_of(api, stream)
    ok(api.change(shape, fields=as_fields({"at": "timestamp", "v": "number"})))
    api.post_events(stream, {"at": "2020-01-01T00:00:00Z", "v": 1.5})
    assert [field["name"] for field in api.item(stream)["fields"]] == ["at", "v", "event_time"]
    assert ok(api.get(f"items/{stream['id']}/rows/"))["rows"][0]["v"] == 1.5
    assert "“s”" in refusal(api.change(shape, fields=as_fields({"v": "number"})), 400)["message"]
    assert len(api.item(shape)["fields"]) == 2


def test_a_duplicate_is_a_draft_that_belongs_to_its_maker(api, analyst, orders):
    original = api.publish(api.create("exploration", "n" * 200, source="orders", tags=["t"]))
    first, second = (ok(analyst.post(f"items/{original['id']}/duplicate/")) for _ in range(2))
    assert (first["name"][-6:], second["name"][-8:]) == ("n copy", "n copy 2")
    assert (first["owner"], first["tags"], first["published_version"]) == ("anna", ["t"], None)
