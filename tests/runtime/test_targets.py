from tests.runtime.examples import (
    as_csv,
    csv_target,
    delivered,
    diagnostics,
    download,
    draft,
    event,
    file_stream,
    latest,
    pick,
    published,
    republish,
    rest_stream,
    status,
    total,
)
from tests.support.api import ok
from tests.support.needs import wait_for


def only(name, formula="n"):
    calculate = {"type": "calculate", "fields": [{"name": name, "formula": formula}]}
    return calculate, {"type": "select", "fields": [{"field": name}]}


def cells(rows):
    return [{name: value for name, value in row.items() if name != "event_time"} for row in rows]


def test_a_download_straight_after_the_publish_is_whole(api, module_server):
    target = csv_target(api)
    exploration = published(api, file_stream(api, [event(n, n) for n in range(5000)]), targets=[target])
    assert pick(delivered(module_server, target), "n") == [str(n) for n in range(5000)]
    assert len(download(api, f"explorations/{exploration['id']}/download/", published=True)) == 5000
    assert diagnostics(api, exploration)["outgoing"] == 5000
    assert status(api, target).items() >= {"state": "idle", "events": 5000, "backlog": 0}.items()


def test_columns_stay_aligned_over_several_explorations_and_versions(api, module_server):
    target, one, other = csv_target(api), rest_stream(api), rest_stream(api)
    first = published(api, one, *only("a"), targets=[target])
    published(api, other, *only("b", "key"), targets=[target])
    for stream, n in ((one, 1), (other, 2)):
        api.post_events(stream, event(n, n, "=x, y"))
        delivered(module_server, target)
    republish(api, first, *only("B", "n / 2"))
    api.post_events(one, event(3, 3))
    rows = [list(row.values()) for row in cells(delivered(module_server, target))]
    assert rows == [["1", ""], ["", "'=x, y"], ["", "1.5"]]


def test_publishing_a_file_again_replaces_its_rows_and_another_file_adds_to_them(api, module_server):
    target, stream = csv_target(api), file_stream(api, [event(0, 1), event(1, 2)])
    exploration = published(api, stream, total(), targets=[target])
    assert pick(delivered(module_server, target), "total") == ["3"]
    republish(api, exploration, *only("a"))
    api.publish(exploration)
    assert cells(delivered(module_server, target)) == [{"a": "1"}, {"a": "2"}]
    ok(api.change(stream, source=api.upload(as_csv([event(5, 9)]))))
    assert pick(delivered(module_server, target), "a") == ["1", "2", "9"]


def test_without_append_a_publish_clears_that_explorations_rows_alone(api, module_server):
    target, stream = csv_target(api, append=False), rest_stream(api)
    first = published(api, stream, *only("a"), targets=[target])
    published(api, stream, *only("a", "-n"), targets=[target])
    api.post_events(stream, event(0, 1))
    assert sorted(pick(delivered(module_server, target), "a")) == ["-1", "1"]
    api.publish(first)
    api.post_events(stream, event(1, 2))
    assert sorted(pick(delivered(module_server, target), "a")) == ["-1", "-2", "2"]
    assert sorted(pick(latest(api, target), "a")) == [-2, -1, 2]


def test_a_shape_fixes_the_columns_and_must_be_met(api, module_server):
    target, stream = csv_target(api, {"N": "integer", "key": "text"}), file_stream(api, [event(0, 4)])
    refusal = api.post(f"explorations/{draft(api, stream, *only('a'), targets=[target])['id']}/publish/")
    assert (refusal.status_code, refusal.json()["location"]) == (400, "targets[0]")
    published(api, stream, targets=[target])
    assert [list(row.values()) for row in delivered(module_server, target)] == [["4", "a"]]


def test_rows_outlast_their_exploration_a_lost_file_and_a_new_name(api, module_server):
    target, stream = csv_target(api), rest_stream(api)
    folder = module_server.data_dir / "targets" / str(target["id"])
    exploration = published(api, stream, targets=[target])
    api.post_events(stream, event(0, 1))
    delivered(module_server, target)
    (folder / "out.csv").unlink()
    api.post_events(stream, event(1, 2))
    delivered(module_server, target)
    ok(api.delete(f"items/{exploration['id']}/"))
    ok(api.change(target, sink={"type": "csv", "file_name": "renamed.csv"}))
    assert pick(delivered(module_server, target), "n") == ["1", "2"]
    wait_for(lambda: [path.name for path in folder.iterdir()] == ["renamed.csv"])
    ok(api.delete(f"items/{target['id']}/"))
    assert not folder.exists()
