"""Comparing learners over several data sets, after Demšar (2006)."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from mldatagen.evaluation.scores import Table, oriented_mean

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Comparison:
    average_ranks: dict[str, float]  # 1 is the best.
    friedman_statistic: float
    p_value: float
    critical_difference: float


@cache
def critical_difference(n_learners: int, n_datasets: int, alpha: float = SIGNIFICANCE) -> float:
    """Nemenyi's: average ranks that differ by more than this differ significantly."""
    from scipy.stats import studentized_range

    quantile = studentized_range.ppf(1 - alpha, n_learners, math.inf) / math.sqrt(2)
    return float(quantile * math.sqrt(n_learners * (n_learners + 1) / (6 * n_datasets)))


def compare(learners: list[str], oriented_means: ArrayLike) -> Comparison:
    """The means are (n_datasets, n_learners), and higher is better. Ties share their ranks."""
    from scipy import stats

    ranks = stats.rankdata(-np.asarray(oriented_means), axis=1)
    n_datasets, n_learners = ranks.shape
    # Friedman's statistic with the correction for ties; SciPy's refuses two learners.
    centred = ranks - (n_learners + 1) / 2
    between, total = np.square(centred.sum(axis=0)).sum(), np.square(centred).sum()
    statistic = float((n_learners - 1) * between / total) if total else 0.0
    return Comparison(
        dict(zip(learners, ranks.mean(axis=0).tolist(), strict=True)),
        statistic,
        float(stats.chi2.sf(statistic, n_learners - 1)),
        critical_difference(n_learners, n_datasets),
    )


def can_compare(table: Table) -> bool:
    return len(table.datasets) > 1 and len(table.learners) > 1


def compare_on(table: Table, measure: str) -> Comparison:
    learners = table.learners
    oriented_means = [
        [oriented_mean(table.rows[name, each][measure]) for each in learners]
        for name in table.datasets
    ]
    return compare(learners, oriented_means)


def ranks_table(table: Table, measures: Iterable[str]) -> tuple[str, list[list[str]]]:
    """A title, and a row of average ranks for each measure."""
    rows = [["", *table.learners, "Friedman p"]]
    for measure in measures:
        comparison = compare_on(table, measure)
        ranks = map("{:.2f}".format, comparison.average_ranks.values())
        rows.append([measure, *ranks, f"{comparison.p_value:.4f}"])
    return (
        f"Average ranks. Nemenyi's critical difference is {comparison.critical_difference:.3f}",
        rows,
    )
