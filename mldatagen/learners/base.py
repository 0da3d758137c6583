"""What the learners share: scikit-learn's rules, and choosing labels from scores."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin, MultiOutputMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from mldatagen.datasets import Labels
from mldatagen.learner_table import RULES
from mldatagen.problems import Problems, refusal
from mldatagen.synthesis.grid import Flags, Floats, Integers


def _dense(matrix: Any) -> Any:
    return matrix.toarray() if issparse(matrix) else matrix


class Learner(MultiOutputMixin, ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """X is (n_samples, n_features). Y, scores and predictions are (n_samples, n_labels)."""

    def _fit(self, features: Floats, labels: Flags) -> None:
        raise NotImplementedError

    def _scores(self, features: Floats) -> Floats:
        raise NotImplementedError

    def _choose(self, scores: Floats) -> Flags:
        raise NotImplementedError

    def _features(self, X: ArrayLike, reset: bool) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            features: Floats = validate_data(self, _dense(X), dtype=np.float64, reset=reset)
        if max(features.max(), -features.min()) > 1e150:
            raise refusal("values_too_large")
        return features

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        problems = Problems()
        for name in RULES.keys() & vars(self).keys():
            with problems.on(name):
                if isinstance(value := getattr(self, name), str):
                    raise refusal("not_a_number", value=value)
                RULES[name](value)
        problems.raise_if_any()
        features, labels = self._features(X, reset=True), np.asarray(_dense(y))
        present = labels == 1
        if labels.ndim != 2 or not (present | (labels == 0)).all():
            raise refusal("labels_not_binary")
        if len(labels) != len(features):
            raise refusal("shapes_differ", features="X", name="Y")
        self.classes_ = np.tile([0, 1], (labels.shape[1], 1))
        self.label_frequencies_ = present.mean(axis=0)
        self._fit(features, present)
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """A score for each label: the higher, the likelier."""
        check_is_fitted(self)
        return self._scores(self._features(X, reset=False))

    def decide(self, scores: Floats) -> Labels:
        """The prediction for these scores, for callers who need both."""
        return self._choose(scores).astype(np.int8)

    def predict(self, X: ArrayLike) -> Labels:
        return self.decide(self.decision_function(X))

    def _top(self, scores: Floats, counts: Integers) -> Flags:
        """Each row's best labels. Among equal scores, the commoner label wins, then the earlier."""
        by_frequency = np.argsort(-self.label_frequencies_, kind="stable")
        ranked = by_frequency[np.argsort(-scores[:, by_frequency], axis=1, kind="stable")]
        chosen = np.empty(scores.shape, np.bool_)
        np.put_along_axis(chosen, ranked, np.arange(scores.shape[1]) < counts[:, None], axis=1)
        return chosen

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = tags.input_tags.sparse = True
        tags.classifier_tags.multi_class = tags.target_tags.single_output = False
        return tags
