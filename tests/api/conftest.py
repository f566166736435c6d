"""One server for all the API's tests. Each starts with an empty catalog."""

import pytest

from tests.support.api import ok
from tests.support.server import Server


@pytest.fixture(scope="package")
def running(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as server:
        yield server.start().set_up()


@pytest.fixture
def api(running):
    """The admin's client."""
    yield running.api
    left = ok(running.api.get("items/?limit=1000"))["results"]
    for _ in range(len(left)):
        left = [item for item in left if running.api.delete(f"items/{item['id']}/").status_code != 204]
    assert not left


@pytest.fixture(scope="package")
def analyst(running):
    return running.add_user("anna", "analyst")


@pytest.fixture(scope="package")
def viewer(running):
    return running.add_user("vic", "viewer")


@pytest.fixture
def orders(api):
    """A REST stream with a shape."""
    shape = {"id": "integer", "shop": "text", "name": "text", "total": "number"}
    return api.create("stream", "orders", shape, source={"type": "rest"})


@pytest.fixture
def shops(api):
    """A reference. Its `name` clashes with that of the orders."""
    return api.create("reference", "shops", source=api.upload("shop,name\na,Corner\nb,Market\n"))
