"""How hard a data set is: the average precision of four learners, trained on half its rows."""

import numpy as np
from scipy.sparse import csc_array
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.linear_model import Ridge

from mldatagen.evaluation.measures import ranking_measures
from mldatagen.learners.mlknn import MLkNN
from mldatagen.support.types import Booleans, Floats

_SPARSE_SHARE = 0.1  # Below this share of non-zeros, trees grow faster on a sparse matrix.


def difficulty(features: Floats, labels: Booleans, split: int, n_trees: int) -> Floats:
    """For ML-kNN, ridge regression, extra trees and the prior. `split` seeds the halves."""
    train, test = np.array_split(np.random.default_rng(split).permutation(len(labels)), 2)
    known, unseen, answers = features[train], features[test], labels[train]
    is_sparse = np.count_nonzero(known) < _SPARSE_SHARE * known.size
    trees = ExtraTreesRegressor(n_trees, max_features="sqrt", random_state=0)
    predictions = (
        MLkNN(min(10, len(train) - 1), threads=1).fit(known, answers).decision_function(unseen),
        Ridge().fit(known, answers).predict(unseen),
        trees.fit(csc_array(known) if is_sparse else known, answers).predict(unseen),
        np.tile(answers.mean(axis=0), (len(test), 1)),
    )
    # The prior breaks ties, of which a small forest has many.
    measures = (
        ranking_measures(labels[test], each + 1e-6 * predictions[-1]) for each in predictions
    )
    return np.array([each["average_precision"] for each in measures])
