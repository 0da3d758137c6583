from math import log2, sqrt
from typing import ClassVar

import numpy as np
from scipy.sparse import csr_array, issparse
from sklearn.ensemble import RandomForestRegressor

from mldatagen.data.conversion import stored_values
from mldatagen.data.size import DataSize
from mldatagen.inputs.fields import Field, Fields
from mldatagen.inputs.rules import Count
from mldatagen.inputs.threads import thread_count
from mldatagen.learners.base import Learner
from mldatagen.learners.pairwise import fill_by_blocks
from mldatagen.learners.seeds import RANDOM_STATE
from mldatagen.messages.language import translatable
from mldatagen.messages.problems import input_error
from mldatagen.support.machine import available_memory
from mldatagen.support.types import Booleans, Features, Floats

_MAX_VALUE = 1e30  # scikit-learn's trees hold features as float32, and sum them in its checks.


class RandomForest(Learner):
    """scikit-learn's random forest, in which each tree predicts all labels at once.

    Each split tries the square root of the features, taken as they are. The score is the trees'
    mean probability, and one above 0.5 predicts the label.

    >>> X, Y = [[0], [1], [8], [9]], [[1, 0], [1, 0], [0, 1], [0, 1]]
    >>> RandomForest(random_state=0).fit(X, Y).predict([[2], [7]]).tolist()
    [[1, 0], [0, 1]]
    """

    fields: ClassVar[Fields] = {
        "n_trees": Field(Count(1, 10_000), translatable("Trees")),
        "random_state": RANDOM_STATE,
    }
    scores_are_probabilities = True

    def __init__(
        self, n_trees: int = 100, *, random_state: int = 0, threads: int | None = None
    ) -> None:
        self.n_trees = n_trees
        self.random_state = random_state
        self.threads = threads

    def estimate_seconds(self, size: DataSize, n_train: int) -> float:
        per_visit = 6e-8 + 1.8e-8 * sqrt(size.width) + 8e-9 * size.n_labels
        per_tree = 1.2e-3 + n_train * log2(n_train + 1) * per_visit
        scoring = (size.n_rows - n_train) * (1e-7 + 2e-9 * size.n_labels)
        return super().estimate_seconds(size, n_train) + self.n_trees * (per_tree + scoring)

    def estimate_working_bytes(self, size: DataSize, n_train: int) -> int:
        return n_train * (self._tree_bytes_per_row(size.n_labels) + 12 * size.values_per_row)

    def _tree_bytes_per_row(self, n_labels: int) -> int:
        """At most, a tree has two nodes for each of the 63% of rows that it draws."""
        return int(1.27 * self.n_trees * (64 + 8 * n_labels))

    def _fit(self, features: Features, labels: Booleans) -> None:
        self.check_memory(
            len(labels), available_memory(), self._tree_bytes_per_row(labels.shape[1])
        )
        # On 0 and 1, squared error is half the Gini impurity. So regression trees choose the same
        # splits as classification trees, in half the memory, and a constant label is no exception.
        self.forest_ = RandomForestRegressor(
            int(self.n_trees),
            max_features="sqrt",
            random_state=int(self.random_state),
            n_jobs=thread_count(self.threads),
        )
        self.forest_.fit(_for_trees(features), labels if labels.shape[1] > 1 else labels[:, 0])
        self.forest_.n_jobs = 1  # Its own threads would add up the trees in a varying order.

    def _scores(self, features: Features) -> Floats:
        def score(rows: slice) -> Floats:
            scores: Floats = self.forest_.predict(_for_trees(features[rows]))
            return scores.reshape(len(scores), -1)

        shape = features.shape[0], len(self.label_frequencies_)
        return fill_by_blocks(shape, score, features.size // shape[0], self.threads)

    def _choose(self, scores: Floats) -> Booleans:
        return scores > 0.5


def _for_trees(features: Features) -> Features:
    values = stored_values(features)
    if max(values.max(initial=0), -values.min(initial=0)) > _MAX_VALUE:
        raise input_error("values_too_large_for_trees")
    if not issparse(features):
        return features
    indices, starts = features.indices.astype(np.int32), features.indptr.astype(np.int32)
    return csr_array((values, indices, starts), features.shape)
