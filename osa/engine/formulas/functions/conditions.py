"""Functions that choose between values, and deal with empty ones."""

from functools import partial

import polars as pl

from osa.engine.formulas.registry import Boolean, Branches, Same, function

entry = partial(function, "Conditions")


@entry("if iif", "if(70 > 60, 'fast', 'slow')", "fast")
def _if(condition: Boolean, then: Same, otherwise: Same = None) -> Same:  # type: ignore[assignment]
    """One value if the condition holds, and another (or null) if it does not."""
    return pl.when(condition).then(then).otherwise(otherwise)


@entry("ifs", "ifs(7 < 5, 'low', 7 < 10, 'middle', true, 'high')", "middle")
def _ifs(condition: Boolean, value: Same, *more: Branches) -> Same:
    """The value after the first condition that holds, or null if none does."""
    if len(more) % 2:
        more = (*more[:-1], pl.lit(True), more[-1])
    branches = list(zip((condition, *more[::2]), (value, *more[1::2]), strict=True))

    def first_holding(some: list[tuple[pl.Expr, pl.Expr]]) -> pl.Expr:  # halved, so that many branches nest little
        if len(some) == 1:
            return pl.when(some[0][0]).then(some[0][1])
        early, late = some[: len(some) // 2], some[len(some) // 2 :]
        holds = pl.any_horizontal(condition for condition, _ in early)
        return pl.when(holds).then(first_holding(early)).otherwise(first_holding(late))

    return first_holding(branches)


@entry("coalesce ifnull nvl iferror", "coalesce(null, 'none')", "none")
def _coalesce(value: Same, *others: Same) -> Same:
    """The first value that is not null."""
    return pl.coalesce(value, *others)


@entry("nullif", "nullif(-999, -999)", None)
def _nullif(value: Same, unwanted: Same) -> Same:
    """The value, or null if it is the unwanted one."""
    return pl.when(value.ne_missing(unwanted)).then(value)


@entry("is_null isblank isnull", "is_null(null)", True)
def _is_null(value: Same) -> Boolean:
    """Whether a value is empty. It is the same as `value is null`."""
    return value.is_null()


@entry("greatest", "greatest(3, 9, null)", 9)
def _greatest(value: Same, *others: Same) -> Same:
    """The highest of these values. Nulls are skipped."""
    return pl.max_horizontal(value, *others)


@entry("least", "least(3, 9, null)", 3)
def _least(value: Same, *others: Same) -> Same:
    """The lowest of these values. Nulls are skipped."""
    return pl.min_horizontal(value, *others)
