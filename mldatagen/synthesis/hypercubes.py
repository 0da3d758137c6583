"""Hypercubes: each coordinate is uniform, and distance is the largest coordinate difference."""

from collections.abc import Callable

import numpy as np

from mldatagen.synthesis.grid import Coordinates, Flags, Floats, Integers
from mldatagen.synthesis.streams import Stream, symmetric

_COMPARISONS_AT_ONCE = 1 << 18


def sample(stream: Stream, rows: range, dimensions: int, radii: Floats | float) -> Coordinates:
    offsets = symmetric(stream.rows(rows, dimensions).T)
    offsets *= radii
    return offsets.astype(np.int32)


def labeller(centers: Coordinates, reaches: Integers) -> Callable[[Coordinates], Flags]:
    corners = (centers - reaches).astype(np.int32)[:, :, None]
    edges = (2 * reaches).astype(np.uint32)[:, None]

    def label(points: Coordinates) -> Flags:
        # Read as unsigned, a coordinate below the corner is huge: one test covers both faces.
        farthest = np.zeros((len(reaches), points.shape[1]), np.uint32)
        step = max(1, _COMPARISONS_AT_ONCE // farthest.size)
        for first in range(0, len(points), step):
            some = slice(first, first + step)
            gaps = (points[some, None, :] - corners[some]).view(np.uint32)
            np.maximum(farthest, gaps.max(axis=0) if step > 1 else gaps[0], out=farthest)
        return np.ascontiguousarray((farthest <= edges).T)

    return label
