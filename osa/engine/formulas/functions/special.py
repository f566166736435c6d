"""Special functions. SciPy is loaded when the first of them runs."""

from functools import partial
from typing import Any

import polars as pl

from osa.engine.formulas.registry import Number, Whole, also, function
from osa.engine.formulas.values import by_arrays

entry = partial(function, "Special functions")

MAX_ORDER = 10_000


def _scipy(name: str, *arguments: pl.Expr) -> pl.Expr:
    def compute(*arrays: Any) -> Any:
        from scipy import special

        return getattr(special, name)(*arrays)

    return by_arrays(compute, *arguments)


def _of_one(names: str, scipy_name: str, help: str, of: float, gives: float) -> None:
    @entry(names, f"{names.split()[0]}({of})", gives, help)
    def computed(x: Number) -> Number:
        return _scipy(scipy_name, x)


def _bessel(name: str, scipy_name: str, words: str, gives: float) -> None:
    @entry(name, f"{name}(1.5, 1)", gives, f"The {words}, of a whole order from 0 to 10,000.")
    def computed(x: Number, order: Whole) -> Number:
        return _scipy(scipy_name, pl.when(order.is_between(0, MAX_ORDER)).then(order), x)


_of_one("erf erf.precise", "erf", "The error function, from 0 to x or between two limits.", 1, 0.8427008)
_of_one("erfc erfc.precise", "erfc", "`1 - erf(x)`, exact also for a large x.", 1, 0.1572992)
_of_one("erfinv", "erfinv", "The inverse of `erf`.", 0.5, 0.4769363)
_of_one("gamma", "gamma", "The gamma function.", 2.5, 1.32934)
_of_one("digamma", "digamma", "The derivative of `gammaln`.", 1, -0.5772157)


@also("erf")
def _erf_between(x: Number, upper: Number) -> Number:
    return _scipy("erf", upper) - _scipy("erf", x)


@entry("gammaln loggamma lgamma gammaln.precise", "gammaln(100)", 359.1342)
def _gammaln(x: Number) -> Number:
    """The natural logarithm of the gamma function, for x above 0."""
    return _scipy("gammaln", pl.when(x > 0).then(x))


@entry("beta", "beta(2, 3)", 0.08333333)
def _beta(a: Number, b: Number) -> Number:
    """The beta function, for a and b above 0."""
    return _scipy("beta", pl.when((a > 0) & (b > 0)).then(a), b)


@entry("fact factorial", "fact(5)", 120.0)
def _fact(count: Whole) -> Number:
    """The product of the whole numbers from 1 to this one."""
    return _scipy("gamma", pl.when(count >= 0).then(count + 1.0))


@entry("combin binomial", "combin(5, 2)", 10.0)
def _combin(count: Whole, chosen: Whole) -> Number:
    """In how many ways some of so many things can be chosen."""
    return _scipy("binom", pl.when(chosen.is_between(0, count)).then(count * 1.0), chosen * 1.0).round()


@entry("permut", "permut(5, 2)", 20.0)
def _permut(count: Whole, chosen: Whole) -> Number:
    """In how many ways some of so many things can be chosen and put in order."""
    usable = chosen.is_between(0, count) & (chosen <= 170)  # more would overflow
    return _scipy("poch", count - chosen + 1.0, pl.when(usable).then(chosen * 1.0)).round()


_bessel("besselj", "jv", "Bessel function J", 0.5579365)
_bessel("bessely", "yv", "Bessel function Y", -0.4123086)
_bessel("besseli", "iv", "modified Bessel function I", 0.9816664)
_bessel("besselk", "kv", "modified Bessel function K", 0.2773878)
