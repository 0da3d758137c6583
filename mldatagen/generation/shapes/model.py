"""One shape for each label, and the rows drawn inside the shapes."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mldatagen.generation.blocks import CELLS_PER_BLOCK
from mldatagen.generation.grid import UNIT, Coordinates, grid_radii_between
from mldatagen.generation.row_order import RowOrder
from mldatagen.generation.shapes.geometry import Geometry
from mldatagen.generation.strategy import Model
from mldatagen.generation.streams import Purpose, Stream, integers_below
from mldatagen.support.types import Booleans, Integers, Json

if TYPE_CHECKING:
    from mldatagen.generation.parameters import Parameters

PREVIEW_SHAPES, PREVIEW_COORDINATES = 50, 20
PREVIEW_POINTS, PREVIEW_OUTLINES = 600, 100


@dataclass(frozen=True)
class Shapes:
    grid_centers: Coordinates  # (n_relevant, n_labels), in millionths
    grid_radii: Integers
    balance: Integers  # The number of points drawn inside each shape.


class ShapeModel(Model):
    def __init__(self, parameters: "Parameters", geometry: Geometry, shapes: Shapes) -> None:
        self._parameters, self._shapes = parameters, shapes
        self._sample = geometry.samplers[parameters.sampling]
        self._label = geometry.labeller(shapes.grid_centers, shapes.grid_radii)
        self._radii = shapes.grid_radii + 0.5
        self._stream = Stream(parameters.seed, Purpose.POINTS)
        self.order = RowOrder(Stream(parameters.seed, Purpose.ORDER), shapes.balance)

    def _points(self, rows: range) -> Coordinates:
        sources = self.order.source_shapes(rows)
        radii = self._radii.take(sources)
        points = self._sample(self._stream, rows, self._parameters.n_relevant, radii)
        points += self._shapes.grid_centers.take(sources, axis=1)
        return points

    def draw(self, rows: range) -> tuple[Coordinates, Booleans]:
        points = self._points(rows)
        return points, self._label(points)

    def structure(self) -> dict[str, NDArray[Any]]:
        return {
            "centers": self._shapes.grid_centers.T / UNIT,
            "radii": self._radii / UNIT,
            "balance": self._shapes.balance,
        }

    def preview(self) -> Json:
        parameters, centers, radii = self._parameters, self._shapes.grid_centers, self._radii / UNIT
        affordable = max(100, CELLS_PER_BLOCK // parameters.n_relevant)
        # Rows are shuffled, so the first ones are a fair sample.
        rows = range(min(parameters.n_samples, PREVIEW_POINTS, affordable))
        return {
            "centers": (centers[:PREVIEW_COORDINATES, :PREVIEW_SHAPES].T / UNIT).tolist(),
            "radii": radii[:PREVIEW_SHAPES].tolist(),
            "balance": self._shapes.balance[:PREVIEW_SHAPES].tolist(),
            "sketch": {
                "strategy": parameters.strategy,
                "points": (self._points(rows)[:2] / UNIT).round(3).tolist(),
                "owners": self.order.source_shapes(rows).tolist(),
                "centers": (centers[:2, :PREVIEW_OUTLINES] / UNIT).tolist(),
                "radii": radii[:PREVIEW_OUTLINES].tolist(),
            },
        }


def draw_shapes(parameters: "Parameters", geometry: Geometry) -> Shapes:
    seed, n_labels = parameters.seed, parameters.n_labels
    assert parameters.min_radius and parameters.max_radius  # noqa: PT018
    allowed = grid_radii_between(parameters.min_radius, parameters.max_radius)
    radii = allowed.start + integers_below(
        Stream(seed, Purpose.RADII).first(n_labels), len(allowed)
    )
    centers = geometry.samplers[parameters.sampling](
        Stream(seed, Purpose.CENTERS), range(n_labels), parameters.n_relevant, UNIT - 0.5 - radii
    )
    return Shapes(centers, radii, apportion(parameters.n_samples, 2 * radii + 1))


def apportion(total: int, weights: Integers) -> Integers:
    """Divide `total` in proportion to `weights`, by largest remainder and at least one each."""
    total_weight = int(weights.sum())
    counts, remainders = np.divmod(total * weights, total_weight)
    counts[np.argsort(-remainders, kind="stable")[: total - counts.sum()]] += 1
    for empty in np.flatnonzero(counts == 0):
        surplus = counts * total_weight - total * weights
        counts[np.where(counts > 1, surplus, np.iinfo(np.int64).min).argmax()] -= 1
        counts[empty] = 1
    return counts
