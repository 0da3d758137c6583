"""How good predictions and scores are. Arguments are (n_samples, n_labels); no result is NaN."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mldatagen.messages.language import translatable
from mldatagen.support.blocks import row_blocks


@dataclass(frozen=True)
class Measure:
    title: str
    higher_is_better: bool = True


MEASURES = {
    "hamming_loss": Measure(translatable("Hamming loss"), higher_is_better=False),
    "subset_accuracy": Measure(translatable("Subset accuracy")),
    "precision": Measure(translatable("Precision")),
    "recall": Measure(translatable("Recall")),
    "accuracy": Measure(translatable("Accuracy")),
    "f_measure": Measure(translatable("F-measure")),
    "micro_precision": Measure(translatable("Micro precision")),
    "micro_recall": Measure(translatable("Micro recall")),
    "micro_accuracy": Measure(translatable("Micro accuracy")),
    "micro_f_measure": Measure(translatable("Micro F-measure")),
    "macro_precision": Measure(translatable("Macro precision")),
    "macro_recall": Measure(translatable("Macro recall")),
    "macro_accuracy": Measure(translatable("Macro accuracy")),
    "macro_f_measure": Measure(translatable("Macro F-measure")),
    "average_precision": Measure(translatable("Average precision")),
    "coverage": Measure(translatable("Coverage"), higher_is_better=False),
    "one_error": Measure(translatable("One-error"), higher_is_better=False),
    "ranking_loss": Measure(translatable("Ranking loss"), higher_is_better=False),
}
# Those of the report's Table 8.
REPORT_MEASURES = (
    *("hamming_loss", "subset_accuracy", "precision", "recall", "accuracy"),
    *("micro_precision", "micro_recall", "micro_f_measure", "macro_recall"),
)


def _mean_ratio(
    numerators: NDArray[Any], denominators: NDArray[Any], both_empty: NDArray[Any]
) -> float:
    """As in Mulan, 0/0 is 1 when truth and prediction are both empty, and otherwise 0."""
    return float((numerators / np.maximum(denominators, 1) + both_empty).sum() / both_empty.size)


def _overlap(hits: NDArray[Any], true: NDArray[Any], predicted: NDArray[Any]) -> dict[str, float]:
    both_empty = true + predicted == 0
    return {
        "precision": _mean_ratio(hits, predicted, both_empty),
        "recall": _mean_ratio(hits, true, both_empty),
        "f_measure": _mean_ratio(2 * hits, true + predicted, both_empty),
    }


def prediction_measures(truth: ArrayLike, prediction: ArrayLike) -> dict[str, float]:
    """The measures by example and by label.

    >>> values = prediction_measures([[1, 0]], [[0, 0]])
    >>> values["subset_accuracy"], values["hamming_loss"]
    (0.0, 0.5)
    """
    true, predicted = np.asarray(truth), np.asarray(prediction)
    by_row, by_label = np.empty((3, len(true)), np.int64), np.zeros((3, true.shape[1]), np.int64)
    for rows in row_blocks(*true.shape):
        is_true, is_predicted = true[rows] > 0, predicted[rows] > 0
        # einsum adds up short rows several times as fast as sum does.
        indicators = np.array([is_true & is_predicted, is_true, is_predicted], np.int32)
        by_row[:, rows] = np.einsum("kij->ki", indicators)
        by_label += np.einsum("kij->kj", indicators)
    hits, union = by_row[0], by_row[1] + by_row[2] - by_row[0]
    hamming_loss = float((union - hits).sum() / true.size)
    values = {
        "hamming_loss": hamming_loss,
        "subset_accuracy": float(np.mean(hits == union)),
        "accuracy": _mean_ratio(hits, union, union == 0),
        **_overlap(*by_row),
    }
    for average, counts in (("micro", by_label.sum(axis=1)), ("macro", by_label)):
        values[f"{average}_accuracy"] = 1 - hamming_loss
        values |= {f"{average}_{name}": value for name, value in _overlap(*counts).items()}
    return values


def ranking_measures(truth: ArrayLike, scores: ArrayLike) -> dict[str, float]:
    """Ties count against the learner, and rows with no true label are left out.

    >>> values = ranking_measures([[1, 0, 0]], [[0.2, 0.9, 0.5]])
    >>> round(values["average_precision"], 3), values["coverage"]
    (0.333, 2.0)
    """
    true, values, blocks = np.asarray(truth), np.asarray(scores), []
    for rows in row_blocks(*true.shape):
        is_true, block = true[rows] > 0, values[rows].astype(float, copy=False)
        if len(labelled := np.flatnonzero(np.einsum("ij->i", is_true))):
            blocks.append(_rank_rows(is_true.take(labelled, axis=0), block.take(labelled, axis=0)))
    if not blocks:
        return {"average_precision": 1.0, "coverage": 0.0, "one_error": 0.0, "ranking_loss": 0.0}
    means = {
        name: float(np.concatenate([each[name] for each in blocks]).mean()) for name in blocks[0]
    }
    return means | {"coverage": means["coverage"] - 1}


def _rank_rows(true: NDArray[Any], values: NDArray[Any]) -> dict[str, NDArray[Any]]:
    """Each row's ranking measures, with coverage counted from 1."""
    n_rows, n_labels = true.shape
    # All rows end to end, each from its best score to its worst.
    order = (np.argsort(-values, axis=1) + n_labels * np.arange(n_rows)[:, None]).ravel()
    is_true, ranked = true.take(order), values.take(order)
    ends_tie = np.append(ranked[1:] != ranked[:-1], True)
    ends_tie[n_labels - 1 :: n_labels] = True

    # For each true label: its row, and how many labels, and true ones, score at least as much.
    places = np.flatnonzero(is_true)
    ends = np.flatnonzero(ends_tie)[ends_tie.cumsum(dtype=np.int32)[places] - ends_tie[places]]
    rows = places // n_labels
    n_true = np.bincount(rows)
    firsts = np.cumsum(n_true) - n_true
    rank = ends - rows * n_labels + 1
    true_above = is_true.cumsum(dtype=np.int32)[ends] - firsts[rows]

    false_pairs = np.add.reduceat(rank - true_above, firsts)
    return {
        "average_precision": np.add.reduceat(true_above / rank, firsts) / n_true,
        "coverage": rank[firsts + n_true - 1],
        "one_error": rank[firsts] > true_above[firsts],
        "ranking_loss": false_pairs / np.maximum(n_true * (n_labels - n_true), 1),
    }
