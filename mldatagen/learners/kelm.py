from typing import ClassVar

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve

from mldatagen.data.size import DataSize
from mldatagen.inputs.fields import Field, Fields
from mldatagen.inputs.rules import Number
from mldatagen.inputs.threads import thread_count
from mldatagen.learners.base import Learner
from mldatagen.learners.points import Points
from mldatagen.learners.space import Space
from mldatagen.messages.language import translatable
from mldatagen.messages.problems import input_error
from mldatagen.support.blocks import slices
from mldatagen.support.threads import map_in_order
from mldatagen.support.types import Booleans, Features, Floats

_ROWS_PER_BLOCK = 200
# Kernel values below exp(-300) change nothing, and their products would be slow subnormals.
_MIN_EXPONENT = -300
_BYTES_FOR_BLOCKS = 100 * 10**6  # A few blocks of the kernel matrix are held beside the whole.


class KELM(Learner):
    """The kernel extreme learning machine: scores are K(x, X)·(I/U + K)⁻¹·Y, with Y in ±1.

    U is `regularization`, and K(a, b) = exp(−gamma·‖a − b‖²). It predicts the positive scores.
    Memory grows with the square of the training rows.

    >>> KELM().fit([[0], [3]], [[1, 0], [0, 1]]).predict([[0.5], [2.5]]).tolist()
    [[1, 0], [0, 1]]
    """

    fields: ClassVar[Fields] = {
        "regularization": Field(Number(maximum=10**12), translatable("Regularization (U)")),
        "gamma": Field(Number(maximum=10**12), translatable("Kernel (γ)")),
    }

    def __init__(
        self, regularization: float = 1, gamma: float = 1, *, threads: int | None = None
    ) -> None:
        self.regularization = regularization
        self.gamma = gamma
        self.threads = threads

    def estimate_seconds(self, size: DataSize, n_train: int) -> float:
        kernel = n_train * size.n_rows * (5e-9 + self._seconds_per_product(size, n_train, 5e-11))
        solving = 1e-11 * n_train**3 + 5e-11 * n_train * size.n_rows * size.n_labels
        return super().estimate_seconds(size, n_train) + kernel + solving

    def estimate_bytes(self, n_train: int) -> int:
        return 8 * n_train**2 + _BYTES_FOR_BLOCKS

    def estimate_working_bytes(self, size: DataSize, n_train: int) -> int:
        return 16 * n_train * size.n_labels  # The targets and the weights.

    def _targets(self, labels: Booleans) -> Floats:
        return np.where(labels, 1.0, -1.0)

    def _fit(self, features: Features, labels: Booleans) -> None:
        self.space_ = Space(scale=False)
        self.points_ = self.space_.place_training_rows(features)
        n_rows = len(self.points_)
        matrix = np.zeros((n_rows, n_rows))

        def fill_lower_triangle(rows: slice) -> None:
            matrix[rows, : rows.stop] = self._kernel(self.points_[rows], rows.stop)

        blocks = slices(n_rows, _ROWS_PER_BLOCK)[::-1]
        list(map_in_order(fill_lower_triangle, blocks, thread_count(self.threads)))
        np.fill_diagonal(matrix, 1 + 1 / self.regularization)
        try:
            factor = cho_factor(matrix.T, overwrite_a=True, check_finite=False)
        except LinAlgError:
            raise input_error("kernel_singular") from None
        self.weights_: Floats = cho_solve(factor, self._targets(labels), check_finite=False)

    def _kernel(self, points: Points, n_training: int | None = None) -> Floats:
        exponents: Floats = (2 * self.gamma * points.dense) @ self.points_.dense[:n_training].T
        points.add_sparse_products(self.points_, 2 * self.gamma, exponents)
        exponents -= self.gamma * self.points_.squared_lengths[:n_training]
        exponents -= self.gamma * points.squared_lengths[:, None]
        np.exp(exponents.clip(_MIN_EXPONENT, 0, out=exponents), out=exponents)
        return exponents

    def _scores(self, features: Features) -> Floats:
        scores = np.empty((features.shape[0], self.weights_.shape[1]))

        def fill(rows: slice) -> None:
            scores[rows] = self._kernel(self.space_.place(features[rows])) @ self.weights_

        list(map_in_order(fill, slices(len(scores), _ROWS_PER_BLOCK), thread_count(self.threads)))
        return scores

    def _choose(self, scores: Floats) -> Booleans:
        return scores > 0
