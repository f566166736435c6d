"""Writes the formula language's operations as instructions, for conditions that concern several events."""

from collections.abc import Callable, Sequence
from functools import reduce

from osa.engine.formulas.values import YEARS_1_TO_9999
from osa.engine.plan.match import Instruction
from osa.engine.schema import FieldType

_OUTCOMES = {"<": 1, "=": 2, "<=": 3, ">": 4, "!=": 5, ">=": 6}
_ARITHMETIC = {"+": "ADD", "-": "SUBTRACT", "*": "MULTIPLY", "/": "DIVIDE", "%": "REMAINDER"}
_OF_NUMBERS = {"^": "POWER", "power": "POWER", "sqrt": "ROOT", "floor": "FLOOR", "ceiling": "CEILING"}
_COMPARERS = {FieldType.NUMBER: "COMPARE_NUMBERS", FieldType.TEXT: "COMPARE_TEXT", FieldType.LIST: "COMPARE_TEXT"}

# By what their values have to be: all of one type, conditions, or numbers and times.
ALIKE = {*_OUTCOMES, "between", "in", "is_null", "coalesce", "nullif", "greatest", "least"}
LOGICAL = {"and", "or", "not"}
NUMERICAL = {*_ARITHMETIC, *_OF_NUMBERS, "abs"}


class Code:
    """A value is the place of the instruction that computes it. No instruction is written twice."""

    def __init__(self) -> None:
        self._places: dict[Instruction, int] = {}

    @property
    def instructions(self) -> tuple[Instruction, ...]:
        return tuple(self._places)

    def __call__(self, operation: str, a: int = 0, b: int | None = None, c: int = 0) -> int:
        return self._places.setdefault((operation, a, a if b is None else b, c), len(self._places))

    def compare(self, symbol: str, type_: FieldType, a: int, b: int) -> int:
        return self(_COMPARERS.get(type_, "COMPARE"), a, b, _OUTCOMES[symbol])

    def unless_null(self, value: int, then: int, otherwise: int) -> int:
        return self("IF", self("IS_NULL", value), otherwise, then)

    def logical(self, name: str, values: Sequence[int]) -> int:
        if name == "not":
            return self.compare("=", FieldType.BOOLEAN, values[0], self("CONSTANT", 0))
        return reduce(lambda a, b: self(name.upper(), a, b), values)

    def choice(self, values: Sequence[int]) -> int:
        """Conditions and values in turn, and maybe one more value."""
        result = values[-1] if len(values) % 2 else self("NULL")
        for condition, value in reversed(list(zip(values[::2], values[1::2], strict=False))):
            result = self("IF", condition, value, result)
        return result

    def alike(self, name: str, type_: FieldType, values: Sequence[int]) -> int:
        value, *others = values
        if name in _OUTCOMES:
            return self.compare(name, type_, value, others[0])
        if name == "between":
            return self("AND", self.compare(">=", type_, value, others[0]), self.compare("<=", type_, value, others[1]))
        if name == "in":
            return self.logical("or", [self.compare("=", type_, value, other) for other in others])
        if name == "is_null":
            return self("IS_NULL", value)
        if name == "nullif":
            return self("IF", self.compare("=", type_, value, others[0]), self("NULL"), value)
        for other in others:
            if name != "coalesce":
                value = self("IF", self.compare(">" if name == "greatest" else "<", type_, other, value), other, value)
            value = self.unless_null(value, value, other)
        return value

    def numerical(self, name: str, result: FieldType, types: Sequence[FieldType], values: Sequence[int]) -> int:
        whole = result is FieldType.INTEGER or (result is not FieldType.NUMBER and name in ("+", "-", "abs"))
        if not whole:
            pairs = zip(values, types, strict=True)
            values = [value if type_ is FieldType.NUMBER else self("TO_NUMBER", value) for value, type_ in pairs]
        if name in _OF_NUMBERS:
            return self(_OF_NUMBERS[name], *values)
        zero, suffix = self("CONSTANT", 0), "" if whole else "_NUMBERS"
        if name == "abs":
            negative = self.compare("<", result, values[0], zero)
            return self("IF", negative, self("SUBTRACT" + suffix, zero, values[0]), values[0])
        value = self(_ARITHMETIC[name] + suffix, *[zero, *values][-2:])
        if result is FieldType.TIMESTAMP:
            bounds = [self("CONSTANT", bound) for bound in YEARS_1_TO_9999]
            return self.choice([self.alike("between", result, [value, *bounds]), value])
        return value if whole or result is FieldType.NUMBER else self("TO_WHOLE", value)


