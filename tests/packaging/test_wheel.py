"""The package, built from its source archive and installed outside the checkout, with no Node anywhere."""

import re
import shutil
import subprocess
import sys
import tarfile

import httpx
import pytest
from uv import find_uv_bin

from tests.support import server as servers
from tests.support.needs import ROOT


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    tools = folder / "tools"  # all that is on PATH; npm runs its scripts through a shell
    tools.mkdir()
    (tools / "sh").symlink_to(shutil.which("sh"))

    def uv(*arguments):
        subprocess.run([find_uv_bin(), "--quiet", *arguments], cwd=folder, check=True)

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(tools))
        patch.delenv("OSA_STATIC_DIR", raising=False)
        uv("build", "--python", sys.executable, "--out-dir", "dist", ROOT)  # the archive, then the wheel from that
        uv("venv", "--python", sys.executable, "venv")
        wheel = next(folder.glob("dist/*.whl"))
        uv("pip", "install", "--python", "venv", "--constraints", ROOT / "requirements" / "run.txt", wheel)
        patch.chdir(folder)
        patch.setattr(servers, "OSA", [folder / "venv" / "bin" / "osa"])
        yield folder


def test_an_installed_wheel_serves_its_pages(installed, new_server):
    assert not list(installed.glob("venv/**/node"))
    with httpx.Client(base_url=new_server.start().url, trust_env=False) as client:
        page = client.get("/catalog")
        assets = [client.get(path) for path in re.findall(r'"(/static/assets/[^"]+\.(?:js|css))"', page.text)]
    assert '<div id="root">' in page.text
    assert {(asset.status_code, asset.headers.get("Content-Encoding")) for asset in assets} == {(200, "gzip")}
    assert sum(asset.num_bytes_downloaded for asset in assets) < 300_000


def test_an_installed_wheel_runs_an_exploration(installed, new_server):
    api = new_server.start().set_up().api
    api.create("stream", "orders", source=api.upload("amount\n5\n50\n"))
    large = api.create("exploration", "large", source="orders", stages=[{"type": "filter", "where": "amount > 10"}])
    api.publish(large)
    assert [result["amount"] for result in api.results(large, at_least=1)] == [50]


def test_the_source_archive_holds_nothing_built(installed):
    with tarfile.open(next(installed.glob("dist/*.tar.gz"))) as archive:
        assert not [name for name in archive.getnames() if re.search("node_modules|osa/static|[.]venv", name)]
