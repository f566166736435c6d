"""An exploration that starts from the results of another."""

import pytest
from playwright.sync_api import expect

from tests.browser.editing import Editor
from tests.runtime.examples import event, keep, published, rest_stream, total
from tests.support.api import ok


@pytest.fixture
def api(server):
    return server.api


def test_an_analyst_explores_published_results_and_is_told_when_they_stop(page, api):
    stream, editor = rest_stream(api), Editor(page)
    first = published(api, stream, keep("n > 0"), total())
    api.post_events(stream, [event(0, 1), event(1, 2), event(60, 4)])
    page.goto(f"/items/{first['id']}")
    editor.press(f"Explore {first['name']}")
    editor.shows("total", "3")
    api.post_events(stream, event(120, 0))
    editor.shows("total", "3", "4")
    ok(api.post(f"explorations/{first['id']}/unpublish/"))
    expect(page.get_by_text(f"It reads “{first['name']}”, which is not published.")).to_be_visible()
