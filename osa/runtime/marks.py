"""A pattern's matches, marked among the events that went into it: on a number's line, or in a lane for each group."""

from typing import Any

import polars as pl
from pydantic import Field

from osa.engine.declarations import Declaration
from osa.engine.formulas.values import plain
from osa.engine.schema import EVENT_TIME, FieldType, Schema, column
from osa.runtime.drawings import LINE_SPANS, QUANTITIES, outline, quantity
from osa.runtime.tally import Tally

MAX_GROUPS = 200
MAX_LANES = 8
MAX_MARKS = 1000

_BEGINNINGS = ("started_at", "last_seen")


class Marking(Declaration):
    y: str | None = None  # with none, each group has a lane
    by: list[str] = Field([], max_length=100)
    group: str | None = None  # whose line is drawn; by default the one with the most matches
    between: tuple[float, float] | None = None  # the times that are in sight, in milliseconds


def mark(given: Tally, found: Tally, marking: Marking) -> dict[str, Any] | None:
    """None where there is nothing to draw or it does not fit the fields, as may be so in the midst of an edit."""
    named = [*marking.by, *filter(None, [marking.y])]
    if not given.total or any(name not in given.schema for name in named):
        return None
    if marking.y and given.schema[marking.y].type not in QUANTITIES:
        return None
    # A field that the pattern adds has moved the input's of that name aside.
    kept = {f.name: moved if (moved := f"input_{f.name}") in found.schema else f.name for f in given.schema}
    if any(name not in found.schema for name in kept.values()):
        return None

    results = pl.concat([found.schema.empty(), *found.frames])
    begin = next((n for n in _BEGINNINGS if n in found.schema and kept.get(n) != n), None)
    common = {"group": _label(given.schema, marking.by), "x": quantity(given.schema, EVENT_TIME)}
    common["y"] = quantity(given.schema, marking.y) if marking.y else pl.lit(0.0)
    events = pl.concat(given.frames)
    repeated = results.select(column(source).alias(name) for name, source in kept.items())
    events, matches = (rows.select(**common, row=pl.struct(pl.all())) for rows in (events, repeated))
    matches = matches.with_columns(results.select(begin=quantity(found.schema, begin or EVENT_TIME)), end="x")
    if "alarm" in found.schema and kept.get("alarm") != "alarm":  # it lasts from its raising to its clearing
        raised = pl.when(results["alarm"] == "cleared").then(pl.col("x").shift().over("group"))
        matches = matches.with_columns(begin=pl.coalesce(raised, "x"))

    groups = _groups(events, matches)
    names = groups["group"].head(MAX_GROUPS).to_list()
    drawn = [marking.group if marking.group in names else names[0]] if marking.y else names[:MAX_LANES]
    events, matches = (rows.filter(pl.col("group").is_in(drawn)) for rows in (events, matches))
    extent = pl.concat([events["x"], matches["x"]])
    start, stop = marking.between or (float("-inf"), float("inf"))
    matches = matches.filter(pl.col("end") >= start)
    seen = _at_their_events(matches, events).filter(pl.min_horizontal("x", "begin") <= stop)
    marks = seen.gather_every(seen.height // (MAX_MARKS + 1) + 1)
    return {
        "groups": groups.head(MAX_GROUPS).to_dicts(),
        "group_count": groups.height,
        "extent": [extent.min(), extent.max()],
        "in_sight": seen.height,
        "series": [
            {
                "name": name,
                "points": _thinned(events.filter(group=name).select("x", "y"), start, stop).rows(),
                "marks": marks.filter(group=name).select("x", "y", "begin", "end").rows(),
            }
            for name in drawn
        ],
    }


def _label(schema: Schema, by: list[str]) -> pl.Expr:
    parts = [plain(column(f.name), f.type).cast(pl.String).fill_null("(empty)") for f in (schema[n] for n in by)]
    return pl.concat_str(parts, separator=", ") if by else pl.lit("", FieldType.TEXT.dtype)


def _groups(events: pl.DataFrame, matches: pl.DataFrame) -> pl.DataFrame:
    """Those with the most matches first, and then those with the most events."""
    sizes, hits = events.group_by("group").len("events"), matches.group_by("group").len("matches")
    both = sizes.join(hits, "group", "full", coalesce=True).fill_null(0)
    return both.sort("matches", "events", "group", descending=[True, True, False]).drop("events")


def _at_their_events(matches: pl.DataFrame, events: pl.DataFrame) -> pl.DataFrame:
    """A match is stamped when it became known, which may be long after the event that it repeats."""
    content = pl.col("row").struct.with_fields(pl.lit(0).alias(EVENT_TIME)).hash().alias("content")
    earlier = events.select(content, at="x").sort("at")
    placed = (
        matches.with_columns(content)
        .sort("x")
        .join_asof(earlier, left_on="x", right_on="at", by="content", check_sortedness=False)
    )
    return placed.with_columns(x=pl.coalesce("at", "x"))


def _thinned(points: pl.DataFrame, start: float, stop: float) -> pl.DataFrame:
    """What is in sight keeps as much detail as the whole, so that zooming in shows more."""
    x = pl.col("x")
    parts = (points.drop_nulls().filter(part) for part in (x < start, x.is_between(start, stop), x > stop))
    thinned = (part if part.height <= 2 * LINE_SPANS else outline(part, LINE_SPANS) for part in parts)
    return pl.concat(thinned).sort("x", maintain_order=True)
