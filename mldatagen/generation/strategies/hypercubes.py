"""Hypercubes: each coordinate is uniform, and distance is the largest coordinate difference."""

from collections.abc import Callable

import numpy as np

from mldatagen.generation.grid import Coordinates
from mldatagen.generation.shapes.geometry import SAMPLINGS, Geometry, sample_cube
from mldatagen.generation.shapes.strategy import ShapeStrategy
from mldatagen.messages.language import translatable
from mldatagen.support.types import Booleans, Floats, Integers

# All pairs of point and cube are compared in this many dimensions, which rules out most pairs.
_SCREENING_DIMENSIONS = 32
_GAPS_PER_BLOCK = 1 << 18


def labeller(centers: Coordinates, grid_radii: Integers) -> Callable[[Coordinates], Booleans]:
    # As an unsigned number, a negative distance from the corner is huge, so that one comparison
    # checks both faces.
    corners = (centers - grid_radii).astype(np.int32)
    edges = (2 * grid_radii).astype(np.uint32)
    later_corners = np.ascontiguousarray(corners[_SCREENING_DIMENSIONS:].T)

    def screen(points: Coordinates) -> Booleans:
        farthest = np.zeros((len(edges), points.shape[1]), np.uint32)
        gaps = np.empty(farthest.shape, np.int32)
        for coordinate, corner in zip(points[:_SCREENING_DIMENSIONS], corners, strict=False):
            np.subtract(coordinate, corner[:, None], out=gaps)
            np.maximum(farthest, gaps.view(np.uint32), out=farthest)
        return np.ascontiguousarray((farthest <= edges[:, None]).T)

    def label(points: Coordinates) -> Booleans:
        inside = screen(points)
        if later_corners.size:
            later = np.ascontiguousarray(points[_SCREENING_DIMENSIONS:].T)
            rows, shapes = np.divmod(np.flatnonzero(inside), len(edges))
            start = 0
            while start < later.shape[1] and len(rows):
                some = slice(start, start + max(8, _GAPS_PER_BLOCK // len(rows)))
                gaps = later[rows, some] - later_corners[shapes, some]
                holds = gaps.view(np.uint32).max(axis=1) <= edges[shapes]
                inside[rows, shapes] = holds
                rows, shapes, start = rows[holds], shapes[holds], some.stop
        return inside

    return label


def measurer(centers: Coordinates, features: Integers | None) -> Callable[[Coordinates], Floats]:
    def measure(points: Coordinates) -> Floats:
        farthest = np.zeros((centers.shape[1], points.shape[1]), np.int32)
        gaps = np.empty_like(farthest)
        for axis, center in enumerate(centers):
            coordinates = points[axis if features is None else features[axis]]
            np.subtract(coordinates, center[:, None], out=gaps)
            np.maximum(farthest, np.abs(gaps, out=gaps), out=farthest)
        return farthest.T.astype(np.float64, order="C")

    return measure


HYPERCUBES = ShapeStrategy(
    title=translatable("Hypercubes"),
    archive_prefix="Hipercubos",
    radius_title=translatable("Half-edge"),
    geometry=Geometry(dict.fromkeys(SAMPLINGS, sample_cube), labeller, measurer, is_round=False),
)
