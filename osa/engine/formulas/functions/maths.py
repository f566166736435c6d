"""Functions of numbers."""

import math
import operator
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import polars as pl

from osa.engine.formulas.functions.operators import power
from osa.engine.formulas.functions.rounding import rounddown
from osa.engine.formulas.registry import Boolean, Integer, Length, Number, Whole, also, function
from osa.engine.formulas.values import by_arrays, divided, duration, finite, integer, wide
from osa.engine.schema import FieldType

entry = partial(function, "Maths")
angles = partial(function, "Trigonometry")


def _numpy(name: str, *arguments: pl.Expr, type: FieldType = FieldType.NUMBER) -> pl.Expr:
    def compute(*arrays: Any) -> Any:
        return getattr(import_module("numpy"), name)(*arrays)

    return by_arrays(compute, *arguments, type=type)


def _of_one(
    register: Any, names: str, compute: Callable[[pl.Expr], pl.Expr], help: str, of: object, gives: float
) -> None:
    @register(names, f"{names.split()[0]}({of})", gives, help)
    def computed(number: Number) -> Number:
        return finite(compute(number))


@entry("abs", "abs(-3)", 3)
def _abs(number: Integer) -> Integer:
    """A number or duration without its sign."""
    return integer(wide(number).abs())


@also("abs")
def _abs_number(number: Number) -> Number:
    return number.abs()


@also("abs")
def _abs_length(number: Length) -> Length:
    return duration(wide(number).abs())


@entry("sign signum", "sign(-8)", -1)
def _sign(number: Number) -> Integer:
    """-1, 0 or 1, for a number below, at or above zero."""
    return integer(number.sign())


@entry("mod floormod", "mod(-7, 2)", 1)
def _mod(number: Integer, divisor: Integer) -> Integer:
    """The remainder, with the sign of the divisor, as in a spreadsheet. `%` keeps the sign of the number."""
    return integer(wide(number) % wide(divisor))


@also("mod")
def _mod_number(number: Number, divisor: Number) -> Number:
    return _numpy("mod", number, divisor)