# How what a partial match remembers changes when it takes an event: from that event's value and the old cells.
Update = Callable[[Code, int, list[int]], list[int]]


def shifted(code: Code, value: int, cells: list[int]) -> list[int]:
    """The latest values, the oldest last."""
    return [value, *cells[:-1]]


def nth(offset: int) -> Update:
    """How many values came, counted only as far as matters, and the one at the offset."""

    def update(code: Code, value: int, cells: list[int]) -> list[int]:
        (seen, kept), wanted = cells, code("CONSTANT", offset)
        past, due = (code.compare(symbol, FieldType.INTEGER, seen, wanted) for symbol in (">", "="))
        return [code("IF", past, seen, _counted(code, seen)), code("IF", due, value, kept)]

    return update


def best(name: str, type_: FieldType) -> Update:
    return lambda code, value, cells: [code.alike(name, type_, [cells[0], value])]


def counting(code: Code, value: int, cells: list[int]) -> list[int]:
    return _skipping_null(code, value, cells, [_counted(code, cells[0])])


def adding_integers(code: Code, value: int, cells: list[int]) -> list[int]:
    """The count, and the sums of the values' halves: a total that overflows may come back in range."""
    count, high, low = cells
    rest = code("REMAINDER", value, code("CONSTANT", 2**32))
    exact = code("TO_NUMBER", code("SUBTRACT", value, rest))
    upper = code("TO_WHOLE", code("DIVIDE_NUMBERS", exact, code("TO_NUMBER", code("CONSTANT", 2**32))))
    return _skipping_null(code, value, cells, [_counted(code, count), code("ADD", high, upper), code("ADD", low, rest)])


def adding_numbers(code: Code, value: int, cells: list[int]) -> list[int]:
    """The count, the sum, and what rounding has taken from the sum."""
    count, old, lost = cells
    total = code("ADD_NUMBERS", old, value)
    part = code("SUBTRACT_NUMBERS", total, old)
    of_old = code("SUBTRACT_NUMBERS", old, code("SUBTRACT_NUMBERS", total, part))
    error = code("ADD_NUMBERS", of_old, code("SUBTRACT_NUMBERS", value, part))
    return _skipping_null(code, value, cells, [_counted(code, count), total, code("ADD_NUMBERS", lost, error)])


def spreading(code: Code, value: int, cells: list[int]) -> list[int]:
    """The count, the first value, the mean as measured from that, and the sum of squared deviations."""
    count, first, mean, squares = cells
    counted, origin = _counted(code, count), code("IF", count, first, value)
    step = code("SUBTRACT_NUMBERS", code("SUBTRACT_NUMBERS", value, origin), mean)
    share = code("DIVIDE_NUMBERS", step, code("TO_NUMBER", counted))
    square = code("MULTIPLY_NUMBERS", step, code("SUBTRACT_NUMBERS", step, share))
    moved = [counted, origin, code("ADD_NUMBERS", mean, share), code("ADD_NUMBERS", squares, square)]
    return _skipping_null(code, value, cells, moved)


def _counted(code: Code, count: int) -> int:
    return code("ADD", count, code("CONSTANT", 1))


def _skipping_null(code: Code, value: int, old: list[int], new: list[int]) -> list[int]:
    return [code.unless_null(value, after, before) for before, after in zip(old, new, strict=True)]
