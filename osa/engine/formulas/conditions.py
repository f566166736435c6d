"""Shows a condition as the editor's rows, in nested all/any groups, and as words."""

from typing import Any

from osa.engine.formulas.syntax import Call, Constant, FieldName, Node, parse

Condition = dict[str, Any]

_GROUPS = {"and": "all", "or": "any"}
_NEGATIONS = {"between": "not between", "in": "not in", "contains": "not contains", "is_null": "is not null"}
_WORDS = {
    "=": "is",
    "!=": "is not",
    "<": "<",
    "<=": "≤",
    ">": ">",
    ">=": "≥",
    "between": "is between",
    "not between": "is not between",
    "in": "is one of",
    "not in": "is none of",
    "contains": "contains",
    "not contains": "does not contain",
    "starts_with": "starts with",
    "ends_with": "ends with",
    "is null": "is empty",
    "is not null": "is not empty",
}
_BETWEEN_FIELDS = ("=", "!=", "<", "<=", ">", ">=")
_LARGEST_EXACT = 2**53  # in a browser


def condition_rows(text: str) -> Condition:
    """A group of rows. What no row can say stays a formula."""
    rows = _rows(parse(text), text) if text.strip() else {"all": []}
    return rows if "all" in rows or "any" in rows else {"all": [rows]}


def condition_words(text: str) -> str:
    return _words(condition_rows(text), nested=False)


def _rows(node: Node, text: str) -> Condition:
    if isinstance(node, Call) and node.name in _GROUPS:
        return {_GROUPS[node.name]: [_rows(part, text) for part in node.arguments]}
    return _row(node) or {"formula": text[slice(*node.span)]}


def _row(node: Node) -> Condition | None:
    if not isinstance(node, Call) or not node.arguments:
        return None
    operator: str | None = "is null" if node.name == "is_null" else node.name
    if node.name == "not" and isinstance(node.arguments[0], Call):
        node = node.arguments[0]
        operator = _NEGATIONS.get(node.name)
    if operator not in _WORDS or not node.arguments or not isinstance(node.arguments[0], FieldName):
        return None
    if operator in _BETWEEN_FIELDS and isinstance(other := node.arguments[-1], FieldName):
        return {"field": node.arguments[0].name, "op": operator, "values": [], "other": other.name}
    values = [each.value for each in node.arguments[1:] if isinstance(each, Constant) and _is_plain(each.value)]
    if len(values) != len(node.arguments) - 1:
        return None
    return {"field": node.arguments[0].name, "op": operator, "values": values}


def _is_plain(value: object) -> bool:
    return isinstance(value, str | float) or (isinstance(value, int) and abs(value) <= _LARGEST_EXACT)


def _words(condition: Condition, nested: bool = True) -> str:
    if "formula" in condition:
        return condition["formula"]
    if "field" in condition:
        shown = [f"“{value}”" if isinstance(value, str) else str(value).lower() for value in condition["values"]]
        joined = (" and " if "between" in condition["op"] else ", ").join(shown[:5] + ["…"] * (len(shown) > 5))
        return f"{condition['field']} {_WORDS[condition['op']]} {condition.get('other', joined)}".rstrip()
    ((group, parts),) = condition.items()
    joined = (" and " if group == "all" else " or ").join(map(_words, parts))
    return f"({joined})" if nested and len(parts) > 1 else joined
