"""An evaluation's results, as tidy rows and as tables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count

from mldatagen.data.statistics import copy_title
from mldatagen.evaluation.measures import MEASURES
from mldatagen.messages.language import Language
from mldatagen.support.types import Json

CEILING = "ceiling"
_TRIAL_KEYS = ("dataset", "learner", "train_noise", "test_noise")


@dataclass(frozen=True)
class Score:
    """One measure's mean and sample standard deviation over the splits.

    The learner was trained on labels of `train_noise`, and scored against those of `test_noise`.
    """

    dataset: str
    learner: str
    measure: str
    mean: float
    std: float
    train_noise: float = 0.0
    test_noise: float = 0.0


@dataclass(frozen=True)
class Table:
    """The scores for one pair of noise levels: a row for each data set and learner."""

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
        return list(dict.fromkeys(name for scores in self.rows.values() for name in scores))

    def title(self, language: Language) -> str:
        if self.train_noise == self.test_noise:
            return copy_title(self.train_noise, language)
        return language.translate(
            "Trained with noise {noise}, scored against the clean labels", noise=self.train_noise
        )

    def best(self) -> set[Score]:
        """Among learners on each data set or, if there is one learner, among data sets."""
        by_dataset = len(self.learners) > 1
        groups: dict[tuple[str, str], list[Score]] = {}
        for (dataset, learner), scores in self.rows.items():
            for measure, score in scores.items():
                if learner != CEILING:
                    groups.setdefault((dataset if by_dataset else "", measure), []).append(score)
        return {best for group in groups.values() if len(group) > 1 for best in _best(group)}


def oriented_mean(score: Score) -> float:
    """Higher is better. Rounding keeps the order of additions from breaking a tie."""
    return round(score.mean if MEASURES[score.measure].higher_is_better else -score.mean, 12)


def _best(group: Sequence[Score]) -> list[Score]:
    top = max(map(oriented_mean, group))
    return [score for score in group if oriented_mean(score) == top]


def learner_title(learner: str, language: Language) -> str:
    return language.translate("True shapes (ceiling)") if learner == CEILING else learner


def tables(scores: Iterable[Score]) -> list[Table]:
    by_noise: dict[tuple[float, float], Table] = {}
    for score in scores:
        noise = score.train_noise, score.test_noise
        table = by_noise.setdefault(noise, Table(*noise, {}))
        table.rows.setdefault((score.dataset, score.learner), {})[score.measure] = score
    return sorted(by_noise.values(), key=lambda table: (table.train_noise, -table.test_noise))


def distinct_names(names: Iterable[str]) -> list[str]:
    """Data sets often share a name, such as the default one, and must not share a row."""
    taken: dict[str, None] = {}
    for name in names:
        candidates = chain([name], (f"{name} ({number})" for number in count(2)))
        taken[next(each for each in candidates if each not in taken)] = None
    return list(taken)


def scores_as_json(scores: Iterable[Score]) -> list[Json]:
    """The stored form. Every value has a name, so that measures and keys can be added later."""
    records: dict[tuple[object, ...], Json] = {}
    for score in scores:
        trial = {key: getattr(score, key) for key in _TRIAL_KEYS}
        record = records.setdefault(tuple(trial.values()), {**trial, "measures": {}})
        record["measures"][score.measure] = {"mean": score.mean, "std": score.std}
    return list(records.values())


def scores_from_json(records: Iterable[Json]) -> list[Score]:
    # Measures follow `MEASURES`, as PostgreSQL does not keep the order of an object's keys.
    return [
        Score(measure=name, **{key: record[key] for key in _TRIAL_KEYS}, **record["measures"][name])
        for record in records
        for name in MEASURES
        if name in record["measures"]
    ]
