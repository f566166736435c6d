"""What a chart draws of a stage's results: few enough points for a browser, and true to all of the rows."""

from collections.abc import Iterable
from typing import Any, Literal

import polars as pl
from pydantic import Field

from osa.engine.declarations import Declaration
from osa.engine.formulas.values import plain
from osa.engine.schema import FieldType, Schema, column

MAX_SERIES = 10
MAX_BARS = 60
MAX_TIME_BARS = 300
MAX_SLICES = 10
MAX_POINTS = 5000
LINE_SPANS = 500  # about one for every two pixels

_COMBINE = {
    "average": pl.Expr.mean,
    "total": pl.Expr.sum,
    "latest": lambda values: values.drop_nulls().last(),
    "highest": pl.Expr.max,
    "lowest": pl.Expr.min,
}
QUANTITIES = (FieldType.INTEGER, FieldType.NUMBER, FieldType.DURATION, FieldType.TIMESTAMP)


class Chart(Declaration):
    type: Literal["line", "area", "bar", "scatter", "pie"]
    x: str
    y: list[str] = Field([], max_length=MAX_SERIES)  # with none, bars and slices count the rows
    split: str | None = None
    combine: Literal["average", "total", "latest", "highest", "lowest"] = "average"


def draw(frames: Iterable[pl.DataFrame], schema: Schema, chart: Chart) -> dict[str, Any] | None:
    """None where the chart does not fit the fields, as may be so in the midst of an edit."""
    grouped = chart.type in ("bar", "pie")
    split = None if chart.type == "pie" else chart.split
    quantities = chart.y if grouped else [chart.x, *chart.y]
    if any(name not in schema for name in (chart.x, split or chart.x, *chart.y)):
        return None
    if any(schema[name].type not in QUANTITIES for name in quantities) or not (grouped or chart.y):
        return None

    labelled = chart.type == "pie" or (chart.type == "bar" and schema[chart.x].type is not FieldType.TIMESTAMP)
    values = {f"y{index}": quantity(schema, name) for index, name in enumerate(chart.y)} or {"y0": pl.lit(1.0)}
    rows = pl.concat([schema.empty(), *frames]).select(
        x=column(schema[chart.x].name) if labelled else quantity(schema, chart.x),
        part=column(schema[split].name) if split else pl.lit(0),
        **values,
    )
    drawing = _Drawing(rows if labelled else rows.drop_nulls("x"), chart, schema)
    if chart.type == "pie":
        drawing.slices()
    else:
        drawing.plot(list(values), labelled)
    return {"series": drawing.series, "categories": drawing.categories, "notes": drawing.notes, "rows": rows.height}


def quantity(schema: Schema, name: str) -> pl.Expr:
    """A time in milliseconds, a duration in seconds, and any other number as it is."""
    field = schema[name]
    divisor = {FieldType.TIMESTAMP: 1e3, FieldType.DURATION: 1e6}.get(field.type, 1.0)
    return column(field.name).to_physical().cast(pl.Float64) / divisor


def outline(points: pl.DataFrame, spans: int) -> pl.DataFrame:
    """The lowest and highest point in each of so many spans of x, so that no spike is lost."""
    x, y = pl.col("x"), pl.col("y")
    span = ((x - x.min()) / (x.max() - x.min()) * spans).cast(pl.Int32, strict=False)
    ends = (
        points.drop_nulls().group_by(span.alias("span")).agg(pl.col("x", "y").gather(y.arg_min().append(y.arg_max())))
    )
    return ends.drop("span").explode("x", "y").unique().sort("x", "y")


