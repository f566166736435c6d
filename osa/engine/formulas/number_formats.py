"""Writes numbers by a format: a spreadsheet's (`#,##0.00`) or Oracle's (`999,990.00`)."""

import re
from dataclasses import dataclass

import polars as pl

from osa.engine.formulas.functions.rounding import rounded
from osa.engine.formulas.time_formats import MAX_FORMAT
from osa.engine.formulas.values import integer, once, wide
from osa.engine.problems import Problem

_WORDS = r'(?:"[^"]*"|[^\w"#.,;@?*\\\[])*'
_FORMAT = re.compile(rf"({_WORDS})((?:[#0](?:[#0,]*[#0])?)?)(?:\.(0{{0,15}})(#{{0,15}}))?({_WORDS})")


@dataclass(frozen=True)
class NumberFormat:
    before: str
    after: str
    width: int  # the least number of digits before the point
    grouped: bool
    least_decimals: int
    most_decimals: int
    percent: bool

    def write(self, number: pl.Expr, exact: pl.Expr | None = None) -> pl.Expr:
        """`exact` is the number as an integer, if it is one: it may have more digits than a double holds."""
        scale = 100 if self.percent else 1
        size = once(rounded(once(number.abs() * scale), pl.lit(self.most_decimals, pl.Int64)))
        whole = pl.when(size < 2**53).then(integer(size)) if exact is None else wide(exact).abs() * scale
        digits = whole.cast(pl.String).str.strip_chars_start("0").str.pad_start(self.width, "0")
        if self.grouped:
            digits = digits.str.reverse().str.replace_all("...", "$0,").str.strip_suffix(",").str.reverse()
        sign = pl.when((number < 0) & (size > 0)).then(pl.lit("-")).otherwise(pl.lit(""))
        return pl.concat_str(sign, pl.lit(self.before), digits, self._decimals(size), pl.lit(self.after))

    def _decimals(self, size: pl.Expr) -> pl.Expr:
        if not self.most_decimals:
            return pl.lit("")
        # Polars writes a very small number with an exponent, and a larger one with just the digits that count.
        small = integer((size * 10.0**self.most_decimals).round()).cast(pl.String).str.zfill(self.most_decimals)
        large = size.cast(pl.String).str.extract(r"\.(\d+)$").fill_null("").str.head(self.most_decimals)
        digits = pl.when(size < 1).then(small).otherwise(large).str.strip_chars_end("0")
        return ("." + digits.str.pad_end(self.least_decimals, "0")).str.strip_suffix(".")


def sheet_format(text: str, example: str = "'#,##0.00' or '0.0%'") -> NumberFormat:
    found = _FORMAT.fullmatch(text) if len(text) <= MAX_FORMAT else None
    before, whole, zeros, spare, after = found.groups("") if found else [""] * 5
    if not (whole or zeros or spare) or len(zeros + spare) > 15:
        raise Problem(f"This is not a format for numbers. Write it like {example}, with any words in double quotes.")
    return NumberFormat(
        before.replace('"', ""),
        after.replace('"', ""),
        width=len(whole.replace(",", "").lstrip("#")),
        grouped="," in whole,
        least_decimals=len(zeros),
        most_decimals=len(zeros + spare),
        percent="%" in re.sub('"[^"]*"', "", before + after),
    )


def oracle_format(text: str) -> NumberFormat:
    """Nothing is padded with spaces. `FM` drops the zeros at the end that the format writes as 9."""
    found = re.fullmatch(r"(?i)(FM)?(\$?)([90,G]*)(?:[.D]([90]*))?", text)
    if not found:
        return sheet_format(text, "'999,990.00'")
    whole = found[3].upper().replace("9", "#").replace("G", ",")
    decimals = found[4] or ""
    needed = len(decimals.rstrip("9") if found[1] else decimals)
    whole = f"{whole[:-1]}0" if whole and not decimals else whole
    return sheet_format(f"{found[2]}{whole}.{'0' * needed}{'#' * (len(decimals) - needed)}", "'999,990.00'")
