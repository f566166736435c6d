"""Statistical distributions, under a spreadsheet's names. SciPy is loaded when the first of them runs."""

from functools import partial
from typing import Any

import polars as pl

from osa.engine.formulas.registry import Boolean, Number, Whole, function
from osa.engine.formulas.values import by_arrays, divided, finite

entry = partial(function, "Distributions")

SHAPES = (1e-6, 1e9)  # beyond these, SciPy's searches may take very long or overflow

_YES = pl.lit(True)
_ONE = pl.lit(1.0)


def _scipy(distribution: str, method: str, *arguments: pl.Expr) -> pl.Expr:
    def compute(*arrays: Any) -> Any:
        from scipy import stats

        return getattr(getattr(stats, distribution), method)(*arrays)

    return by_arrays(compute, *arguments)


def _chance(distribution: str, cumulative: pl.Expr, x: pl.Expr, *shapes: pl.Expr, scale: pl.Expr = _ONE) -> pl.Expr:
    """The chance of at most x, or else the density at x. Each is computed only where it is asked for."""
    up_to = _scipy(distribution, "cdf", pl.when(cumulative).then(x), *shapes)
    method = "pmf" if distribution in ("poisson", "binom") else "pdf"
    density = _scipy(distribution, method, pl.when(~cumulative).then(x), *shapes)
    return pl.coalesce(up_to, divided(density, scale))


def _shape(value: pl.Expr) -> pl.Expr:
    return pl.when(value.is_between(*SHAPES)).then(value.cast(pl.Float64))


def _at_most(count: pl.Expr) -> pl.Expr:
    return pl.when(count.is_between(0, SHAPES[1])).then(count)


def _likely(chance: pl.Expr, least: float = 1e-100) -> pl.Expr:
    return pl.when((chance == 0) | chance.is_between(least, 1)).then(chance)


def _positive(value: pl.Expr) -> pl.Expr:
    return pl.when(value > 0).then(value)


def _from_zero(value: pl.Expr) -> pl.Expr:
    return pl.when(value >= 0).then(value)


@entry("norm.dist normdist", "norm.dist(130, 100, 15, true)", 0.9772499)
def _norm(x: Number, mean: Number, deviation: Number, cumulative: Boolean = _YES) -> Number:
    """The normal distribution: the chance of at most x or, if not cumulative, the density at x."""
    return _chance("norm", cumulative, divided(x - mean, _positive(deviation)), scale=deviation)


@entry("norm.inv norminv", "norm.inv(0.975, 100, 15)", 129.3995)
def _norm_inv(chance: Number, mean: Number, deviation: Number) -> Number:
    """The value that a normal distribution stays below with this chance."""
    return finite(_norm_s_inv(chance) * _positive(deviation) + mean)


@entry("norm.s.dist normsdist", "norm.s.dist(1.96)", 0.9750021)
def _norm_s(z: Number, cumulative: Boolean = _YES) -> Number:
    """The normal distribution with mean 0 and deviation 1."""
    return _chance("norm", cumulative, z)


@entry("norm.s.inv normsinv", "norm.s.inv(0.975)", 1.959964)
def _norm_s_inv(chance: Number) -> Number:
    """The inverse of `norm.s.dist`."""
    return _scipy("norm", "ppf", chance)


@entry("standardize", "standardize(130, 100, 15)", 2.0)
def _standardize(x: Number, mean: Number, deviation: Number) -> Number:
    """How many standard deviations x is above the mean."""
    return divided(x - mean, _positive(deviation))


@entry("lognorm.dist lognormdist", "lognorm.dist(4, 1, 0.5, true)", 0.780117)
def _lognorm(x: Number, mean: Number, deviation: Number, cumulative: Boolean = _YES) -> Number:
    """The distribution of x where ln(x) is normal with this mean and deviation."""
    return _chance("norm", cumulative, _standardize(finite(x.log()), mean, deviation), scale=x * deviation)


@entry("lognorm.inv loginv", "lognorm.inv(0.5, 1, 0.5)", 2.718282)
def _lognorm_inv(chance: Number, mean: Number, deviation: Number) -> Number:
    """The inverse of `lognorm.dist`."""
    return finite(_norm_inv(chance, mean, deviation).exp())


@entry("t.dist", "t.dist(2, 10, true)", 0.963306)
def _t(x: Number, freedom: Whole, cumulative: Boolean = _YES) -> Number:
    """Student's t distribution, with some degrees of freedom."""
    return _chance("t", cumulative, x, _shape(freedom))


@entry("t.dist.rt", "t.dist.rt(2, 10)", 0.03669402)
def _t_right(x: Number, freedom: Whole) -> Number:
    """The chance of more than x in Student's t distribution."""
    return _scipy("t", "sf", x, _shape(freedom))


@entry("t.dist.2t", "t.dist.2t(2, 10)", 0.07338803)
def _t_both(x: Number, freedom: Whole) -> Number:
    """The chance of more than x or less than -x in Student's t distribution."""
    return 2 * _t_right(_from_zero(x), freedom)


@entry("tdist", "tdist(2, 10, 2)", 0.07338803)
def _t_tails(x: Number, freedom: Whole, tails: Whole) -> Number:
    """`t.dist.rt` with 1 tail, and `t.dist.2t` with 2."""
    return pl.when(tails.is_between(1, 2)).then(tails * _t_right(_from_zero(x), freedom))


@entry("t.inv", "t.inv(0.975, 10)", 2.228139)
def _t_inv(chance: Number, freedom: Whole) -> Number:
    """The inverse of `t.dist`."""
    return _scipy("t", "ppf", _likely(chance), _shape(freedom))