@entry("quotient", "quotient(-7, 2)", -3)
def _quotient(number: Integer, divisor: Integer) -> Integer:
    """Divides, and drops the fraction."""
    return integer(wide(number).abs() // wide(divisor).abs() * wide(number.sign() * divisor.sign()))


@also("quotient")
def _quotient_number(number: Number, divisor: Number) -> Number:
    return rounddown(divided(number, divisor))


@entry("floordiv", "floordiv(-7, 2)", -4)
def _floordiv(number: Integer, divisor: Integer) -> Integer:
    """Divides whole numbers, and rounds down."""
    return integer(wide(number) // wide(divisor))


@entry("remainder ieeeremainder", "remainder(11, 4)", -1.0)
def _remainder(number: Number, divisor: Number) -> Number:
    """How far a number is from the nearest multiple of the divisor; of two as near, the even one."""

    def compute(number: Any, divisor: Any) -> Any:
        size = abs(divisor)
        rest, odd = abs(number) % size, abs(number) % (2 * size) >= size
        beyond = (rest > size - rest) | ((rest == size - rest) & odd)
        return (rest - size * beyond) * (1 - 2 * (number < 0)) + 0.0

    return by_arrays(compute, number, divisor)


@entry("is_even iseven", "is_even(-4)", True)
def _is_even(number: Whole) -> Boolean:
    """Whether a number, without its fraction, is even."""
    return number % 2 == 0


@entry("is_odd isodd", "is_odd(-4)", False)
def _is_odd(number: Whole) -> Boolean:
    """Whether a number, without its fraction, is odd."""
    return number % 2 == 1


@entry("power pow", "power(2, 10)", 1024.0)
def _power(number: Number, exponent: Number) -> Number:
    """A number raised to a power."""
    return power(number, exponent)


_of_one(entry, "sqrt", pl.Expr.sqrt, "The square root. It is null below zero.", 9, 3.0)
_of_one(entry, "cbrt", pl.Expr.cbrt, "The cube root.", -8, -2.0)
_of_one(entry, "exp", pl.Expr.exp, "The number e raised to a power.", 1, 2.718282)
_of_one(entry, "expm1", partial(_numpy, "expm1"), "`exp(number) - 1`, exact also near zero.", 0.001, 0.0010005)
_of_one(entry, "ln", pl.Expr.log, "The natural logarithm.", 10, 2.302585)
_of_one(entry, "log1p", pl.Expr.log1p, "`ln(1 + number)`, exact also near zero.", 0.001, 0.0009995003)
_of_one(entry, "log10", partial(_numpy, "log10"), "The logarithm to base 10.", 1000, 3.0)
_of_one(entry, "log2", partial(_numpy, "log2"), "The logarithm to base 2.", 8, 3.0)


@entry("log", "log(81, 3)", 4.0)
def _log(number: Number) -> Number:
    """The logarithm to base 10, or to the base that comes second, as in a spreadsheet."""
    return _numpy("log10", number)


@also("log")
def _log_to(number: Number, base: Number) -> Number:
    exponent = divided(finite(number.log()), finite(base.log()))
    return pl.when(base.pow(exponent.round()) == number).then(exponent.round()).otherwise(exponent) + 0.0


@entry("hypot", "hypot(3, 4)", 5.0)
def _hypot(x: Number, y: Number) -> Number:
    """The distance of a point from the origin."""
    return _numpy("hypot", x, y)


@entry("gcd", "gcd(12, 18)", 6)
def _gcd(number: Whole, other: Whole) -> Integer:
    """The greatest common divisor."""
    return _numpy("gcd", _abs(number), _abs(other), type=FieldType.INTEGER)


@entry("lcm", "lcm(4, 6)", 12)
def _lcm(number: Whole, other: Whole) -> Integer:
    """The least common multiple."""
    return integer((wide(number) * wide(other)).abs() // wide(_gcd(number, other).clip(lower_bound=1)))


def _bitwise(name: str, apply: Callable[[pl.Expr, pl.Expr], pl.Expr], which: str) -> None:
    @entry(name, f"{name}(12, 10)", apply(12, 10), f"The bits that are set in {which} of two whole numbers.")  # type: ignore[arg-type]
    def bits(number: Integer, other: Integer) -> Integer:
        return apply(number, other)


_bitwise("bitand", operator.and_, "both")
_bitwise("bitor", operator.or_, "either")
_bitwise("bitxor", operator.xor, "just one")


@entry("copysign", "copysign(3, -1)", -3.0)
def _copysign(number: Number, sign: Number) -> Number:
    """The number, with the sign of another."""
    return pl.when(sign < 0).then(-number.abs()).when(sign >= 0).then(number.abs()) + 0.0


@entry("scalb", "scalb(3, 4)", 48.0)
def _scalb(number: Number, exponent: Whole) -> Number:
    """A number times a power of two."""
    return _numpy("ldexp", number, exponent.clip(-5000, 5000).cast(pl.Int32))


@entry("getexponent", "getexponent(10)", 3)
def _getexponent(number: Number) -> Integer:
    """The exponent of two with which a number is stored."""
    return by_arrays(lambda stored: (stored.view("int64") >> 52 & 0x7FF) - 1023, number, type=FieldType.INTEGER)


@entry("nextafter", "nextafter(1, 2) > 1", True)
def _nextafter(number: Number, towards: Number) -> Number:
    """The very next number that can be stored, in the direction of another."""
    return _numpy("nextafter", number, towards)


@entry("nextup", "nextup(1) > 1", True)
def _nextup(number: Number) -> Number:
    """The next higher number that can be stored."""
    return _nextafter(number, pl.lit(math.inf))


@entry("nextdown", "nextdown(1) < 1", True)
def _nextdown(number: Number) -> Number:
    """The next lower number that can be stored."""
    return _nextafter(number, pl.lit(-math.inf))


@entry("ulp", "ulp(1e16)", 2.0)
def _ulp(number: Number) -> Number:
    """The gap between the numbers that can be stored, at the size of this one."""
    return _numpy("spacing", number.abs())


@angles("pi", "pi()", 3.141593)
def _pi() -> Number:
    """The number π."""
    return pl.lit(math.pi, pl.Float64)


_of_one(angles, "degrees todegrees", pl.Expr.degrees, "An angle in radians, as degrees.", "pi()", 180.0)
_of_one(angles, "radians toradians", pl.Expr.radians, "An angle in degrees, as radians.", 90, 1.570796)
_of_one(angles, "sin", pl.Expr.sin, "The sine of an angle in radians.", "radians(30)", 0.5)
_of_one(angles, "cos", pl.Expr.cos, "The cosine of an angle in radians.", "radians(60)", 0.5)
_of_one(angles, "tan", pl.Expr.tan, "The tangent of an angle in radians.", "radians(45)", 1.0)
_of_one(angles, "cot", pl.Expr.cot, "The cotangent of an angle in radians.", "radians(45)", 1.0)
_of_one(angles, "asin", pl.Expr.arcsin, "The angle, in radians, that has this sine.", 1, 1.570796)
_of_one(angles, "acos", pl.Expr.arccos, "The angle, in radians, that has this cosine.", -1, 3.141593)
_of_one(angles, "atan", pl.Expr.arctan, "The angle, in radians, that has this tangent.", 1, 0.7853982)


@angles("atan2", "degrees(atan2(0, 1))", 90.0)
def _atan2(x: Number, y: Number) -> Number:
    """The angle, in radians, from the x axis to a point. As in a spreadsheet, x comes first."""
    return _numpy("arctan2", y + 0.0, x + 0.0)


_of_one(angles, "sinh", pl.Expr.sinh, "The hyperbolic sine.", 1, 1.175201)
_of_one(angles, "cosh", pl.Expr.cosh, "The hyperbolic cosine.", 1, 1.543081)
_of_one(angles, "tanh", pl.Expr.tanh, "The hyperbolic tangent.", 1, 0.7615942)
_of_one(angles, "asinh", partial(_numpy, "arcsinh"), "The inverse hyperbolic sine.", 1, 0.8813736)
_of_one(angles, "acosh", partial(_numpy, "arccosh"), "The inverse hyperbolic cosine.", 2, 1.316958)
_of_one(angles, "atanh", partial(_numpy, "arctanh"), "The inverse hyperbolic tangent.", 0.5, 0.5493061)
