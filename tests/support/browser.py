"""The system's Chromium, driven by Playwright."""

import os
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

from tests.support.needs import ROOT, missing
from tests.support.server import PASSWORD

# Chromium logs every refused call, though a page is expected to meet some and show the reason.
_REFUSED_CALL = re.compile(r"Failed to load resource: the server responded with a status of 4\d\d")


@contextmanager
def chromium():
    from playwright.sync_api import expect, sync_playwright

    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        missing("Chromium is not installed")
    if not (Path(os.environ.get("OSA_STATIC_DIR") or ROOT / "osa" / "static") / "index.html").exists():
        missing("the front end is not built: run make install")
    expect.set_options(timeout=15_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])
        yield browser
        browser.close()


class Pages:
    """Opens pages, each in a browser profile of its own, and collects what goes wrong in them."""

    def __init__(self, browser):
        self.errors = []
        self._browser = browser
        self._contexts = []

    def __call__(self, server, user=None, **options):
        """A blank page whose relative addresses lead to `server`, signed in if a user's name is given."""
        defaults = {"viewport": {"width": 1280, "height": 800}, "locale": "en-US", "timezone_id": "UTC"}
        context = self._browser.new_context(base_url=server.url, **defaults | options)
        self._contexts.append(context)
        if user:
            assert context.request.post("/api/session/", data={"name": user, "password": PASSWORD}).ok
        context.on("console", self._logged)
        context.on("weberror", lambda failure: self.errors.append(str(failure.error)))
        context.on("request", lambda request: self._requested(request.url, server))
        return context.new_page()

    def close(self):
        for context in self._contexts:
            context.close()

    def _logged(self, message):
        is_expected = _REFUSED_CALL.match(message.text) and "/api/" in message.location["url"]
        if message.type == "error" and not is_expected:
            self.errors.append(f"{message.text} ({message.location['url']})")

    def _requested(self, url, server):
        if url.startswith("http") and not url.startswith(f"{server.url}/"):
            self.errors.append(f"loaded from another host: {url}")
