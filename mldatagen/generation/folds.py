"""Stratified folds of generated data, without holding all its labels in memory."""

from collections.abc import Sequence

import numpy as np

from mldatagen.data.stratification import Folds, IterativeStratifier
from mldatagen.generation.blueprint import Blueprint
from mldatagen.messages.problems import input_error
from mldatagen.support.threads import map_in_order
from mldatagen.support.types import Progress

_LABELS_PER_PASS = 1 << 22  # A change would change the folds that a seed gives.


def stratify(
    blueprint: Blueprint, weights: Sequence[int], threads: int, progress: Progress | None = None
) -> Folds:
    """The fold of each row, by its clean labels. Folds get rows in proportion to `weights`."""
    n_rows, n_labels = blueprint.parameters.n_samples, blueprint.parameters.n_labels
    stratifier, folds = IterativeStratifier(weights, n_labels), np.empty(n_rows, np.uint8)
    step = _LABELS_PER_PASS // n_labels
    for start in range(0, n_rows, step):
        blocks = blueprint.block_rows(range(start, min(start + step, n_rows)))
        labels = map_in_order(lambda rows: blueprint.model.draw(rows)[1], blocks, threads)
        folds[start : start + step] = stratifier.assign(np.concatenate(list(labels)))
        if progress:
            progress(0, n_rows)
    if not stratifier.sizes.all():
        raise input_error("empty_fold", "n_samples")
    return folds
