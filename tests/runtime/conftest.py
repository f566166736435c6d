import pytest


@pytest.fixture
def api(module_server):
    return module_server.api
