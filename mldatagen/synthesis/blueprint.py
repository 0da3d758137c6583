"""A data set before its rows exist: any block of them can be computed from it, on any thread."""

import math
from dataclasses import dataclass

import numpy as np

from mldatagen.parameters import Parameters
from mldatagen.synthesis import hypercubes
from mldatagen.synthesis.grid import UNIT, Coordinates, Flags, Floats, Integers
from mldatagen.synthesis.order import RowOrder
from mldatagen.synthesis.shapes import Shapes
from mldatagen.synthesis.strategies import STRATEGIES
from mldatagen.synthesis.streams import Purpose, Stream

# Large enough to hide Python's cost per call, small enough to stay in the processor's cache.
CELLS_PER_BLOCK = 1 << 19


@dataclass(frozen=True)
class Block:
    features: Coordinates  # (rows, n_features), in millionths
    labels: dict[float, Flags]  # (rows, n_labels) for each noise level; the clean ones at 0

    def values(self, out: Floats | None = None) -> Floats:
        """The features as numbers, row after row."""
        out = np.empty(self.features.shape) if out is None else out
        out[:] = self.features
        out /= UNIT
        return out


class Blueprint:
    def __init__(self, parameters: Parameters, shapes: Shapes) -> None:
        self.parameters = parameters
        self.shapes = shapes
        self.redundant_sources = _choose_sources(parameters)
        self.levels = parameters.levels
        strategy = STRATEGIES[parameters.strategy]
        self._sample = strategy.samplers[parameters.sampling]
        self.label = strategy.labeller(self.shapes.grid_centers, self.shapes.reaches)
        self._grid_radii = self.shapes.reaches + 0.5
        self.order = RowOrder(Stream(parameters.seed, Purpose.ORDER), self.shapes.balance)
        self._points = Stream(parameters.seed, Purpose.POINTS)
        self._irrelevant = Stream(parameters.seed, Purpose.IRRELEVANT)
        self._noise = Stream(parameters.seed, Purpose.NOISE)

    def block_rows(self, rows: range | None = None) -> list[range]:
        """The rows, by default all, cut into blocks. The data does not depend on the cuts."""
        rows = rows or range(self.parameters.n_samples)
        cells = len(rows) * (self.parameters.n_features + self.parameters.n_labels)
        step = math.ceil(len(rows) / math.ceil(cells / CELLS_PER_BLOCK))
        return [rows[start : start + step] for start in range(0, len(rows), step)]

    def points(self, rows: range) -> Coordinates:
        """The relevant features, one column for each row."""
        owners = self.order.owners(rows)
        radii = self._grid_radii.take(owners)
        points = self._sample(self._points, rows, self.parameters.n_relevant, radii)
        points += self.shapes.grid_centers.take(owners, axis=1)
        return points

    def block(self, rows: range) -> Block:
        points = self.points(rows)
        irrelevant = hypercubes.sample(
            self._irrelevant, rows, self.parameters.n_irrelevant, UNIT + 0.5
        )
        features = np.concatenate([points, irrelevant, points[self.redundant_sources]])
        return Block(features.T, self._with_noise(rows, self.label(points)))

    def _with_noise(self, rows: range, clean: Flags) -> dict[float, Flags]:
        labels = {0.0: clean}
        if levels := self.parameters.noisy_levels:
            draws = self._noise.rows(rows, self.parameters.n_labels)
            for level in levels:
                labels[level] = clean ^ (draws <= round(level * 2**32) - 1)
        return labels


def _choose_sources(parameters: Parameters) -> Integers:
    """The relevant column that each redundant one copies: none twice until all are used."""
    rounds = -(-parameters.n_redundant // parameters.n_relevant)
    keys = Stream(parameters.seed, Purpose.REDUNDANT).rows(range(rounds), parameters.n_relevant)
    return np.argsort(keys, axis=1, kind="stable").ravel()[: parameters.n_redundant]
