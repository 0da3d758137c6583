"""`evaluate`: learners on data sets, under one protocol."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from mldatagen.data.dataset import Dataset
from mldatagen.data.size import DataSize
from mldatagen.evaluation.imputation import impute
from mldatagen.evaluation.learner_choice import LearnerChoice
from mldatagen.evaluation.measures import MEASURES, prediction_measures, ranking_measures
from mldatagen.evaluation.plans import Plan, read_plan
from mldatagen.evaluation.scores import CEILING, Score, distinct_names
from mldatagen.inputs.threads import thread_count
from mldatagen.learners.base import Learner
from mldatagen.messages.problems import input_error
from mldatagen.support.machine import available_memory
from mldatagen.support.types import Booleans, Features, Floats, Integers, Labels, Progress

# A learner, the noise of its training labels, and that of the labels it is scored against.
Trial = tuple[str, float, float]


def evaluate(
    data: Dataset | Iterable[Dataset],
    learners: str | Sequence[str] | None = None,
    *,
    protocol: str | int | None = None,
    seed: int = 0,
    truth: bool = False,
    threads: int | None = None,
) -> list[Score]:
    """Score learners on one or more data sets, and on their noisy copies.

    Parameters
    ----------
    data : Dataset or list of Dataset
    learners : str or list of str, default "brknn-b"
        Names with any parameters, such as "mlknn:k=15".
    protocol : str or int, optional
        "5x2", "10-fold" or "split". By default the data's own split, or else 5x2.
    seed : int, default 0
        The seed of the splits.
    truth : bool, default False
        Also score learners trained on noisy labels against the clean ones, and score the clean
        labels against the noisy ones, as the learner "ceiling".
    threads : int, optional

    Returns
    -------
    list of Score
        One for each data set, learner, copy and measure.

    Examples
    --------
    >>> from mldatagen import generate
    >>> data = generate("hypercubes", n_relevant=2, n_labels=3, n_samples=100, noise=0, seed=7)
    >>> evaluate(data, "mlknn")[0].measure
    'hamming_loss'
    """
    plan = read_plan({"learners": learners, "protocol": protocol, "seed": seed, "truth": truth})
    datasets = list(data) if isinstance(data, Iterable) else [data]
    for dataset in datasets:
        if not isinstance(dataset, Dataset):
            raise input_error("not_a_dataset", "data")
        if dataset.missing_values:
            warnings.warn(f"{dataset.name}: {dataset.remarks()[-1].message()}", stacklevel=2)
    return run_all(datasets, plan, thread_count(threads))


def run_all(
    datasets: Sequence[Dataset], plan: Plan, threads: int, progress: Progress | None = None
) -> list[Score]:
    memory = available_memory()
    for dataset in datasets:
        plan.check(DataSize.of(dataset), memory)
    names = distinct_names([dataset.name for dataset in datasets])
    return run(zip(names, datasets, strict=True), len(names), plan, threads, progress)


def run(
    datasets: Iterable[tuple[str, Dataset]],
    n_datasets: int,
    plan: Plan,
    threads: int,
    progress: Progress | None = None,
) -> list[Score]:
    """Data sets are taken one at a time, so they need not all be in memory."""
    scores, remaining = [], iter(datasets)
    for index in range(n_datasets):
        name, dataset = next(remaining)
        protocol = plan.protocol_for(dataset.n_train)
        fits, done = len(protocol) * len(plan.learners) * (1 + len(dataset.noisy)), 0
        results: dict[Trial, list[list[float]]] = defaultdict(list)
        for train, test in protocol.splits(len(dataset), dataset.n_train, plan.seed):
            for trial, measured in _trials(dataset, train, test, plan, threads):
                results[trial].append([measured[measure] for measure in MEASURES])
                done += trial[0] != CEILING and trial[1] == trial[2]
                if progress:
                    progress(index * fits + done, n_datasets * fits)
        for (learner, *noise), values in results.items():
            means = np.mean(values, axis=0).tolist()
            deviations = np.std(values, axis=0, ddof=int(len(values) > 1)).tolist()
            columns = zip(MEASURES, means, deviations, strict=True)
            scores += [Score(name, learner, *column, *noise) for column in columns]
        del dataset  # Or it would still be held while the next one is loaded.
    return scores


def _trials(
    dataset: Dataset, train: Integers, test: Integers, plan: Plan, threads: int
) -> Iterator[tuple[Trial, dict[str, float]]]:
    X_train, X_test = dataset.X[train], dataset.X[test]
    if dataset.missing_values:
        impute(X_train, X_test, dataset.nominal)
    for noise, labels in {0.0: dataset.Y, **dataset.noisy}.items():
        Y_train, truths = _rows_of(labels, train), {noise: _rows_of(labels, test)}
        with_truth = plan.truth and noise > 0
        if with_truth:
            truths[0.0] = _rows_of(dataset.Y, test)
        for choice in plan.learners:
            # No name holds the learner or its scores, so each is freed before the next is made.
            measured = _test(_build(choice, dataset, threads).fit(X_train, Y_train), X_test, truths)
            for test_noise, values in measured.items():
                yield (str(choice), noise, test_noise), values
        if with_truth:
            yield (CEILING, noise, noise), _ceiling(truths[noise], truths[0.0])


def _rows_of(labels: Labels, rows: Integers) -> Booleans:
    present: Booleans = (labels != 0)[rows]
    return present


def _test(
    learner: Learner, X_test: Features, truths: dict[float, Booleans]
) -> dict[float, dict[str, float]]:
    scores = learner.decision_function(X_test)
    prediction = learner.decide(scores)
    return {noise: _measure(truth, prediction, scores) for noise, truth in truths.items()}


def _ceiling(noisy: Booleans, clean: Booleans) -> dict[str, float]:
    # Ties would count against it. Flips are independent, so any order among equals is fair.
    return _measure(noisy, clean, clean + np.linspace(0.5, 0, clean.shape[1]))


def _measure(truth: Booleans, prediction: Booleans | Labels, scores: Floats) -> dict[str, float]:
    return prediction_measures(truth, prediction) | ranking_measures(truth, scores)


def _build(choice: LearnerChoice, dataset: Dataset, threads: int) -> Learner:
    learner = choice.build()
    for name, value in {"nominal": list(dataset.nominal), "threads": threads}.items():
        if hasattr(learner, name):
            setattr(learner, name, value)
    return learner
