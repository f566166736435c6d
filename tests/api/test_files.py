"""Uploads, samples and bundles."""

import io
import json
import os
import zipfile

import pytest

from tests.support.api import as_fields, ok, refusal

TRIPS = "at,speed\n2026-01-01 09:00:00,70\n2026-01-01 09:01:00,fast\n2026-01-01 09:02:00,40\n"


def bundle(path="trips.csv", where="speed > 60"):
    return {
        "format": 1,
        "items": [
            {"kind": "exploration", "name": "Fast", "source": "trips", "stages": [{"type": "filter", "where": where}]},
            {
                "kind": "stream",
                "name": "trips",
                "shape": "Trip",
                "time_field": "at",
                "source": {"type": "file", "path": path},
            },
            {"kind": "shape", "name": "Trip", "fields": as_fields({"at": "timestamp", "speed": "number"})},
        ],
    }


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, json.dumps(content) if isinstance(content, dict) else content)
    return buffer.getvalue()


def post_zip(api, content):
    return api.post("bundles/", content=content, headers={"Content-Type": "application/zip"})


def stored(server):
    return set((server.data_dir / "uploads").glob("*/*"))


def test_a_sample_infers_a_shape_or_reads_by_the_one_given(api):
    body = {"definition": {"kind": "stream", "source": api.upload(TRIPS)}}
    assert ok(api.post("samples/", json=body))["time_field"] == "at"
    sample = ok(api.post("samples/", json=body | {"fields": as_fields({"at": "timestamp", "speed": "number"})}))
    assert [row["speed"] for row in sample["rows"]] == [70, None, 40]
    assert [problem["text"] for problem in sample["problems"]] == ["fast"]


def test_pasted_events_and_generators_can_be_sampled(api):
    body = {"definition": {"kind": "stream", "source": {"type": "rest"}}}
    assert refusal(api.post("samples/", json=body), 400)["location"] == "sample"
    sample = ok(api.post("samples/", json=body | {"sample": '{"engine": {"temp": 90.5}}'}))
    assert sample["fields"] == as_fields({"engine.temp": "number"})
    assert ok(api.post("samples/", json={"definition": {"kind": "stream", "source": {"type": "generator"}}}))["rows"]


@pytest.mark.parametrize("name", ["../../up.csv", "..", ".hidden", "é" * 300 + ".csv", "a*b?[c].csv"])
def test_a_file_of_any_name_is_stored_inside_the_uploads(running, api, name):
    before = stored(running)
    response = api.post("uploads/", files={"file": (name, TRIPS.encode())})
    if name == "..":
        refusal(response, 400)
        return
    source = {"type": "file", "path": ok(response)["path"]}
    assert [file.read_text() for file in stored(running) - before] == [TRIPS]
    assert ok(api.get(f"items/{api.create('reference', 'r', source=source)['id']}/rows/"))["total"] == 3


def test_no_path_on_the_server_can_be_named(running, api, tmp_path):
    outside = tmp_path / "private.csv"
    outside.write_text(TRIPS)
    folder = api.upload(TRIPS)["path"].split("/")[0]
    for path in (str(outside), "../secret.key", f"{folder}/../../secret.key", f"{folder}/..", folder, "x" * 5000):
        for kind in ("stream", "reference", "map"):
            body = {"definition": {"kind": kind, "name": "x", "source": {"type": "file", "path": path}}}
            assert refusal(api.post("items/", json=body), 400)["location"] == "source.path"
            refusal(api.post("samples/", json=body), 400)
        refusal(api.post("bundles/", json=bundle(path)), 400)


