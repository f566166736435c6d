"""The reference page, what is loaded when, and functions that packages add."""

import json
import os
import subprocess
import sys

from osa.engine.formulas.reference import reference
from tests.support.needs import ROOT

PACKAGE = '''
import polars as pl

from osa.engine.formulas.registry import Number, function


@function("Weather", "fahrenheit", "fahrenheit(100)", 212.0)
def fahrenheit(celsius: Number) -> Number:
    """A temperature in degrees Fahrenheit."""
    return celsius * 1.8 + 32
'''
RIVAL = PACKAGE.replace('"fahrenheit"', '"kelvin"') + PACKAGE.replace('"fahrenheit"', '"round"')
PROGRAM = """
import json, sys
from osa.engine.formulas import function_help
from tests.engine.functions.formula import value_of

def loaded():
    return [name for name in ("weather", "scipy", "duckdb") if name in sys.modules]

seen = [value_of("round(sqrt(2), 1)"), loaded(), value_of("FAHRENHEIT(20)"), value_of("fahrenheit(1e308)"), loaded()]
seen += [[each["name"] for each in function_help() if each["category"] == "Weather"], value_of("round(2.5)")]
print(json.dumps([*seen, value_of("erf(0)"), loaded()]))
"""


def install(folder, name, source):
    """As pip leaves a package: its module, and the notes that name its entry points."""
    (folder / f"{name}.py").write_text(source)
    notes = folder / f"{name}-1.0.dist-info"
    notes.mkdir()
    (notes / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
    (notes / "entry_points.txt").write_text(f"[osa.functions]\n{name} = {name}\n")


def test_the_reference_page_is_current():
    assert (ROOT / "docs/functions.md").read_text(encoding="utf-8") == reference(), "Run `make reference`."


def test_a_package_adds_functions_and_nothing_is_loaded_before_it_is_used(tmp_path):
    install(tmp_path, "weather", PACKAGE)
    install(tmp_path, "rival", RIVAL)
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    ran = subprocess.run([sys.executable, "-c", PROGRAM], cwd=ROOT, env=environment, capture_output=True, text=True)
    assert "The functions of rival were left out: ValueError('there is already a function round')" in ran.stderr
    assert json.loads(ran.stdout) == [1.4, [], 68, None, ["weather"], ["fahrenheit"], 3, 0, ["weather", "scipy"]]
