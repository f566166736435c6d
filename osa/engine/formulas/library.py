"""Finds a function by name: among the built-in ones, and then among those that installed packages add."""

import logging
from functools import cache, wraps
from threading import Lock
from typing import Any

import polars as pl

from osa.engine.formulas.registry import FUNCTIONS, Form, Function, Typed
from osa.engine.formulas.values import valid
from osa.engine.problems import Problem, unknown
from osa.engine.schema import FieldType

ENTRY_POINTS = "osa.functions"

_OWN_TIME = "Use event_time, the event's own time, so that a replay gives the same results."
_INSTEAD = {
    name: advice
    for names, advice in {
        "now sysdate systimestamp current_timestamp": _OWN_TIME,
        "today current_date": "Use start_of_day(event_time), so that a replay gives the same results.",
        "rand random randbetween": "A replay must give the same results. To keep a sample, try mod(id, 10) = 0.",
        "vlookup xlookup hlookup": "Add a Look up stage.",
        "countif countifs": "In a Summarize stage, write count_if(condition).",
        "sumif sumifs": "In a Summarize stage, write sum(if(condition, value)).",
        "averageif averageifs": "In a Summarize stage, write avg(if(condition, value)).",
    }.items()
    for name in names.split()
}
_loading = Lock()


def find_function(name: str) -> Function:
    if name in FUNCTIONS:
        return FUNCTIONS[name]
    named = {spelling: each for each in all_functions() for spelling in (each.name, *each.aliases)}
    if name in named:
        return named[name]
    if name in _INSTEAD:
        raise Problem(f"There is no function “{name}”. {_INSTEAD[name]}", code="unknown")
    raise unknown("function", name, sorted(named))


def all_functions() -> list[Function]:
    with _loading:
        _load_packages()
    return [each for name, each in FUNCTIONS.items() if name == each.name and not each.is_operator]


@cache
def _load_packages() -> None:
    """Importing the module that an entry point names registers its functions. A broken one harms no other."""
    from importlib.metadata import entry_points

    for entry_point in entry_points(group=ENTRY_POINTS):
        known = set(FUNCTIONS)
        try:
            entry_point.load()
            for name, added in FUNCTIONS.items():
                if name not in known and name == added.name:
                    added.forms = [_kept_valid(form) for form in added.forms]
                    added.as_json()  # fails if its types are not declared
        except Exception as error:
            logging.getLogger(__name__).warning("The functions of %s were left out: %r", entry_point.value, error)
            for name in set(FUNCTIONS) - known:
                del FUNCTIONS[name]


def _kept_valid(form: Form) -> Form:
    """All that follows a formula relies on its type, and on numbers being finite."""
    kind = form.result

    @wraps(form.build)
    def build(*arguments: Any, **supplies: Any) -> pl.Expr | Typed:
        result = form.build(*arguments, **supplies)
        return valid(result, kind) if isinstance(result, pl.Expr) and isinstance(kind, FieldType) else result

    return Form(build)
