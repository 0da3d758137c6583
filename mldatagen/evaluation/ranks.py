"""Comparing learners over several data sets, after Demšar (2006)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from mldatagen.evaluation.scores import Table, oriented_mean
from mldatagen.support.types import Floats, Json

if TYPE_CHECKING:
    import pandas

SIGNIFICANCE = 0.05
# As in SciPy, Wilcoxon's test is exact up to these numbers of data sets.
_MAX_EXACT_WITH_TIES, _MAX_EXACT = 13, 50


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Rank tests on one measure.

    Attributes
    ----------
    measure : str
    datasets, learners : list of str
    average_ranks : dict
        For each learner, where 1 is the best. Ties share their ranks.
    friedman_statistic, p_value : float
        Friedman's test that all learners are alike, corrected for ties.
    critical_difference : float
        By Nemenyi's test, average ranks that differ by more than this differ at the 0.05 level.
    nemenyi, wilcoxon : dict
        For each pair of learners, Nemenyi's p-value, and that of Wilcoxon's signed-rank test with
        Holm's correction.
    """

    measure: str
    datasets: list[str]
    learners: list[str]
    oriented_means: Floats  # (n_datasets, n_learners); higher is better.

    @cached_property
    def _ranks(self) -> Floats:
        from scipy.stats import rankdata

        ranks: Floats = rankdata(-self.oriented_means, axis=1)
        return ranks

    @cached_property
    def average_ranks(self) -> dict[str, float]:
        return dict(zip(self.learners, self._ranks.mean(axis=0).tolist(), strict=True))

    @cached_property
    def friedman_statistic(self) -> float:
        centred = self._ranks - (len(self.learners) + 1) / 2  # SciPy's test refuses two learners.
        between, total = np.square(centred.sum(axis=0)).sum(), np.square(centred).sum()
        return float((len(self.learners) - 1) * between / total) if total else 0.0

    @property
    def p_value(self) -> float:
        from scipy.special import chdtrc

        return float(chdtrc(len(self.learners) - 1, self.friedman_statistic))

    @property
    def critical_difference(self) -> float:
        return critical_difference(len(self.learners), len(self.datasets))

    @cached_property
    def nemenyi(self) -> dict[tuple[str, str], float]:
        ranks, n_learners = self.average_ranks, len(self.learners)
        error = _standard_error(n_learners, len(self.datasets))
        return {
            (a, b): _range_tail(round(abs(ranks[a] - ranks[b]) / error, 12), n_learners)
            for a, b in combinations(self.learners, 2)
        }

    @cached_property
    def wilcoxon(self) -> dict[tuple[str, str], float]:
        p_values = [signed_rank_p(a - b) for a, b in combinations(self.oriented_means.T, 2)]
        return dict(zip(combinations(self.learners, 2), holm(p_values), strict=True))

    def pairs(self) -> list[Json]:
        ranks = self.average_ranks
        return [
            {"first": a, "second": b, "first_rank": ranks[a], "second_rank": ranks[b]}
            | {"nemenyi_p": self.nemenyi[a, b], "wilcoxon_holm_p": p_value}
            for (a, b), p_value in self.wilcoxon.items()
        ]

    def to_frame(self) -> "pandas.DataFrame":
        """Return a row for each pair of learners, with their average ranks and both p-values."""
        import pandas

        return pandas.DataFrame(self.pairs())

    def __repr__(self) -> str:
        ranks = ", ".join(f"{name} {rank:.2f}" for name, rank in self.average_ranks.items())
        tests = (
            f"Friedman p = {self.p_value:.4f}, critical difference {self.critical_difference:.3f}"
        )
        return (
            f"<Average ranks by {self.measure} on {len(self.datasets)} data sets: {ranks}; {tests}>"
        )


def _standard_error(n_learners: int, n_datasets: int) -> float:
    return math.sqrt(n_learners * (n_learners + 1) / (12 * n_datasets))


@lru_cache(maxsize=10_000)
def _range_tail(statistic: float, n_learners: int) -> float:
    from scipy.stats import studentized_range

    return float(studentized_range.sf(statistic, n_learners, math.inf))


@cache
def critical_difference(n_learners: int, n_datasets: int) -> float:
    from scipy.stats import studentized_range

    quantile = studentized_range.ppf(1 - SIGNIFICANCE, n_learners, math.inf)
    return float(quantile * _standard_error(n_learners, n_datasets))


def signed_rank_p(differences: Floats) -> float:
    """Wilcoxon's two-sided test, without the zeros. SciPy's takes too long when there are ties."""
    signed = differences.round(12)[differences.round(12) != 0]
    _, size_of, counts = np.unique(np.abs(signed), return_inverse=True, return_counts=True)
    doubled_ranks = (2 * counts.cumsum() - counts + 1)[size_of]
    total = int(doubled_ranks.sum())
    smaller = min(positive := int(doubled_ranks[signed > 0].sum()), total - positive)
    if not total:
        return 1.0
    if len(differences) > (_MAX_EXACT if len(counts) == len(differences) else _MAX_EXACT_WITH_TIES):
        return math.erfc((total - 2 * smaller) / math.sqrt(2 * np.square(doubled_ranks).sum()))
    chances = np.zeros(total + 1)  # Of each sum of the ranks that get a plus sign.
    chances[0] = 1
    for rank in doubled_ranks:
        chances = (chances + np.roll(chances, rank)) / 2
    return min(1.0, 2 * float(chances[: smaller + 1].sum()))


def holm(p_values: Sequence[float]) -> list[float]:
    order, adjusted = np.argsort(p_values), np.empty(len(p_values))
    scaled = np.take(p_values, order) * np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum(1, np.maximum.accumulate(scaled))
    return adjusted.tolist()


def ranked_datasets(table: Table) -> list[str]:
    """Those on which every learner was scored."""
    learners = table.learners
    return [name for name in table.datasets if all((name, each) in table.rows for each in learners)]


def can_compare(table: Table) -> bool:
    return len(table.learners) > 1 and len(ranked_datasets(table)) > 1


def compare_on(table: Table, measure: str) -> Comparison:
    datasets, learners = ranked_datasets(table), table.learners
    means = [
        [oriented_mean(table.rows[name, each][measure]) for each in learners] for name in datasets
    ]
    return Comparison(measure, datasets, learners, np.array(means))
