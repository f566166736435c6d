"""The built-in functions. Importing a module registers its functions, and they are listed in this order."""

from importlib import import_module

for _name in (
    "operators",
    "conditions",
    "text",
    "searching",
    "regexes",
    "rounding",
    "maths",
    "dates",
    "calendar",
    "durations",
    "conversion",
    "lists",
    "summaries",
    "distance",
    "distributions",
    "special",
):
    import_module(f"{__name__}.{_name}")