class _Drawing:
    """`rows` has the columns x, part, y0, y1 and so on."""

    def __init__(self, rows: pl.DataFrame, chart: Chart, schema: Schema) -> None:
        self._rows, self._chart, self._schema = rows, chart, schema
        self.series: list[dict[str, Any]] = []
        self.categories: list[str] | None = None
        self.notes: list[str] = []

    def slices(self) -> None:
        ranked = self._ranked()
        if (ranked["y"] < 0).any():
            self.notes.append("only the values above zero")
        ranked = ranked.filter(pl.col("y") > 0).with_columns(x=self._label("x", self._chart.x))
        points = ranked.head(MAX_SLICES).rows()
        if ranked.height > MAX_SLICES:
            rest = ranked.slice(MAX_SLICES - 1).select(pl.len(), pl.col("y").sum()).row(0)
            points[-1] = (f"{rest[0]:,} others", rest[1])
        self.series.append({"name": next(iter(self._chart.y), "Results"), "points": points})

    def plot(self, columns: list[str], labelled: bool) -> None:
        if self._chart.type == "bar":
            self._choose_bars(labelled)
        parts = self._parts()
        share = MAX_POINTS // max(1, len(parts) * len(columns))
        for label, rows in parts:
            for values, name in zip(columns, self._chart.y or ["Results"], strict=True):
                title = name if not self._chart.split else f"{label} · {name}" if len(columns) > 1 else label
                points = (
                    self._bars(rows, values, labelled)
                    if self._chart.type == "bar"
                    else self._points(rows, values, share)
                )
                self.series.append({"name": title, "points": points.rows()})

    def _label(self, own: str, name: str) -> pl.Expr:
        return plain(pl.col(own), self._schema[name].type).cast(pl.String).fill_null("(empty)")

    def _combined(self, rows: pl.DataFrame, name: str) -> pl.DataFrame:
        values = pl.col(name)
        combined = _COMBINE[self._chart.combine if self._chart.y else "total"](values)
        grouped = rows.group_by("x").agg(y=combined, known=values.count())
        return grouped.select("x", y=pl.when(pl.col("known") > 0, pl.col("y").is_finite()).then("y"))

    def _ranked(self) -> pl.DataFrame:
        return self._combined(self._rows, "y0").sort("y", "x", descending=[True, False], nulls_last=True)

    def _choose_bars(self, labelled: bool) -> None:
        bars = self._ranked() if labelled else self._rows.select(pl.col("x").unique().sort(descending=True))
        kept = bars.head(MAX_BARS if labelled else MAX_TIME_BARS)
        if kept.height < bars.height:
            self.notes.append(f"the {'highest' if labelled else 'latest'} {kept.height} of {bars.height:,} bars")
            self._rows = self._rows.join(kept.select("x"), "x", "semi", nulls_equal=True, maintain_order="left")
        if labelled:
            self.categories = kept.select(self._label("x", self._chart.x)).to_series().to_list()

    def _parts(self) -> list[tuple[str, pl.DataFrame]]:
        if not self._chart.split:
            return [("", self._rows)]
        sizes = self._rows.group_by("part").len().sort("len", "part", descending=[True, False])
        if sizes.height > MAX_SERIES:
            self.notes.append(
                f"{MAX_SERIES} of the {sizes.height:,} values of {self._chart.split}; filter to see others"
            )
        kept = sizes.head(MAX_SERIES).sort("part").select("part", label=self._label("part", self._chart.split))
        return [
            (label, self._rows.filter(pl.col("part").eq_missing(kept["part"].slice(index, 1))))
            for index, label in enumerate(kept["label"])
        ]

    def _bars(self, rows: pl.DataFrame, name: str, labelled: bool) -> pl.DataFrame:
        bars = self._combined(rows, name).sort("x")
        return bars.with_columns(x=self._label("x", self._chart.x)) if labelled else bars

    def _points(self, rows: pl.DataFrame, name: str, most: int) -> pl.DataFrame:
        points = rows.select("x", y=name)
        if self._chart.type != "scatter":
            spans = min(LINE_SPANS, most // 2)
            if points.height <= 2 * spans:
                return points.sort("x", maintain_order=True)
            note, points = "the highs and lows of each stretch", outline(points, spans)
        elif (points := points.drop_nulls()).height <= most:
            return points
        else:
            # A choice by position changes little as rows are added, so that a live chart does not flicker.
            chosen = pl.int_range(pl.len()).hash(0) / 2.0**64 < most / points.height
            note, points = "a sample of the points", points.filter(chosen)
        if note not in self.notes:
            self.notes.append(note)
        return points
