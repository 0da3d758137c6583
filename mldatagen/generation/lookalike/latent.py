"""From a row's labels to its features, in whole numbers, so that every processor agrees."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mldatagen.generation.grid import Coordinates
from mldatagen.generation.streams import Draws
from mldatagen.support.types import Booleans, Floats, Integers

MAX_WEIGHT, MAX_LATENT = 10_000, 2**31
_BELL_MEAN, _BELL_DEVIATION = 510, 148  # Of the sum of four random bytes.


@dataclass(frozen=True)
class Weights:
    """Whole numbers, a column for each feature. Their sums stay below 2⁵³, so BLAS is exact."""

    label_weights: Floats
    cluster_means: Floats
    components: Floats
    deviations: Floats

    @property
    def draws_per_row(self) -> int:
        return len(self.components) + len(self.deviations)

    def latent(
        self, labels: Booleans, clusters: Integers, is_mirrored: Booleans, draws: Draws
    ) -> Integers:
        """Each feature before it gets its real distribution; shape (n_features, n_rows)."""
        pairs = (draws & 0x00FF00FF) + (draws >> 8 & 0x00FF00FF)
        bell = ((pairs & 0xFFFF) + (pairs >> 16)).astype(np.float64) - _BELL_MEAN
        shared, own = np.split(bell, [len(self.components)], axis=1)
        total = (labels @ self.label_weights + self.cluster_means[clusters]) * _BELL_DEVIATION
        total[is_mirrored] *= -1
        total += shared @ self.components + own * self.deviations
        return total.T.astype(np.int64, order="C")


class Marginals:
    """For each feature, a broken line from latent values to millionths. Equal knots make a step."""

    def __init__(self, knots: Sequence[Sequence[int]], values: Sequence[Sequence[int]]) -> None:
        self._lowest = np.array([[each[0]] for each in knots])
        self._highest = np.array([[each[-1]] for each in knots])
        # The lines are laid end to end, so that one search serves all features.
        self._offsets = 4 * MAX_LATENT * np.arange(len(knots))[:, None]
        self._knots = np.concatenate(knots) + self._offsets.repeat(list(map(len, knots)))
        self._values = np.concatenate(values)
        self._runs = np.diff(self._knots, append=self._knots[-1] + 1)
        self._rises = np.diff(self._values, append=0)

    def __call__(self, latent: Integers) -> Coordinates:
        places = latent.clip(self._lowest, self._highest) + self._offsets
        pieces = self._knots.searchsorted(places, side="right") - 1
        places -= self._knots.take(pieces)
        places *= self._rises.take(pieces)
        places //= self._runs.take(pieces)
        features: Coordinates = (places + self._values.take(pieces)).astype(np.int32)
        return features
