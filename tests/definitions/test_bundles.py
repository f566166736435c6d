import pytest

from osa.connectors import SINKS, SOURCES
from osa.definitions import KINDS, parse_item
from osa.definitions.bundle import load_bundle, parse_bundle
from osa.engine.problems import Problem

FILE = {"type": "file", "path": "a.csv"}
LOOKUP = {"type": "lookup", "reference": "routes", "on": [{"left": "a", "right": "a"}]}
ITEMS = [
    {"kind": "exploration", "name": "Fast", "source": "buses", "stages": [LOOKUP], "targets": ["report"]},
    {"kind": "stream", "name": "buses", "shape": "Position", "time_zone": "america/chicago", "source": FILE},
    {"kind": "reference", "name": "routes", "source": FILE},
    {"kind": "map", "name": "buses", "source": FILE},
    {"kind": "target", "name": "report", "sink": {"type": "csv", "file_name": "speeding.csv"}},
    {"kind": "shape", "name": "Position", "fields": [{"name": "speed", "type": "number"}]},
    {"kind": "stream", "name": "made up", "source": {"type": "generator"}},
]


def bundle(index=0, **changes):
    return {"format": 1, "items": [item | changes if at == index else item for at, item in enumerate(ITEMS)]}


def test_items_come_after_what_they_use():
    order = [(item.kind, item.name) for item in parse_bundle(bundle())]
    assert order[-1] == ("exploration", "Fast")
    assert order.index(("shape", "Position")) < order.index(("stream", "buses"))


@pytest.mark.parametrize("settings", ITEMS)
def test_an_item_survives_being_saved(settings):
    item = parse_item(settings)
    assert parse_item(item.as_json()) == item


@pytest.mark.parametrize(
    ("document", "location", "words"),
    [
        ([], "items", "A bundle is a JSON object"),
        (bundle() | {"format": 2}, "format", "format 2"),
        (bundle(1, kind="strem"), "items[1].kind", "Did you mean “stream”"),
        (bundle(1, time_zone="America/Chicgo"), "items[1].time_zone", "America/Chicago"),
        (bundle(1, tolerance="soon"), "items[1].tolerance", "not a length of time"),
        (bundle(1, source={"type": "file"}), "items[1].source.path", "Item “buses”: Fill in “path”"),
        (bundle(1, shape="Positon"), "items[1]", "Did you mean “Position”"),
        (bundle(2, name="buses"), "items[2].name", "two items called “buses”"),
        (bundle(4, sink={"type": "csv", "file_name": "../a"}), "items[4].sink.file_name", "no folder"),
        (bundle(5, fields=[{"name": n, "type": "text"} for n in "aA"]), "items[5].fields[1].name", "two fields"),
        (bundle(0, source="routes"), "items[0].source", "is a reference"),
        (bundle(0, source="Fast"), "items", "its own results"),
    ],
)
def test_a_mistake_is_named_and_placed(document, location, words):
    with pytest.raises(Problem, match=words) as caught:
        parse_bundle(document)
    assert caught.value.location == location


def test_a_bundle_may_use_what_the_catalog_has():
    assert len(parse_bundle({"format": 1, "items": ITEMS[:1]}, lambda space, name: True)) == 1


@pytest.mark.parametrize("text", [b"{", b'{"a": NaN}', b'"\\ud800"', b"[" * 900 + b"]" * 900, b'"\xff"'])
def test_json_that_could_not_be_stored_is_refused(text):
    with pytest.raises(Problem, match=r"not valid JSON.*line 1"):
        load_bundle(text)


def test_a_rename_reaches_only_uses_of_that_kind():
    item = parse_item(ITEMS[0]).renamed("reference", "routes", "lines").renamed("map", "buses", "zones")
    assert item.renamed("target", "report", "sheet").uses() == [
        ("source", "buses"),
        ("source", "lines"),
        ("target", "sheet"),
    ]


@pytest.mark.parametrize("declaration", [*SOURCES.values(), *SINKS.values(), *KINDS.values()])
def test_every_setting_has_its_help(declaration):
    schema = declaration.model_json_schema()
    for model in [schema, *schema.get("$defs", {}).values()]:
        settings = {name: one for name, one in model.get("properties", {}).items() if "const" not in one}
        assert [name for name, one in settings.items() if not (one.get("title") and one.get("description"))] == []


def test_a_bundle_is_small_enough_not_to_keep_edits_waiting():
    items = [{"kind": "connection", "name": f"c{number}"} for number in range(2001)]
    with pytest.raises(Problem, match="at most 2,000 items"):
        parse_bundle({"format": 1, "items": items})
