"""What a test does when something that it needs is missing, or not there yet."""

import os
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"


def missing(reason):
    """Skips the test. CI provides every server and program, so there it is a failure."""
    (pytest.fail if os.environ.get("OSA_REQUIRE_SERVERS") == "1" else pytest.skip)(reason)


def wait_for(condition, timeout=30):
    """The first true value that `condition` returns."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still {value!r} after {timeout} s"
        time.sleep(0.02)
    return value
