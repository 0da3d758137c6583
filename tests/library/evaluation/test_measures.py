from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from mldatagen.evaluation.measures import MEASURES, prediction_measures, ranking_measures
from mldatagen.evaluation.ranks import Comparison, critical_difference
from mldatagen.plots.rank_diagram import tied_groups


def matrices(seed):
    chance = np.random.default_rng(seed)
    shape = chance.integers(2, 30), chance.integers(2, 8)
    truth, prediction = chance.random((2, *shape)) < chance.random((2, 1, 1))
    return truth, prediction, chance.integers(0, 4, shape) / 3


@given(st.integers(0, 10**6))
def test_predictions_are_measured_as_by_scikit_learn(seed):
    truth, prediction, _ = matrices(seed)
    expected = {
        "hamming_loss": metrics.hamming_loss(truth, prediction),
        "subset_accuracy": metrics.accuracy_score(truth, prediction),
        "accuracy": metrics.jaccard_score(truth, prediction, average="samples", zero_division=1),
        "micro_accuracy": (truth == prediction).mean(),
        "macro_accuracy": (truth == prediction).mean(axis=0).mean(),
    }
    for prefix, average, axis in (
        ("", "samples", 1),
        ("micro_", "micro", None),
        ("macro_", "macro", 0),
    ):
        found = metrics.precision_recall_fscore_support(
            truth, prediction, average=average, zero_division=0
        )
        both_empty = np.mean(~(truth | prediction).any(axis=axis))
        for name, value in zip(("precision", "recall", "f_measure"), found, strict=False):
            expected[prefix + name] = value + both_empty
    assert prediction_measures(truth, prediction) == pytest.approx(expected)


@given(st.integers(0, 10**6))
def test_rankings_are_measured_as_by_scikit_learn(seed):
    truth, _, scores = matrices(seed)
    truth[0, 0] = True
    found = ranking_measures(truth, scores)
    assert ranking_measures(truth[:, ::-1], scores[:, ::-1]) == pytest.approx(found)
    truth, scores = truth[truth.any(axis=1)], scores[truth.any(axis=1)]
    wrong_on_top = (scores == scores.max(axis=1, keepdims=True)) & ~truth
    assert found == pytest.approx(
        {
            "average_precision": metrics.label_ranking_average_precision_score(truth, scores),
            "coverage": metrics.coverage_error(truth, scores) - 1,
            "ranking_loss": metrics.label_ranking_loss(truth, scores),
            "one_error": wrong_on_top.any(axis=1).mean(),
        }
    )


def test_nothing_is_nan_when_all_is_empty():
    nothing = np.zeros((2, 3))
    found = prediction_measures(nothing, nothing) | ranking_measures(nothing, nothing)
    assert found == {name: float(measure.higher_is_better) for name, measure in MEASURES.items()}


def test_the_reports_table_2_gives_its_table_3():
    counts = [(20, 0, 0, 20), (20, 10, 0, 10), (10, 0, 20, 10), (10, 10, 10, 10)]  # TP, FN, FP, TN
    truth, prediction = (
        np.transpose([np.repeat(marks, each) for each in counts])
        for marks in ([1, 1, 0, 0], [1, 0, 1, 0])
    )
    found = prediction_measures(truth, prediction)
    names = ("accuracy", "precision", "recall", "f_measure")
    assert [found[f"micro_{n}"] for n in names] == pytest.approx(
        [0.69, 0.67, 0.75, 0.71], abs=0.005
    )
    # It misprints macro precision and recall as 0.75 and 0.83.
    assert [found[f"macro_{n}"] for n in names] == pytest.approx(
        [0.69, 0.708, 0.792, 0.70], abs=0.005
    )


def compare(learners, means):
    return Comparison("recall", list(map(str, range(len(means)))), learners, np.array(means))


@pytest.mark.parametrize(("n_datasets", "n_values"), [(6, 4), (11, 10**6), (30, 5), (60, 10**6)])
def test_wilcoxons_test_agrees_with_scipy_and_is_corrected_by_holms_rule(n_datasets, n_values):
    means = np.random.default_rng(1).integers(0, n_values, (n_datasets, 3)) * [1, 1, 2]
    raw = np.array([stats.wilcoxon(a, b).pvalue for a, b in combinations(means.T, 2)])
    low, middle, high = np.sort(raw)
    expected = [3 * low, max(3 * low, 2 * middle), max(3 * low, 2 * middle, high)]
    found = np.array(list(compare(list("abc"), means).wilcoxon.values()))
    assert found[np.argsort(raw)] == pytest.approx(np.minimum(expected, 1))


def test_nemenyis_p_value_is_the_level_at_the_critical_difference():
    # With two learners it is the sign test's normal approximation.
    found = compare(["a", "b"], [[1, 0]] * 9).nemenyi["a", "b"]
    assert found == pytest.approx(2 * stats.norm.sf(3))


@given(st.integers(0, 10**6))
def test_friedmans_test_agrees_with_scipy(seed):
    oriented_means = np.random.default_rng(seed).integers(0, 4, (9, 4))
    found, expected = (
        compare(list("abcd"), oriented_means),
        stats.friedmanchisquare(*oriented_means.T),
    )
    assert (found.friedman_statistic, found.p_value) == pytest.approx(tuple(expected))


def test_ranks_start_at_the_best_and_share_ties():
    assert compare(["a", "b"], [[2, 1], [3, 3]]).average_ranks == {"a": 1.25, "b": 1.75}
    assert compare(["a", "b"], [[1, 1], [3, 3]]).p_value == 1


def test_nemenyis_critical_difference():
    assert critical_difference(8, 11) == pytest.approx(3.166, abs=0.001)
    assert tied_groups([1, 1.5, 2, 2.9, 5], 1) == [(1, 2), (2, 2.9)]
