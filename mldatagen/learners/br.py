from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy.special import expit

from mldatagen.data.size import DataSize
from mldatagen.inputs.threads import thread_count
from mldatagen.learners.logistic import LogisticLearner
from mldatagen.support.threads import map_in_order
from mldatagen.support.types import Booleans, Features, Floats


class BinaryRelevance(LogisticLearner):
    """A logistic regression for each label, whose C is `cost`.

    Numeric features are scaled by their training range, and the columns in `nominal` become
    indicators. It predicts the labels whose probability is above 0.5.

    >>> BinaryRelevance().fit([[0], [3]], [[1, 0], [0, 1]]).predict([[0.5], [2.5]]).tolist()
    [[1, 0], [0, 1]]
    """

    def __init__(
        self, cost: float = 1, *, nominal: Sequence[int] = (), threads: int | None = None
    ) -> None:
        self.cost = cost
        self.nominal = nominal
        self.threads = threads

    def estimate_seconds(self, size: DataSize, n_train: int) -> float:
        fitting = size.n_labels * self._seconds_per_regression(size, n_train)
        return super().estimate_seconds(size, n_train) + fitting

    def estimate_working_bytes(self, size: DataSize, n_train: int) -> int:
        return 100 * n_train + size.width * (300 + 16 * size.n_labels)  # Solver and weights.

    def _fit(self, features: Features, labels: Booleans) -> None:
        regress = partial(self._regress, self._place_training_rows(features))
        weights = map_in_order(regress, labels.T, thread_count(self.threads))
        self.weights_ = np.column_stack(list(weights))

    def _probabilities(self, inputs: Features) -> Floats:
        probabilities: Floats = expit(inputs @ self.weights_[:-1] + self.weights_[-1])
        return probabilities