def test_old_uploads_go_unless_they_are_used(running, api):
    used, unused = api.upload(TRIPS), api.upload(TRIPS)
    original = api.create("reference", "r", source=used)
    ok(api.post(f"items/{original['id']}/duplicate/"))
    ok(api.delete(f"items/{original['id']}/"))
    for source in (used, unused):
        os.utime((running.data_dir / "uploads" / source["path"]).parent, (0, 0))
    recent = api.upload(TRIPS)
    api.upload(TRIPS)
    kept = [(running.data_dir / "uploads" / source["path"]).exists() for source in (used, unused, recent)]
    assert kept == [True, False, True]


@pytest.mark.parametrize(
    "files",
    [
        {"bundle.json": bundle(), "trips.csv": TRIPS, "other.json": {}},
        {"Mine/Fast.JSON": bundle("./data\\trips.csv"), "Mine/data/trips.csv": TRIPS, "__MACOSX/._Fast.JSON": "\0"},
        {"a/bundle.json": bundle("../trips.csv"), "trips.csv": TRIPS},
    ],
)
def test_a_zip_is_imported_and_runs(api, files):
    response = post_zip(api, zipped(files))
    assert response.status_code == 201, response.text
    imported = {item["kind"]: item for item in response.json()["items"]}
    assert {item["name"] for item in imported.values()} == {"Trip", "trips", "Fast"}
    assert [event["speed"] for event in api.results(api.publish(imported["exploration"]), at_least=1)] == [70]


def test_a_bundle_may_come_as_a_form_and_use_what_is_there(api, orders):
    document = {"format": 1, "items": [{"kind": "exploration", "name": "All", "source": "orders"}]}
    ok(api.post("bundles/", files={"file": ("b.json", json.dumps(document).encode("utf-8-sig"))}))
    assert refusal(api.post("bundles/", json=document), 400, "name_taken")["location"] == "items[0].name"


@pytest.mark.parametrize(
    ("files", "location", "words"),
    [
        ({"bundle.json": bundle(where="sped > 60"), "trips.csv": TRIPS}, "items[0].stages[0].where", "“speed”"),
        ({"bundle.json": bundle()}, "items[1].source.path", "no file “trips.csv”"),
        ({"bundle.json": bundle("../trips.csv"), "../trips.csv": TRIPS}, "items[1].source.path", "inside the zip"),
        ({"bundle.json": bundle("/trips.csv"), "/trips.csv": TRIPS}, "items[1].source.path", "inside the zip"),
        ({"trips.csv": TRIPS}, None, "bundle.json"),
        ({"bundle.json": "{"}, None, "not valid JSON"),
    ],
)
def test_a_bad_bundle_leaves_nothing_behind(running, api, files, location, words):
    before = stored(running)
    error = refusal(post_zip(api, zipped(files)), 400)
    assert (error["location"], words in error["message"]) == (location, True), error
    assert (ok(api.get("items/"))["results"], stored(running)) == ([], before)


def test_stages_are_checked_even_before_a_stream_has_fields(api):
    stream = {"kind": "stream", "name": "s", "source": {"type": "rest"}}
    for stage in ({"type": "filtre"}, {"type": "filter", "where": "v >"}):
        items = [stream, {"kind": "exploration", "name": "x", "source": "s", "stages": [stage]}]
        error = refusal(api.post("bundles/", json={"format": 1, "items": items}), 400)
        assert error["location"].startswith("items[1].stages[0]")


def test_a_zip_damaged_anywhere_is_refused_or_read_whole(api):
    whole = zipped({"bundle.json": {"format": 1, "items": []}})
    for at in range(len(whole)):
        response = post_zip(api, whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :])
        assert response.status_code in (201, 400, 413), at
    refusal(post_zip(api, whole[:-30]), 400)


def test_a_zip_that_would_fill_the_disk_is_refused_unopened(running, api):
    content = bytearray(zipped({"bundle.json": bundle(), "trips.csv": TRIPS}))
    size_at = content.rindex(b"PK\x01\x02") + 24
    content[size_at : size_at + 4] = (2**31).to_bytes(4, "little")
    assert "too large" in refusal(post_zip(api, bytes(content)), 413)["message"]
