"""The fixtures that every test can use."""

import pytest

from tests.support import browser as browsers
from tests.support.needs import SHARED
from tests.support.server import ADMIN, Server


@pytest.fixture(scope="session")
def shared():
    """The folder of outside test files, beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("../shared is missing")
    return SHARED


@pytest.fixture
def new_server(tmp_path_factory):
    """A server that has not been started, and has no data folder yet."""
    with Server(tmp_path_factory.mktemp("server")) as server:
        yield server


@pytest.fixture
def server(new_server):
    """A running server with one admin, whose client is `server.api`."""
    return new_server.start().set_up()


@pytest.fixture(scope="module")
def module_server(tmp_path_factory):
    """The same, shared by a module's tests to save its start-up time. They must use different names."""
    with Server(tmp_path_factory.mktemp("server")) as server:
        yield server.start().set_up()


@pytest.fixture(scope="module")  # Playwright's event loop would get in the way of other modules' tests
def browser():
    with browsers.chromium() as chromium:
        yield chromium


@pytest.fixture
def open_page(browser, request):
    """`open_page(server, user=None, **context_options)`. An error in any page's console fails the test."""
    for name in {"new_server", "module_server"} & set(request.fixturenames):
        request.getfixturevalue(name)  # so that the pages close before their server stops
    pages = browsers.Pages(browser)
    yield pages
    errors = list(pages.errors)
    pages.close()
    assert not errors


@pytest.fixture
def page(open_page, server):
    """A blank page, signed in as the admin of `server`."""
    return open_page(server, ADMIN)
