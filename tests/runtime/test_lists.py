"""What the data shows of a list's elements reaches the catalog, and the explorations that read it."""

import json

from tests.runtime.examples import pick
from tests.support.api import ok

EXPAND = {"type": "expand", "field": "lines"}


def elements(api, item):
    (field,) = (field for field in api.item(item)["fields"] if field["name"] == "lines")
    return {".".join(each["keys"]): each["type"] for each in field["elements"]}


def test_a_fixed_shape_learns_its_elements_from_events(server):
    api = server.api
    stream = api.create("stream", "baskets", own_fields={"lines": "list"}, source={"type": "rest"})
    exploration = api.publish(api.create("exploration", "lines", source="baskets", stages=[EXPAND]))
    api.post_events(stream, [{"lines": [{"sku": "a", "qty": 1}]}])
    assert pick(api.results(exploration, at_least=1), "lines.qty") == [1]

    server.restart()
    api.post_events(stream, [{"lines": [{"qty": 1.5, "size": {"cm": 3}}]}])
    ok(api.change(stream, description="An edit keeps what was learnt", tolerance="5s"))
    api.post_events(stream, [{"lines": [{"qty": "some"}]}])
    assert elements(api, stream) == {"sku": "text", "qty": "number", "size.cm": "integer"}
    assert pick(api.results(exploration, at_least=3), "lines.qty") == [1, 1.5, None]


def test_the_wizards_fields_keep_their_elements_and_may_correct_them(server):
    api = server.api
    source = api.upload(json.dumps({"lines": [{"zip": 1234, "wait": 90}]}), "baskets.json")
    definition = {"kind": "stream", "name": "baskets", "source": source}
    (field,) = ok(api.post("samples/", json={"definition": definition}))["fields"]
    assert field["elements"] == [{"keys": ["zip"], "type": "integer"}, {"keys": ["wait"], "type": "integer"}]

    field["elements"] = [{"keys": ["zip"], "type": "text"}]
    stream = ok(api.post("items/", json={"definition": definition, "fields": [field]}))
    assert elements(api, stream) == {"zip": "text", "wait": "integer"}
    exploration = api.publish(api.create("exploration", "lines", source="baskets", stages=[EXPAND]))
    assert pick(api.results(exploration, at_least=1), "lines.zip") == ["1234"]


def test_osa_run_finds_the_elements_of_a_declared_list(new_server, tmp_path):
    (tmp_path / "baskets.jsonl").write_text('{"lines": [{"qty": 2}, {"qty": 3}]}')
    items = [
        {"kind": "shape", "name": "basket", "fields": [{"name": "lines", "type": "list"}]},
        {"kind": "stream", "name": "baskets", "shape": "basket", "source": {"type": "file", "path": "baskets.jsonl"}},
        {"kind": "exploration", "name": "big", "source": "baskets"}
        | {"stages": [EXPAND, {"type": "filter", "where": "lines.qty > 2"}]},
    ]
    (tmp_path / "bundle.json").write_text(json.dumps({"format": 1, "items": items}))
    assert json.loads(new_server.command("run", str(tmp_path / "bundle.json")).stdout)["lines.qty"] == 3
