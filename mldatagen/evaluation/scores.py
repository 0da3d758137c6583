"""An evaluation's scores, one by one and arranged in tables."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from mldatagen.data.statistics import copy_title
from mldatagen.evaluation.ceiling import CEILING, bounded_measures
from mldatagen.evaluation.measures import MEASURES
from mldatagen.inputs.fields import pick
from mldatagen.messages.language import Language
from mldatagen.support.types import Json

_TRIAL_KEYS = ("dataset", "learner", "train_noise", "test_noise", "protocol")


@dataclass(frozen=True)
class Score:
    """One measure of one learner on one data set.

    Attributes
    ----------
    dataset, learner, measure : str
    mean, std : float
        The mean and the sample standard deviation over the splits.
    train_noise, test_noise : float
        The noise of the labels that it was trained on, and of those that it was scored against.
    protocol : str
    values : tuple of float
        The measure on each split.
    """

    dataset: str
    learner: str
    measure: str
    mean: float
    std: float
    train_noise: float = 0.0
    test_noise: float = 0.0
    protocol: str = ""
    values: tuple[float, ...] = ()


@dataclass(frozen=True)
class Table:
    """The scores for one pair of noise levels, by data set and learner, and then by measure.

    The ceiling's rows hold only some of the measures.
    """

    train_noise: float
    test_noise: float
    rows: dict[tuple[str, str], dict[str, Score]]

    @property
    def datasets(self) -> list[str]:
        return list(dict.fromkeys(dataset for dataset, _ in self.rows))

    @property
    def learners(self) -> list[str]:
        return list(dict.fromkeys(learner for _, learner in self.rows if learner != CEILING))

    @property
    def measures(self) -> list[str]:
        """Stored results lack any measure that was added after they were computed."""
        return [name for name in MEASURES if any(name in scores for scores in self.rows.values())]

    def title(self, language: Language) -> str:
        if self.train_noise == self.test_noise:
            return copy_title(self.train_noise, language)
        return language.translate(
            "Trained with noise {noise}, scored against the clean labels", noise=self.train_noise
        )

    def best(self) -> set[Score]:
        """Among learners on each data set or, if there is one learner, among data sets."""
        by_dataset, groups = len(self.learners) > 1, defaultdict(list)
        for (dataset, learner), scores in self.rows.items():
            for measure, score in scores.items() if learner != CEILING else ():
                groups[dataset if by_dataset else "", measure].append(score)
        return {best for group in groups.values() if len(group) > 1 for best in _best(group)}


def oriented_mean(score: Score) -> float:
    """Higher is better. Rounding keeps the order of additions from breaking a tie."""
    return round(score.mean if MEASURES[score.measure].higher_is_better else -score.mean, 12)


def _best(group: Sequence[Score]) -> list[Score]:
    top = max(map(oriented_mean, group))
    return [score for score in group if oriented_mean(score) == top]


def mean_and_deviation(score: Score | None, language: Language, decimals: int = 3) -> str:
    if score is None:
        return "–"
    deviation = f" ({score.std:.{decimals}f})" if score.std else ""
    return language.localize(f"{score.mean:.{decimals}f}{deviation}")


def tables(scores: Iterable[Score]) -> list[Table]:
    by_noise: dict[tuple[float, float], Table] = {}
    for score in scores:
        # Release 1.0.0 stored a ceiling for every measure, also where it is no bound.
        if score.learner != CEILING or score.measure in bounded_measures(score.train_noise):
            noise = score.train_noise, score.test_noise
            table = by_noise.setdefault(noise, Table(*noise, {}))
            row = table.rows.setdefault((score.dataset, score.learner), {})
            if row.get(score.measure, score) != score:  # As when two results were added up.
                warnings.warn(
                    f"{score.learner} was scored twice on {score.dataset}, and only the later "
                    "scores are used. Evaluate the data sets in one call, or rename one.",
                    stacklevel=1,
                )
            row[score.measure] = score
    return sorted(by_noise.values(), key=lambda table: (table.train_noise, -table.test_noise))


def scores_as_json(scores: Iterable[Score]) -> list[Json]:
    """The stored form. Every value has a name, so that measures and keys can be added later."""
    records: dict[tuple[object, ...], Json] = {}
    for score in scores:
        trial = pick(vars(score), _TRIAL_KEYS)
        record = records.setdefault(tuple(trial.values()), {**trial, "measures": {}})
        record["measures"][score.measure] = pick(vars(score), ("mean", "std", "values"))
    return list(records.values())


def scores_from_json(records: Iterable[Json]) -> list[Score]:
    # Measures follow `MEASURES`, as PostgreSQL does not keep the order of an object's keys.
    return [
        Score(
            measure=name,
            **pick(record, _TRIAL_KEYS),
            **stored | {"values": tuple(stored.get("values", ()))},
        )
        for record in records
        for name in MEASURES
        if (stored := record["measures"].get(name))
    ]
