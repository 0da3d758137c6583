"""Fitting several learners to several copies of one split's labels."""

from collections.abc import Iterator, Sequence
from itertools import product

from sklearn.base import clone

from mldatagen.inputs.fields import pick
from mldatagen.learners.base import Learner
from mldatagen.support.types import Booleans, Features, Floats, Labels


def fit_and_score(
    learners: Sequence[Learner],
    X_train: Features,
    Y_copies: Sequence[Booleans],
    X_test: Features,
    *,
    nominal: Sequence[int],
    threads: int,
) -> Iterator[tuple[int, int, Floats, Labels]]:
    """Yield a learner's index, a copy's index, the scores and the prediction, in any order.

    The results equal those of `fit`, `decision_function` and `predict` on a clone of each learner.
    """
    for (index, template), (copy, Y_train) in product(enumerate(learners), enumerate(Y_copies)):
        learner = clone(template)
        given = {"nominal": template.get_params().get("nominal") or nominal, "threads": threads}
        learner.set_params(**pick(given, learner.get_params()))
        scores = learner.fit(X_train, Y_train).decision_function(X_test)
        yield index, copy, scores, learner.decide(scores)
