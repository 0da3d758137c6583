"""One shape for each label, and how many points each receives."""

from dataclasses import dataclass

import numpy as np

from mldatagen.parameters import Parameters
from mldatagen.synthesis.grid import UNIT, Coordinates, Floats, Integers, reaches_between
from mldatagen.synthesis.strategies import STRATEGIES
from mldatagen.synthesis.streams import Purpose, Stream, below


@dataclass(frozen=True)
class Shapes:
    grid_centers: Coordinates  # (n_relevant, n_labels), in millionths
    reaches: Integers
    balance: Integers

    @property
    def centers(self) -> Floats:
        """One row for each label."""
        return self.grid_centers.T / UNIT

    @property
    def radii(self) -> Floats:
        return (self.reaches + 0.5) / UNIT


def draw_shapes(parameters: Parameters) -> Shapes:
    seed, n_labels = parameters.seed, parameters.n_labels
    assert parameters.min_radius and parameters.max_radius  # noqa: PT018
    allowed = reaches_between(parameters.min_radius, parameters.max_radius)
    reaches = allowed.start + below(Stream(seed, Purpose.RADII).first(n_labels), len(allowed))
    sample = STRATEGIES[parameters.strategy].samplers[parameters.sampling]
    centers = sample(
        Stream(seed, Purpose.CENTERS), range(n_labels), parameters.n_relevant, UNIT - 0.5 - reaches
    )
    return Shapes(centers, reaches, apportion(parameters.n_samples, 2 * reaches + 1))


def apportion(total: int, weights: Integers) -> Integers:
    """Share `total` in proportion to `weights`, by largest remainder and at least one each."""
    whole = int(weights.sum())
    shares, remainders = np.divmod(total * weights, whole)
    shares[np.argsort(-remainders, kind="stable")[: total - shares.sum()]] += 1
    for empty in np.flatnonzero(shares == 0):
        surplus = np.where(shares > 1, shares * whole - total * weights, np.iinfo(np.int64).min)
        shares[surplus.argmax()] -= 1
        shares[empty] = 1
    return shares
