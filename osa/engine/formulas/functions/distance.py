"""Functions of positions on the earth, which is taken to be a sphere."""

from functools import partial

import polars as pl

from osa.engine.formulas.registry import Number, function
from osa.engine.formulas.values import once

entry = partial(function, "Distance")

EARTH_RADIUS = 6_371_008.8  # metres

_OSLO_TO_BERGEN = "(59.91, 10.75, 60.39, 5.32)"


def _directions(lat1: pl.Expr, lon1: pl.Expr, lat2: pl.Expr, lon2: pl.Expr) -> tuple[pl.Expr, pl.Expr, pl.Expr]:
    """The second position as seen from the first: east, north and up. They are null if one is impossible."""
    possible = (lat1.abs() <= 90) & (lat2.abs() <= 90) & (lon1.abs() <= 180) & (lon2.abs() <= 180)
    start, end, turn = lat1.radians(), lat2.radians(), pl.when(possible).then(lon2 - lon1).radians()
    bend, rise = once(2 * end.cos() * (turn / 2).sin() ** 2), (lat2 - lat1).radians()  # exact over short distances too
    return once(end.cos() * turn.sin()), once(rise.sin() + start.sin() * bend), rise.cos() - start.cos() * bend


def _distance(names: str, unit: str, metres: float, gives: float) -> None:
    help = f"The distance between two positions in degrees, in {unit}, as the crow flies."

    @entry(names, names.split()[0] + _OSLO_TO_BERGEN, gives, help)
    def distance(latitude1: Number, longitude1: Number, latitude2: Number, longitude2: Number) -> Number:
        east, north, up = _directions(latitude1, longitude1, latitude2, longitude2)
        return pl.arctan2((east**2 + north**2).sqrt(), up) * (EARTH_RADIUS / metres)


_distance("distance distance_m", "metres", 1, 305_135.4)
_distance("distance_km", "kilometres", 1000, 305.1354)
_distance("distance_miles", "miles", 1609.344, 189.6024)


@entry("bearing", f"bearing{_OSLO_TO_BERGEN}", 282.4187)
def _bearing(latitude1: Number, longitude1: Number, latitude2: Number, longitude2: Number) -> Number:
    """The direction in which to set off from one position to another: 0 is north, and 90 is east."""
    east, north, _ = _directions(latitude1, longitude1, latitude2, longitude2)
    return pl.when((east != 0) | (north != 0)).then((pl.arctan2(east, north).degrees() + 360) % 360)
