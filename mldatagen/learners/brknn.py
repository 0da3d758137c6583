from collections.abc import Sequence

import numpy as np

from mldatagen.learners.neighbour_learner import NeighbourLearner
from mldatagen.learners.neighbours import Neighbours, votes
from mldatagen.messages.problems import excerpt, input_error
from mldatagen.support.types import Booleans, Features, Floats


class BRkNN(NeighbourLearner):
    """Spyromitros, Tsoumakas and Vlahavas (2008). A score is the share of neighbours with a label.

    With no `variant`, it predicts the labels that score at least 0.5. Variant "a" turns an empty
    prediction into the top label. Variant "b" predicts as many top labels as the neighbours have
    on average. `nominal` lists the columns that hold categories.

    >>> X, Y = [[0], [1], [2], [9]], [[1, 0], [1, 1], [1, 0], [0, 1]]
    >>> BRkNN(k=3).fit(X, Y).predict([[0.5]]).tolist()
    [[1, 0]]
    """

    def __init__(
        self,
        k: int = 11,
        variant: str | None = None,
        *,
        nominal: Sequence[int] = (),
        threads: int | None = None,
    ) -> None:
        self.k = k
        self.variant = variant
        self.nominal = nominal
        self.threads = threads

    def _fit(self, features: Features, labels: Booleans) -> None:
        if self.variant not in (None, "a", "b"):
            raise input_error(
                "not_a_choice", "variant", value=excerpt(self.variant), choices="None, a, b"
            )
        self.neighbours_ = Neighbours(features, int(self.k), self.nominal, self.threads)
        self.labels_ = labels

    def _scores(self, features: Features) -> Floats:
        return votes(self.labels_, self.neighbours_.of(features, int(self.k))) / self.k

    def _choose(self, scores: Floats) -> Booleans:
        if self.variant == "b":
            total_votes = np.rint(scores.sum(axis=1) * self.k).astype(np.int64)
            return self._top(scores, (2 * total_votes + self.k) // (2 * self.k))
        chosen = scores >= 0.5
        if self.variant == "a":
            empty = ~chosen.any(axis=1)
            chosen[empty] = self._top(scores[empty], np.ones(np.count_nonzero(empty), np.int64))
        return chosen