@entry("t.inv.2t tinv", "t.inv.2t(0.05, 10)", 2.228139)
def _t_inv_both(chance: Number, freedom: Whole) -> Number:
    """The inverse of `t.dist.2t`."""
    return _t_inv(pl.when(chance <= 1).then(chance / 2), freedom).abs()


@entry("chisq.dist", "chisq.dist(3, 2, true)", 0.7768698)
def _chisq(x: Number, freedom: Whole, cumulative: Boolean = _YES) -> Number:
    """The chi-square distribution, with some degrees of freedom."""
    return _chance("chi2", cumulative, _from_zero(x), _shape(freedom))


@entry("chisq.dist.rt chidist", "chisq.dist.rt(3, 2)", 0.2231302)
def _chisq_right(x: Number, freedom: Whole) -> Number:
    """The chance of more than x in the chi-square distribution."""
    return _scipy("chi2", "sf", _from_zero(x), _shape(freedom))


@entry("chisq.inv", "chisq.inv(0.95, 2)", 5.991465)
def _chisq_inv(chance: Number, freedom: Whole) -> Number:
    """The inverse of `chisq.dist`."""
    return _scipy("chi2", "ppf", chance, _shape(freedom))


@entry("chisq.inv.rt chiinv", "chisq.inv.rt(0.05, 2)", 5.991465)
def _chisq_inv_right(chance: Number, freedom: Whole) -> Number:
    """The inverse of `chisq.dist.rt`."""
    return _scipy("chi2", "isf", chance, _shape(freedom))


@entry("f.dist", "f.dist(2, 5, 10, true)", 0.835805)
def _f(x: Number, freedom1: Whole, freedom2: Whole, cumulative: Boolean = _YES) -> Number:
    """The F distribution, of the ratio of two variances."""
    return _chance("f", cumulative, _from_zero(x), _shape(freedom1), _shape(freedom2))


@entry("f.dist.rt fdist", "f.dist.rt(2, 5, 10)", 0.164195)
def _f_right(x: Number, freedom1: Whole, freedom2: Whole) -> Number:
    """The chance of more than x in the F distribution."""
    return _scipy("f", "sf", _from_zero(x), _shape(freedom1), _shape(freedom2))


@entry("f.inv", "f.inv(0.95, 5, 10)", 3.325835)
def _f_inv(chance: Number, freedom1: Whole, freedom2: Whole) -> Number:
    """The inverse of `f.dist`."""
    return _scipy("f", "ppf", _likely(chance), _shape(freedom1), _shape(freedom2))


@entry("poisson.dist poisson", "poisson.dist(2, 5, false)", 0.08422434)
def _poisson(count: Whole, mean: Number, cumulative: Boolean) -> Number:
    """The chance of exactly so many events or, if cumulative, of at most so many, where `mean` are expected."""
    return _chance("poisson", cumulative, _from_zero(count), _at_most(mean))


@entry("binom.dist binomdist", "binom.dist(6, 10, 0.5, false)", 0.2050781)
def _binom(successes: Whole, trials: Whole, chance: Number, cumulative: Boolean) -> Number:
    """The chance of exactly so many successes or, if cumulative, of at most so many."""
    successes = pl.when(successes.is_between(0, trials)).then(successes)
    return _chance("binom", cumulative, successes, _at_most(trials), _likely(chance))


@entry("binom.inv critbinom", "binom.inv(10, 0.5, 0.95)", 8.0)
def _binom_inv(trials: Whole, chance: Number, level: Number) -> Number:
    """The fewest successes at which the cumulative `binom.dist` reaches a level."""
    return _scipy("binom", "ppf", _likely(level), _at_most(trials), _likely(chance)).clip(lower_bound=0)


@entry("beta.dist betadist", "beta.dist(0.5, 2, 3, true)", 0.6875)
def _beta(x: Number, alpha: Number, beta: Number, cumulative: Boolean = _YES) -> Number:
    """The beta distribution, for x from 0 to 1."""
    return _chance("beta", cumulative, _likely(x), _shape(alpha), _shape(beta))


@entry("beta.inv betainv", "beta.inv(0.6875, 2, 3)", 0.5)
def _beta_inv(chance: Number, alpha: Number, beta: Number) -> Number:
    """The inverse of `beta.dist`."""
    return _scipy("beta", "ppf", _likely(chance, 1e-12), _shape(alpha), _shape(beta))  # below that, SciPy only guesses


@entry("gamma.dist gammadist", "gamma.dist(10, 9, 2, true)", 0.06809363)
def _gamma(x: Number, shape: Number, scale: Number, cumulative: Boolean = _YES) -> Number:
    """The gamma distribution. Its mean is the shape times the scale."""
    return _chance("gamma", cumulative, divided(_from_zero(x), _positive(scale)), _shape(shape), scale=scale)


@entry("gamma.inv gammainv", "gamma.inv(0.5, 9, 2)", 17.3379)
def _gamma_inv(chance: Number, shape: Number, scale: Number) -> Number:
    """The inverse of `gamma.dist`."""
    return finite(_scipy("gamma", "ppf", chance, _shape(shape)) * _positive(scale))


@entry("expon.dist expondist", "expon.dist(0.2, 10, true)", 0.8646647)
def _expon(x: Number, rate: Number, cumulative: Boolean = _YES) -> Number:
    """The exponential distribution, of the wait for an event that comes at this rate."""
    return _chance("expon", cumulative, _from_zero(x) * _positive(rate), scale=1 / rate)


@entry("weibull.dist weibull", "weibull.dist(105, 20, 100, true)", 0.9295814)
def _weibull(x: Number, shape: Number, scale: Number, cumulative: Boolean = _YES) -> Number:
    """The Weibull distribution, often that of the time until a failure."""
    return _chance("weibull_min", cumulative, divided(_from_zero(x), _positive(scale)), _shape(shape), scale=scale)
