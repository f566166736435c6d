"""The formula language: its grammar, its type checker and its functions."""

from typing import Any

from osa.engine.formulas import functions as functions
from osa.engine.formulas.compiler import Formula, Scope, Tallies, Tally
from osa.engine.formulas.library import all_functions

__all__ = ["Formula", "Scope", "Tallies", "Tally", "function_help"]


def function_help() -> list[dict[str, Any]]:
    return [each.as_json() for each in all_functions()]
