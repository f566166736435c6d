"""The pinned requirements follow pyproject.toml. `make requirements` brings them up to date."""

import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.needs import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = PROJECT["optional-dependencies"]


@pytest.mark.parametrize(("file", "extras"), [("run.txt", ["pages", "redis"]), ("dev.txt", EXTRAS)])
def test_every_dependency_is_pinned_within_its_range(file, extras):
    pins = [Requirement(line) for line in (ROOT / "requirements" / file).read_text().splitlines()]
    for text in [*PROJECT["dependencies"], *(line for extra in extras for line in EXTRAS[extra])]:
        wanted = Requirement(text)
        versions = [str(pin.specifier).removeprefix("==") for pin in pins if pin.name == canonicalize_name(wanted.name)]
        assert versions, f"{file} lacks {text}"
        assert all(version in wanted.specifier for version in versions), text
