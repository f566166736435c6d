"""Functions of numbers, against Python and SciPy."""

import math
import random
from decimal import ROUND_DOWN, ROUND_HALF_UP, ROUND_UP, Decimal

import pytest
from scipy import special, stats

from tests.engine.functions.formula import modelled, values_of

RNG = random.Random(3)
ROWS = 300


def column(draw):
    return [None if RNG.random() < 0.03 else draw() for _ in range(ROWS)]


COLUMNS = {
    "x": column(lambda: round(RNG.uniform(-9, 9), RNG.randint(0, 4))),
    "y": column(lambda: RNG.choice([0.0, 0.5, 2.0, -4.0, RNG.uniform(-9, 9)])),
    "a": column(lambda: RNG.uniform(0.1, 9)),
    "b": column(lambda: RNG.uniform(0.1, 9)),
    "p": column(RNG.random),
    "i": column(lambda: RNG.choice([RNG.randint(-30, 30), RNG.randint(-(2**40), 2**40)])),
    "k": column(lambda: RNG.randint(0, 12)),
    "n": column(lambda: RNG.randint(12, 40)),
    "d": column(lambda: RNG.randint(-2, 4)),
    "c": column(lambda: RNG.random() < 0.5),
}


def to_digits(mode):
    return lambda x, d: float(Decimal(str(x)).quantize(Decimal(1).scaleb(-d), mode))


def chance(frozen, x, cumulative):
    return frozen.cdf(x) if cumulative else getattr(frozen, "pmf" if hasattr(frozen.dist, "pmf") else "pdf")(x)


def haversine(*degrees):
    lat1, lon1, lat2, lon2 = map(math.radians, degrees)
    half = math.sin((lat2 - lat1) / 2) ** 2 + math.cos(lat1) * math.cos(lat2) * math.sin((lon2 - lon1) / 2) ** 2
    return 2 * 6_371_008.8 * math.asin(half**0.5)


AS_IN_PYTHON = "sqrt cbrt exp expm1 log1p log10 log2 sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh"
MODELS = {f"{name}(x)": getattr(math, name) for name in f"{AS_IN_PYTHON} degrees radians ulp erf erfc gamma".split()}
MODELS |= {
    "ln(x)": math.log,
    "log(a, b)": math.log,
    "hypot(x, y)": math.hypot,
    "atan2(x, y)": lambda x, y: math.atan2(y + 0.0, x + 0.0),
    "remainder(x, y)": math.remainder,
    "mod(x, y)": lambda x, y: x % y,
    "mod(i, d)": lambda i, d: i % d,
    "floordiv(i, d)": lambda i, d: i // d,
    "quotient(i, d)": lambda i, d: math.trunc(i / d),
    "gcd(i, n)": math.gcd,
    "lcm(i, k)": math.lcm,
    "bitxor(i, n)": lambda i, n: i ^ n,
    "scalb(x, d)": math.ldexp,
    "getexponent(a)": lambda a: math.frexp(a)[1] - 1,
    "nextafter(x, y)": math.nextafter,
    "rint(x)": round,
    "round(x, d)": to_digits(ROUND_HALF_UP),
    "roundup(x, d)": to_digits(ROUND_UP),
    "trunc(x, d)": to_digits(ROUND_DOWN),
    "floor(x, 0.1)": lambda x: math.floor(Decimal(str(x)) * 10) / 10,
    "ceiling(x, 0.05)": lambda x: math.ceil(Decimal(str(x)) * 20) / 20,
    "odd(a)": lambda a: next(odd for odd in range(1, 12, 2) if odd >= a),
    "fact(k)": math.factorial,
    "combin(n, k)": math.comb,
    "permut(n, k)": math.perm,
    "gammaln(a)": math.lgamma,
    "beta(a, b)": lambda a, b: math.gamma(a) * math.gamma(b) / math.gamma(a + b),
    "besselj(x, k)": lambda x, k: special.jv(k, x),
    "bessely(a, k)": lambda a, k: special.yn(k, a),
    "besseli(x, k)": lambda x, k: special.iv(k, x),
    "besselk(a, k)": lambda a, k: special.kn(k, a),
    "distance(x, y, a, n)": haversine,
    "norm.dist(x, y, a, c)": lambda x, y, a, c: chance(stats.norm(y, a), x, c),
    "norm.inv(p, y, a)": stats.norm.ppf,
    "lognorm.dist(a, y, b, c)": lambda a, y, b, c: chance(stats.lognorm(b, scale=math.exp(y)), a, c),
    "t.dist(x, n, c)": lambda x, n, c: chance(stats.t(n), x, c),
    "t.inv.2t(p, n)": lambda p, n: stats.t.isf(p / 2, n),
    "chisq.dist(a, n, c)": lambda a, n, c: chance(stats.chi2(n), a, c),
    "chiinv(p, n)": stats.chi2.isf,
    "f.dist(a, n, 7, c)": lambda a, n, c: chance(stats.f(n, 7), a, c),
    "poisson.dist(k, a, c)": lambda k, a, c: chance(stats.poisson(a), k, c),
    "binom.dist(k, n, p, false)": lambda k, n, p: math.comb(n, k) * p**k * (1 - p) ** (n - k),
    "binom.inv(n, 0.3, p)": lambda n, p: stats.binom.ppf(p, n, 0.3),
    "beta.dist(p, a, b, c)": lambda p, a, b, c: chance(stats.beta(a, b), p, c),
    "beta.inv(p, a, b)": stats.beta.ppf,
    "gamma.dist(n, a, b, c)": lambda n, a, b, c: chance(stats.gamma(a, scale=b), n, c),
    "gamma.inv(p, a, b)": lambda p, a, b: stats.gamma.ppf(p, a, scale=b),
    "expon.dist(a, b, c)": lambda a, b, c: chance(stats.expon(scale=1 / b), a, c),
    "weibull.dist(p, a, b, c)": lambda p, a, b, c: chance(stats.weibull_min(a, scale=b), p, c),
    "to_text(x, '0.00')": lambda x: f"{to_digits(ROUND_HALF_UP)(x, 2) + 0.0:.2f}",
    "to_text(i, '$#,##0')": lambda i: f"{'-' * (i < 0)}${abs(i):,}",
    "to_text(p, '0.0%')": lambda p: f"{p:.1%}",
    "to_char(k, 'FM000')": lambda k: f"{k:03}",
}


@pytest.mark.parametrize("formula", MODELS)
def test_it_agrees_with_its_model(formula):
    names = [name for name in formula.partition("(")[2].removesuffix(")").split(", ") if name in COLUMNS]
    columns = {name: COLUMNS[name][: 60 if ".dist" in formula else ROWS] for name in names}
    got, want = values_of(formula, **columns), modelled(MODELS[formula], *columns.values())
    assert any(each is not None for each in want)
    assert got == [pytest.approx(each, rel=1e-9, abs=1e-300) if isinstance(each, float) else each for each in want]
