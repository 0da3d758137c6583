"""Iterative stratification (Sechidis, Tsoumakas and Vlahavas, 2011), a chunk of rows at a time.

The rarest label's rows are dealt first, each to the fold that is owed most of that label. What a
fold is still owed carries over to the next chunk. All of this is part of what a seed means.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mldatagen.parallel import Progress, map_in_order
from mldatagen.problems import refusal
from mldatagen.synthesis.blueprint import Blueprint
from mldatagen.synthesis.grid import Flags, Integers

Folds = NDArray[np.uint8]

_LABELS_IN_A_CHUNK = 1 << 22


def stratify(
    blueprint: Blueprint, weights: Sequence[int], threads: int, progress: Progress
) -> Folds:
    """The fold of each row, by its clean labels. Folds get rows in proportion to `weights`."""
    n_rows, n_labels = blueprint.parameters.n_samples, blueprint.parameters.n_labels
    dealer, folds = Dealer(weights, n_labels), np.empty(n_rows, np.uint8)
    step = _LABELS_IN_A_CHUNK // n_labels
    for start in range(0, n_rows, step):
        blocks = blueprint.block_rows(range(start, min(start + step, n_rows)))
        labels = map_in_order(lambda rows: blueprint.label(blueprint.points(rows)), blocks, threads)
        folds[start : start + step] = dealer.deal(np.concatenate(list(labels)))
        progress(0, n_rows)
    if not dealer.sizes.all():
        raise refusal("empty_fold", "n_samples")
    return folds


class Dealer:
    def __init__(self, weights: Sequence[int], n_labels: int) -> None:
        self._weights, self._row = np.array(weights), sum(weights)
        # In units of which one row is `_row`, so that all stays whole.
        self._owed = np.zeros((len(weights), n_labels), np.int64)
        self.sizes = np.zeros(len(weights), np.int64)

    def deal(self, labels: Flags) -> Folds:
        """Each row must have a label."""
        # With equal label sets side by side, dealing in turns spreads the other labels evenly too.
        order = np.lexsort(np.packbits(labels, axis=1).T)
        by_label = np.ascontiguousarray(labels[order].T)
        left, waiting = np.count_nonzero(by_label, axis=1), np.ones(len(labels), np.bool_)
        self._owed += np.outer(self._weights, left)
        folds = np.empty(len(labels), np.uint8)
        while left.any():
            label = np.where(left > 0, left, len(labels) + 1).argmin()
            rows = np.flatnonzero(by_label[label] & waiting)
            shares = self._shares(self._owed[:, label], len(rows))
            turns = np.concatenate([(np.arange(share) + 0.5) / max(share, 1) for share in shares])
            dealt = np.arange(len(shares)).repeat(shares)[turns.argsort(kind="stable")]
            for fold in np.flatnonzero(shares):
                received = np.count_nonzero(by_label.take(rows[dealt == fold], axis=1), axis=1)
                self._owed[fold] -= self._row * received
                left -= received
            folds[order[rows]], waiting[rows] = dealt, False
            self.sizes += shares
        return folds

    def _shares(self, owed: Integers, n_rows: int) -> Integers:
        """As if each row went to the fold owed most and, among equals, to the emptiest."""
        shares = np.maximum(owed // self._row, 0)
        while surplus := shares.sum() - n_rows:
            fullness = (self.sizes + shares) / self._weights
            neediest = np.lexsort((fullness, shares * self._row - owed))
            if surplus < 0:
                shares[neediest[0]] += 1
            else:
                shares[neediest[shares[neediest] > 0][-1]] -= 1
        return shares
