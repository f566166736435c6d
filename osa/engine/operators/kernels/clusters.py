"""K-means over each group of points by itself, with no randomness."""

from math import inf, sqrt

from osa.engine.operators.kernels import Floats, FloatTable, Ints, OutFloats, OutInts, inlined, kernel

_ROUNDS = 12
_LEAST_SHARE = 0.1  # of an even share of the points: fewer are strays, and no cluster


@inlined
def _scale(points: FloatTable, start: int, stop: int) -> None:
    """Gives each coordinate a mean of 0 and a standard deviation of 1."""
    for axis in range(points.shape[1]):
        anchor, total, squares = points[start, axis], 0.0, 0.0
        for point in range(start, stop):
            total += points[point, axis] - anchor
        for point in range(start, stop):
            points[point, axis] = points[point, axis] - anchor - total / (stop - start)
            squares += points[point, axis] ** 2
        spread = sqrt(squares / (stop - start))
        for point in range(start, stop):
            points[point, axis] = points[point, axis] / spread if 0 < spread < inf else 0.0


@inlined
def _assign(
    points: FloatTable, start: int, stop: int, centres: FloatTable, sizes: Floats, labels: OutInts, distances: OutFloats
) -> bool:
    """Gives each point to the nearest centre that has a size. Says whether any changed sides."""
    changed = False
    for point in range(start, stop):
        nearest, least = 0, inf
        for centre in range(len(centres)):
            squares = 0.0
            for axis in range(points.shape[1]):
                squares += (points[point, axis] - centres[centre, axis]) ** 2
            if squares < least and sizes[centre]:
                nearest, least = centre, squares
        changed |= labels[point] != nearest
        labels[point], distances[point] = nearest, sqrt(least)
    return changed


@inlined
def _recentre(points: FloatTable, start: int, stop: int, centres: FloatTable, sizes: OutFloats, labels: Ints) -> None:
    """Moves each centre to the mean of its points, and gives up those of strays."""
    for centre in range(len(centres)):
        sizes[centre] = 0
    for point in range(start, stop):
        centre = labels[point]
        sizes[centre] += 1
        for axis in range(points.shape[1]):
            centres[centre, axis] = points[point, axis] + (centres[centre, axis] if sizes[centre] > 1 else 0.0)
    largest = 0.0
    for centre in range(len(centres)):
        largest = max(largest, sizes[centre])
        for axis in range(points.shape[1]):
            centres[centre, axis] /= max(sizes[centre], 1.0)
    for centre in range(len(centres)):
        if sizes[centre] < min(largest, max(3.0, _LEAST_SHARE * (stop - start) / len(centres))):
            sizes[centre] = 0


@kernel
def cluster(
    ends: Ints,
    points: FloatTable,
    centres: FloatTable,
    sizes: OutFloats,
    labels: OutInts,
    distances: OutFloats,
    spreads: OutFloats,
) -> None:
    """For each point: its cluster, its distance from the centre, and the root mean square of that in its cluster.

    Each group of `points` stops at its entry in `ends`, and is scaled in place. `centres` and `sizes` are to work in.
    A first centre is the point halfway along the running total of the distances from those before it.
    """
    start = 0
    for stop in ends:
        _scale(points, start, stop)
        for centre in range(len(centres)):
            sizes[centre] = 0
        for point in range(start, stop):
            distances[point] = 1.0
        for centre in range(len(centres)):
            half, point = 0.0, start
            for each in range(start, stop):
                half += distances[each] / 2
            while point < stop - 1 and half > distances[point]:
                half, point = half - distances[point], point + 1
            for axis in range(points.shape[1]):
                centres[centre, axis] = points[point, axis]
            sizes[centre] = 1
            _assign(points, start, stop, centres, sizes, labels, distances)
        for _ in range(_ROUNDS):
            _recentre(points, start, stop, centres, sizes, labels)
            if not _assign(points, start, stop, centres, sizes, labels, distances):
                break
        for centre in range(len(centres)):
            sizes[centre] = centres[centre, 0] = 0
        for point in range(start, stop):
            sizes[labels[point]] += 1
            centres[labels[point], 0] += distances[point] ** 2
        for point in range(start, stop):
            spreads[point] = sqrt(centres[labels[point], 0] / sizes[labels[point]])
        start = stop
