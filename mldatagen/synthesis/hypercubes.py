"""Hypercubes: each coordinate is uniform, and distance is the largest coordinate difference."""

from collections.abc import Callable

import numpy as np

from mldatagen.synthesis.grid import Coordinates, Flags, Floats, Integers
from mldatagen.synthesis.streams import Stream, symmetric

# Every point meets every cube in these first dimensions. Few pairs are left for the others.
_SCREENING_DIMENSIONS = 32
_GAPS_AT_ONCE = 1 << 18


def sample(stream: Stream, rows: range, dimensions: int, radii: Floats | float) -> Coordinates:
    offsets = symmetric(stream.rows(rows, dimensions).T)
    offsets *= radii
    return offsets.astype(np.int32)


def labeller(centers: Coordinates, reaches: Integers) -> Callable[[Coordinates], Flags]:
    # Read as unsigned, a gap below the corner is huge: one comparison covers both faces.
    corners = (centers - reaches).astype(np.int32)
    edges = (2 * reaches).astype(np.uint32)
    later_corners = np.ascontiguousarray(corners[_SCREENING_DIMENSIONS:].T)

    def screen(points: Coordinates) -> Flags:
        farthest = np.zeros((len(edges), points.shape[1]), np.uint32)
        gaps = np.empty(farthest.shape, np.int32)
        for coordinate, corner in zip(points[:_SCREENING_DIMENSIONS], corners, strict=False):
            np.subtract(coordinate, corner[:, None], out=gaps)
            np.maximum(farthest, gaps.view(np.uint32), out=farthest)
        return np.ascontiguousarray((farthest <= edges[:, None]).T)

    def label(points: Coordinates) -> Flags:
        inside = screen(points)
        if later_corners.size:
            later = np.ascontiguousarray(points[_SCREENING_DIMENSIONS:].T)
            rows, shapes = np.divmod(np.flatnonzero(inside), len(edges))
            start = 0
            while start < later.shape[1] and len(rows):
                some = slice(start, start + max(8, _GAPS_AT_ONCE // len(rows)))
                gaps = later[rows, some] - later_corners[shapes, some]
                holds = gaps.view(np.uint32).max(axis=1) <= edges[shapes]
                inside[rows, shapes] = holds
                rows, shapes, start = rows[holds], shapes[holds], some.stop
        return inside

    return label
