"""The `osa` command, run as users run it."""

import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.api import ok
from tests.support.server import PASSWORD


def assert_refused(finished, words):
    assert (finished.returncode, finished.stdout) == (2, ""), finished.stderr
    assert words in finished.stderr
    assert "Traceback" not in finished.stderr


def test_users_and_tokens_can_be_made_before_the_first_start(new_server):
    assert new_server.command("adduser", "robot", "--role", "analyst", "--no-password").returncode == 0
    assert new_server.command("adduser", "eve", "--role", "admin", input=f"{PASSWORD}\n").returncode == 0
    assert_refused(new_server.command("adduser", "Eve", "--role", "viewer", "--no-password"), "already a user")
    assert_refused(new_server.command("adduser", "bob", "--role", "viewer", input=""), "too short")
    assert_refused(new_server.command("token", "robt"), "Did you mean “robot”?")
    printed = new_server.command("token", "robot")
    assert (printed.stdout.count("\n"), printed.stderr) == (1, "")

    new_server.start()
    assert "setup" not in new_server.output
    assert ok(new_server.client(printed.stdout.strip()).get("session/"))["user"]["role"] == "analyst"
    assert new_server.client().sign_in("eve", PASSWORD)["user"]["role"] == "admin"


def test_commands_may_start_together_on_a_new_folder(new_server):
    with ThreadPoolExecutor() as threads:
        adding = [
            threads.submit(new_server.command, "adduser", name, "--role", "viewer", "--no-password") for name in "ab"
        ]
        new_server.start("--host", "localhost")
    assert [each.result().stderr for each in adding] == ["", ""]
    assert "http://localhost:" in new_server.output
    assert not ok(new_server.client().get("session/"))["needs_setup"]


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
def test_the_server_stops_cleanly(server, how):
    stream = server.api.create("stream", "s", source={"type": "generator"})
    server.api.results(server.api.publish(server.api.create("exploration", "x", source=stream["name"])), at_least=1)
    before = server.output
    assert server.stop(how) == 0
    assert server.output == before


def test_a_second_server_says_what_is_taken(module_server):
    assert_refused(
        module_server.command("serve", "--port", str(module_server.port)), f"Port {module_server.port} is taken"
    )
    assert_refused(module_server.command("serve", "--port", "0"), "Another server is using")
    ok(module_server.api.get("items/"))


def test_the_data_is_private(module_server):
    module_server.api.upload("a\n1\n")
    folder = module_server.data_dir
    assert [path for path in (folder, *folder.rglob("*")) if path.stat().st_mode & 0o077] == []


def test_a_data_folder_that_cannot_be_used_is_named(new_server):
    new_server.data_dir.write_text("a file")
    assert_refused(new_server.command("token", "ada"), str(new_server.data_dir))


def test_a_worker_needs_a_broker(module_server):
    assert_refused(module_server.command("worker"), "OSA_BROKER_URL")


def test_pages_and_further_host_names_are_served(new_server, tmp_path):
    (tmp_path / "index.html").write_text("<title>Pages</title>")
    (tmp_path / "app.js").write_text("start()")
    new_server.environment |= {"OSA_STATIC_DIR": str(tmp_path), "OSA_ALLOWED_HOSTS": "osa.example, other.example"}
    client = new_server.start().client()
    for path in ("/", "/explorations/3", "/api-tokens"):
        assert client.get(new_server.url + path, headers={"Host": "other.example"}).text == "<title>Pages</title>"
    assert client.get(f"{new_server.url}/static/app.js").text == "start()"
    assert client.get(f"{new_server.url}/static/gone.js").status_code == 404


def test_run_needs_no_django_and_no_data_folder(new_server, tmp_path):
    (tmp_path / "e.csv").write_text("v\n1\n2\n")
    items = [
        {"kind": "stream", "name": "s", "source": {"type": "file", "path": "e.csv"}},
        {"kind": "exploration", "name": "Two", "source": "s", "stages": [{"type": "filter", "where": "v = 2"}]},
        {"kind": "exploration", "name": "All", "source": "s"},
    ]
    (tmp_path / "b.json").write_text(json.dumps({"format": 1, "items": items}))
    command = [sys.executable, "-X", "importtime", "-m", "osa", "run", tmp_path / "b.json", "--exploration", "Two"]
    finished = subprocess.run(
        [*command, "--batch-size", "1"], env=new_server.environment, capture_output=True, text=True
    )
    assert [json.loads(line)["v"] for line in finished.stdout.splitlines()] == [2]
    assert "django" not in finished.stderr
    assert not new_server.data_dir.exists()
    assert_refused(new_server.command("run", str(tmp_path / "gone.json")), "gone.json")
