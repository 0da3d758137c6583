import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve

from mldatagen.learner_table import check_kernel_fits
from mldatagen.learners.base import Learner
from mldatagen.machine import available_memory
from mldatagen.parallel import map_in_order, thread_count
from mldatagen.problems import refusal
from mldatagen.synthesis.grid import Flags, Floats

_ROWS_AT_ONCE = 200
# Kernel values below exp(-300) change nothing, and their products would be slow subnormals.
_LEAST_EXPONENT = -300


class KELM(Learner):
    """The kernel extreme learning machine: scores are K(x, X)·(I/U + K)⁻¹·Y, with Y in ±1.

    U is `regularization`, and K(a, b) = exp(−gamma·‖a − b‖²). It predicts the positive scores.
    Memory grows with the square of the training rows.

    >>> KELM().fit([[0], [3]], [[1, 0], [0, 1]]).predict([[0.5], [2.5]]).tolist()
    [[1, 0], [0, 1]]
    """

    def __init__(
        self, regularization: float = 1, gamma: float = 1, *, threads: int | None = None
    ) -> None:
        self.regularization = regularization
        self.gamma = gamma
        self.threads = threads

    def _targets(self, labels: Flags) -> Floats:
        return np.where(labels, 1.0, -1.0)

    def _fit(self, features: Floats, labels: Flags) -> None:
        n_rows = len(features)
        check_kernel_fits(n_rows, available_memory())
        # Centring keeps the expanded square accurate for features far from zero.
        self.middle_ = features.mean(axis=0)
        self.points_ = features - self.middle_
        self.lengths_ = np.einsum("ij,ij->i", self.points_, self.points_)
        matrix = np.zeros((n_rows, n_rows))

        def fill_lower_triangle(start: int) -> None:
            stop = start + _ROWS_AT_ONCE
            matrix[start:stop, :stop] = self._kernel(self.points_[start:stop], stop)

        starts = range(0, n_rows, _ROWS_AT_ONCE)[::-1]
        list(map_in_order(fill_lower_triangle, starts, thread_count(self.threads)))
        np.fill_diagonal(matrix, 1 + 1 / self.regularization)
        try:
            factor = cho_factor(matrix.T, overwrite_a=True, check_finite=False)
        except LinAlgError:
            raise refusal("kernel_singular") from None
        self.weights_: Floats = cho_solve(factor, self._targets(labels), check_finite=False)

    def _kernel(self, points: Floats, n_training: int | None = None) -> Floats:
        exponents: Floats = (2 * self.gamma * points) @ self.points_[:n_training].T
        exponents -= self.gamma * self.lengths_[:n_training]
        exponents -= self.gamma * np.einsum("ij,ij->i", points, points)[:, None]
        np.exp(exponents.clip(_LEAST_EXPONENT, 0, out=exponents), out=exponents)
        return exponents

    def _scores(self, features: Floats) -> Floats:
        def score(start: int) -> Floats:
            return (
                self._kernel(features[start : start + _ROWS_AT_ONCE] - self.middle_) @ self.weights_
            )

        starts = range(0, len(features), _ROWS_AT_ONCE)
        return np.concatenate(list(map_in_order(score, starts, thread_count(self.threads))))

    def _choose(self, scores: Floats) -> Flags:
        return scores > 0
