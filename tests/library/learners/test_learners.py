import pickle
from fractions import Fraction

import numpy as np
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

from mldatagen import InputError, generate
from mldatagen.learners import KELM, LEARNERS, BRkNN, MLkNN, Prior
from mldatagen.learners.neighbours import Neighbours

DATA = generate("hyperspheres", n_relevant=3, n_labels=5, n_samples=700, seed=2)
X, Y, UNSEEN = DATA.X[:400], DATA.Y[:400], DATA.X[400:]


@pytest.mark.parametrize("name", LEARNERS)
def test_the_contract(name):
    learner = LEARNERS[name].build()
    defaults = {key: field.default for key, field in LEARNERS[name].fields.items()}
    for check in ("no_attributes_set_in_init", "get_params_invariance", "set_params"):
        getattr(estimator_checks, f"check_{check}")(name, learner)
    with pytest.raises(NotFittedError):
        learner.predict(X)

    features, labels = X.copy(), Y.copy()
    assert learner.fit(features, labels) is learner
    scores, prediction = learner.decision_function(UNSEEN), learner.predict(UNSEEN)
    np.testing.assert_equal((features, labels), (X, Y))
    assert scores.shape == prediction.shape == (300, 5)
    assert set(prediction.ravel()) == {0, 1}
    sparse = scipy.sparse.csr_array
    for twin in (pickle.loads(pickle.dumps(learner)), clone(learner).fit(sparse(X), sparse(Y))):
        np.testing.assert_allclose(twin.decision_function(UNSEEN[::-1])[::-1], scores, atol=1e-9)

    grid = {key: [value, 2 * value] for key, value in list(defaults.items())[:1]}
    GridSearchCV(learner, grid, cv=2, scoring="f1_micro", error_score="raise").fit(X, Y)
    assert cross_val_predict(learner, X, Y, cv=2, method="decision_function").shape == Y.shape
    pipeline = make_pipeline(StandardScaler(), learner)
    areas = cross_val_score(pipeline, X, Y, cv=2, scoring="roc_auc", error_score="raise")
    assert areas.min() > (0.49 if name == "prior" else 0.8)

    bad_calls = [
        lambda: learner.predict(UNSEEN[:, :2]),
        lambda: learner.fit(X, 2 * Y),
        lambda: learner.fit(X, Y[:-1]),
        lambda: learner.fit(X * np.nan, Y),
        lambda: learner.fit(X * 1e300, Y),
        *(lambda key=key: clone(learner).set_params(**{key: 0}).fit(X, Y) for key in defaults),
    ]
    for call in bad_calls:
        with pytest.raises(ValueError, match=r"features|0 and 1|rows|NaN|overflow|Must be"):
            call()


@given(st.integers(0, 999), st.integers(2, 200), st.integers(1, 4), st.integers(1, 12))
def test_neighbours_are_those_of_exact_arithmetic_with_ties_to_the_earlier(seed, n, d, k):
    chance, k = np.random.default_rng(seed), min(k, n)
    rows, queries = chance.integers(0, 4, (n, d)), chance.integers(-1, 6, (7, d))
    nominal = np.flatnonzero(chance.random(d) < 0.4).tolist()

    def distance(a, b):
        spans = np.ptp(rows, axis=0).tolist()
        return sum(
            int(a[j] != b[j])
            if j in nominal
            else spans[j] and Fraction(int(a[j] - b[j]), spans[j]) ** 2
            for j in range(d)
        )

    expected = [sorted(range(n), key=lambda i, q=q: distance(q, rows[i]))[:k] for q in queries]
    assert Neighbours(rows * 1.0, k, nominal, 1).of(queries * 1.0, k).tolist() == expected


@pytest.mark.parametrize("dimensions", [1, 3, 40])
@pytest.mark.parametrize("outlier", [1, 1e7])
def test_neighbours_stay_exact_where_float32_is_not(dimensions, outlier):
    rows = 1000 + np.random.default_rng(0).random((6000, dimensions))
    rows[0] *= outlier
    rows, queries = rows[:5000], rows[5000:]
    distances = cdist(queries, rows, "seuclidean", V=np.ptp(rows, axis=0) ** 2)
    found = Neighbours(rows, 5, (), 2).of(queries, 5)
    np.testing.assert_array_equal(found, distances.argsort(axis=1)[:, :5])


@pytest.mark.parametrize(
    ("neighbours", "plain", "a", "b"),
    [
        (["110", "100", "001", "000"], "100", "100", "100"),
        (["100", "010", "001", "000"], "000", "010", "010"),  # The commoner label wins the tie.
        (["110", "110", "100", "001"], "110", "110", "110"),  # A mean of 1.5 rounds up.
        (["001", "000", "000", "000"], "000", "001", "000"),
    ],
)
def test_brknns_variants(neighbours, plain, a, b):
    labels = [[int(mark) for mark in row] for row in [*neighbours, "010"]]
    features = [[0], [1], [2], [3], [99]]
    found = [
        BRkNN(4, variant).fit(features, labels).predict([[0]])[0] for variant in (None, "a", "b")
    ]
    assert ["".join(map(str, row)) for row in found] == [plain, a, b]


def test_mlknn_follows_the_paper_and_skips_a_row_among_its_copies():
    chance, k, s = np.random.default_rng(1), 3, 0.5
    rows, labels = chance.integers(0, 5, (60, 1)), chance.integers(0, 2, (60, 2))

    def votes(point, but=None):
        others = sorted(set(range(60)) - {but}, key=lambda i: (abs(rows[i, 0] - point), i))
        return labels[others[:k]].sum(axis=0)

    seen = np.array([votes(rows[i, 0], but=i) for i in range(60)])
    scores = MLkNN(k, s).fit(rows, labels).decision_function([[2.2]])[0]
    for label, count in enumerate(votes(2.2)):
        absent, present = (
            (s + len(group)) / (2 * s + 60) * (s + sum(group == count)) / (s * (k + 1) + len(group))
            for group in (seen[labels[:, label] == side, label] for side in (0, 1))
        )
        assert scores[label] == pytest.approx(present / (absent + present))


def test_kelm_is_kernel_ridge_on_signs():
    expected = KernelRidge(alpha=1 / 4, kernel="rbf", gamma=3).fit(X, 2 * Y - 1).predict(UNSEEN)
    for shift in (0, 1e6):
        found = KELM(regularization=4, gamma=3).fit(X + shift, Y).decision_function(UNSEEN + shift)
        np.testing.assert_allclose(found, expected, atol=1e-7)


def test_a_kernel_too_large_is_refused_with_the_size_that_fits():
    with pytest.raises(InputError, match="at most 10,000 rows fit"):
        KELM().check_memory(10_001, memory=900 * 10**6)
    KELM().check_memory(10_000, memory=900 * 10**6)
    with pytest.raises(InputError, match="rows fit"):
        KELM().fit(np.zeros((5 * 10**6, 1)), np.zeros((5 * 10**6, 2), bool))


def test_the_prior_predicts_the_commonest_labels():
    labels = [[0, 1, 1], [0, 0, 1], [1, 0, 1], [0, 1, 0]]
    assert Prior().fit(np.eye(4), labels).predict(np.eye(4)).tolist() == [[0, 1, 1]] * 4
