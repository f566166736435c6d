"""Interprets the part of a pattern's condition that concerns several events, as the formula language would.

A value is two integers: its bits (a number's, a text's code, or 0 or 1) and whether it is known, that is, not null.
An instruction is an operation and three arguments, mostly the places of earlier instructions whose values it reads.
"""

from math import isfinite, sqrt

import numpy as np

from osa.engine.operators.kernels import Bytes, Int, Ints, IntTable, inlined, kernel

OPERAND, READ, STORE, HOLDS, CONSTANT, NULL, IS_NULL, IF, AND, OR = range(10)
# These give null if a value that they read is null.
COMPARE, COMPARE_TEXT, ADD, SUBTRACT, MULTIPLY, REMAINDER, JOIN_HALVES = range(10, 17)
COMPARE_NUMBERS, TO_WHOLE, TO_NUMBER = range(17, 20)
ADD_NUMBERS, SUBTRACT_NUMBERS, MULTIPLY_NUMBERS, DIVIDE_NUMBERS, REMAINDER_NUMBERS = range(20, 25)
POWER, ROOT, FLOOR, CEILING = range(25, 29)

_MOST = 2**63 - 1
_LEAST = -(2**63)


@inlined
def _outcome(less: bool, equal: bool, wanted: int) -> int:
    """`wanted` has a bit each for less, equal and more."""
    return wanted >> (0 if less else 1 if equal else 2) & 1


@inlined
def _precedes(offsets: Ints, text: Bytes, code: int, other: int) -> bool:
    start, other_start = offsets[code], offsets[other]
    length, other_length = offsets[code + 1] - start, offsets[other + 1] - other_start
    same = 0
    while same < min(length, other_length) and text[start + same] == text[other_start + same]:
        same += 1
    return same < other_length and (same == length or text[start + same] < text[other_start + same])


@inlined
def _of_integers(operation: int, x: int, y: int) -> tuple[int, bool]:
    if operation == ADD:
        return (x + y, True) if (x <= _MOST - y if y > 0 else x >= _LEAST - y) else (0, False)
    if operation == SUBTRACT:
        return (x - y, True) if (x >= _LEAST + y if y > 0 else x <= _MOST + y) else (0, False)
    if operation == JOIN_HALVES:
        high = x + (y >> 32)
        return high << 32 | y & 0xFFFFFFFF, -(2**31) <= high < 2**31
    if operation == REMAINDER:
        return 0 if y in (0, -1) else x % y - y * (x % y != 0 and (x < 0) != (y < 0)), y != 0
    product, rough = int(np.int64(np.uint64(x) * np.uint64(y))), float(x) * float(y)
    return product, abs(rough) < 1e19 and (product < 0) == (rough < 0)  # one that wrapped once has the wrong sign


@inlined
def _of_numbers(operation: int, x: float, y: float) -> float:
    if operation == ADD_NUMBERS:
        return x + y
    if operation == SUBTRACT_NUMBERS:
        return x - y
    if operation == MULTIPLY_NUMBERS:
        return x * y
    if operation == DIVIDE_NUMBERS:
        return x / y
    if operation == REMAINDER_NUMBERS:
        return (abs(x) - abs(y) * np.floor(abs(x) / abs(y))) * np.sign(x)
    if operation == POWER:
        return x**y
    return sqrt(x) if operation == ROOT else np.floor(x) if operation == FLOOR else np.ceil(x)


@kernel
def judge(
    variable: Int,
    event: Int,
    source: Int,
    target: Int,
    code: IntTable,
    operands: IntTable,
    offsets: Ints,
    text: Bytes,
    cells: IntTable,
) -> bool:
    """Whether the thread `source` can take an event as this variable. If so, `target` has its cells after that.

    `code` opens with a row for each variable, that says where its instructions lie. The last two columns hold each
    instruction's value. `operands` has two rows for each, `cells` two columns.
    """
    for column in range(cells.shape[1]):
        cells[target, column] = cells[source, column]
    first = code[variable, 0]
    for at in range(first, code[variable, 1]):
        operation, a, b, c = code[at, 0], code[at, 1], code[at, 2], code[at, 3]
        if operation == OPERAND:
            value, known = operands[2 * a, event], operands[2 * a + 1, event] != 0
        elif operation == READ:
            value, known = cells[source, 2 * a], cells[source, 2 * a + 1] != 0
        elif operation in (CONSTANT, NULL):
            value, known = a, operation == CONSTANT
        else:
            value, known = code[first + a, 4], code[first + a, 5] != 0
            if operation == STORE:
                cells[target, 2 * b], cells[target, 2 * b + 1] = value, known
                continue
            other, other_known = code[first + b, 4], code[first + b, 5] != 0
            if operation == HOLDS:
                if not value:
                    return False
            elif operation == IS_NULL:
                value, known = not known, True
            elif operation == IF:
                chosen = first + (b if value else c)
                value, known = code[chosen, 4], code[chosen, 5] != 0
            elif operation == AND:
                value, known = value & other, (known and (other_known or not value)) or (other_known and not other)
            elif operation == OR:
                value, known = value | other, (known and other_known) or (value | other) != 0
            elif not (known and other_known):
                known = False
            elif operation == COMPARE:
                value = _outcome(value < other, value == other, c)
            elif operation == COMPARE_TEXT:
                value = _outcome(_precedes(offsets, text, value, other), value == other, c)
            elif operation <= JOIN_HALVES:
                value, known = _of_integers(operation, value, other)
            else:
                x, y = np.int64(value).view(np.float64), np.int64(other).view(np.float64)
                if operation == COMPARE_NUMBERS:
                    value = _outcome(bool(x < y), bool(x == y), c)
                elif operation == TO_WHOLE:
                    known = bool(-(2.0**63) <= x < 2.0**63)
                    value = int(np.rint(x)) if known else 0
                else:
                    number = float(value) if operation == TO_NUMBER else _of_numbers(operation, float(x), float(y))
                    value, known = np.float64(number).view(np.int64), isfinite(number)
        code[at, 4], code[at, 5] = value if known else 0, known
    return True
