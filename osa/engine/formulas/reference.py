"""Writes the reference page of the built-in functions: `python -m osa.engine.formulas.reference`."""

from osa.engine.formulas.registry import FUNCTIONS, Function

_HEAD = """# Functions

<!-- Written by `make reference` from the functions' own declarations. -->

These are the {count} functions of [formulas](formulas.md). A value in [brackets] may be left out. A function gives null
when a value that it needs is null, or when its result cannot be computed.

{contents}
"""
_NOTES = {
    "Text": "Positions start at 1 and count characters.",
    "Regular expressions": "A pattern is written out in quotes. See [its syntax](formulas.md#regular-expressions).",
    "Dates and times": "They follow the exploration's time zone, which is UTC in the examples. A `zone` is a name such "
    "as `'Europe/Oslo'`, or a field that holds one.",
    "Conversion": "See the codes of [formats](formulas.md#formats).",
    "Lists": "Where the elements are objects, `key` says which of their values is meant: `list_sum(lines, 'qty')`.",
    "Summaries": "They belong in a Summarize stage. The examples are over four events, whose `x` is 4, 1, null and 4, "
    "and whose `y` is 2, 1, 7 and 2.",
    "Distance": "Positions are in degrees, on a sphere of radius 6,371,008.8 m.",
    "Distributions": "`cumulative` is true for the chance of at most x, and false for the density at x. Shapes, counts "
    "and degrees of freedom go up to 1,000,000,000.",
}


def reference() -> str:
    categories: dict[str, list[Function]] = {}
    for name, each in FUNCTIONS.items():
        if name == each.name and not each.is_operator and each.forms[0].build.__module__.startswith(__package__):
            categories.setdefault(each.category, []).append(each)
    contents = " · ".join(f"[{name}](#{name.lower().replace(' ', '-')})" for name in categories)
    parts = [_HEAD.format(count=sum(map(len, categories.values())), contents=contents)]
    for name, functions in categories.items():
        note = [_NOTES[name], ""] if name in _NOTES else []
        table = ["| Function | What it gives | Example |", "|---|---|---|", *map(_row, functions)]
        parts.append("\n".join([f"## {name}", "", *note, *table, ""]))
    return "\n".join(parts)


def _row(function: Function) -> str:
    also = f" Also {', '.join(f'`{name}`' for name in function.aliases)}." if function.aliases else ""
    cells = (f"`{function.signature}`", function.help + also, f"`{function.example}` → `{function.result}`")
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


if __name__ == "__main__":
    print(reference(), end="")
