"""Functions that choose between values, and deal with empty ones."""

from functools import partial

import polars as pl

from osa.engine.formulas.registry import Boolean, Branches, Cases, Compared, Number, Same, Whole, also, function

entry = partial(function, "Conditions and nulls")


@entry("if iif", "if(70 > 60, 'fast', 'slow')", "fast")
def _if(condition: Boolean, then: Same, otherwise: Same = None) -> Same:  # type: ignore[assignment]
    """One value if the condition holds, and another (or null) if it does not."""
    return pl.when(condition).then(then).otherwise(otherwise)


@entry("ifs", "ifs(7 < 5, 'low', 7 < 10, 'middle', true, 'high')", "middle")
def _ifs(condition: Boolean, value: Same, *more: Branches) -> Same:
    """The value after the first condition that holds. If none does: a last value that has no condition, or null."""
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


@entry("switch decode", "switch(2, 1, 'one', 2, 'two', 'many')", "two")
def _switch(value: Compared, match: Compared, result: Same, *more: Cases) -> Same:
    """The result after the first match that equals the value; null equals null. A last result is the default."""
    cases = [match, result, *more]
    for at in range(0, len(cases) - 1, 2):
        cases[at] = value.eq_missing(cases[at])
    return _ifs(*cases)


@entry("choose", "choose(2, 'low', 'middle', 'high')", "middle")
def _choose(position: Whole, value: Same, *others: Same) -> Same:
    """The value at a position, counted from 1."""
    return _ifs(*(part for at, each in enumerate((value, *others), 1) for part in (position == at, each)))


@entry("xor", "xor(1 < 2, 2 < 3)", False)
def _xor(condition: Boolean, *others: Boolean) -> Boolean:
    """Whether an odd number of the conditions hold: of two, exactly one."""
    return pl.sum_horizontal(condition.cast(pl.Int64), *others, ignore_nulls=False) % 2 == 1


@entry("coalesce ifnull nvl iferror ifna", "coalesce(null, 'none')", "none")
def _coalesce(value: Same, *others: Same) -> Same:
    """The first value that is not null. What cannot be computed is null, so this also catches errors."""
    return pl.coalesce(value, *others)


@entry("nvl2", "nvl2(null, 'known', 'unknown')", "unknown")
def _nvl2(value: Compared, if_filled: Same, if_null: Same) -> Same:
    """One result if the value is filled in, and another if it is null."""
    return _if(value.is_not_null(), if_filled, if_null)


@entry("nullif", "nullif(-999, -999)", None)
def _nullif(value: Same, unwanted: Same) -> Same:
    """The value, or null if it is the unwanted one."""
    return pl.when(value.ne_missing(unwanted)).then(value)


@entry("is_null isblank isnull iserror isna", "is_null(null)", True)
def _is_null(value: Same) -> Boolean:
    """Whether a value is empty. It is the same as `value is null`."""
    return value.is_null()


@entry("is_number isnumber", "is_number(to_number('n/a'))", False)
def _is_number(value: Number) -> Boolean:
    """Whether a value is a number, and not null. To test text, convert it first."""
    return value.is_not_null()


@also("is_number")
def _is_no_number(value: Same) -> Boolean:
    return pl.lit(False)


@entry("greatest", "greatest(3, 9, null)", 9)
def _greatest(value: Same, *others: Same) -> Same:
    """The highest of these values. Nulls are skipped. `max` with several values does the same."""
    return pl.max_horizontal(value, *others)


@entry("least", "least(3, 9, null)", 3)
def _least(value: Same, *others: Same) -> Same:
    """The lowest of these values. Nulls are skipped. `min` with several values does the same."""
    return pl.min_horizontal(value, *others)


@entry("clamp", "clamp(120, 0, 100)", 100)
def _clamp(value: Same, low: Same, high: Same) -> Same:
    """The value, or the nearer end of a range if it lies outside."""
    inside = pl.when(value < low).then(low).when(value > high).then(high).otherwise(value)
    return pl.when(low <= high).then(inside)
