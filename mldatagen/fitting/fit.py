"""`fit_model`: the model of a look-alike, as the manifest holds it."""

import json

import numpy as np
from threadpoolctl import threadpool_limits

from mldatagen.data.conversion import as_dense
from mldatagen.data.dataset import Dataset
from mldatagen.fitting.calibration import calibrate
from mldatagen.fitting.columns import Columns, scaled
from mldatagen.fitting.difficulty import difficulty
from mldatagen.fitting.regression import regress
from mldatagen.generation.grid import UNIT
from mldatagen.generation.lookalike.fitted import COMPARED_STATISTICS
from mldatagen.generation.lookalike.latent import Marginals, Weights
from mldatagen.generation.lookalike.limits import MAX_MODEL_BYTES, check_size
from mldatagen.messages.problems import input_error
from mldatagen.support.types import Floats, Integers, Json, Progress

_ROWS_FITTED, _CELLS_FITTED = 5000, 6_000_000
_ROWS_SCORED, _CELLS_SCORED = 2500, 1_500_000
_PILOT_ROWS, _TREES, _TRIALS = 2000, 20, 12


def fit_model(real: Dataset, progress: Progress | None = None) -> Json:
    """`progress` is called with no rows done, so that it can stop the fit."""
    check_size(len(real), real.X.shape[1], real.Y.shape[1])
    if not real.Y.any():
        raise input_error("no_labels_to_fit", "like")
    with threadpool_limits(1):  # Sums in another order would give another model.
        return _within_limit(_Fit(real, progress).model())


def _within_limit(model: Json) -> Json:
    if len(json.dumps(model)) > MAX_MODEL_BYTES:
        raise input_error("model_too_large", "like", limit=MAX_MODEL_BYTES // 10**6)
    return model


def _as_lists(weights: Weights) -> Json:
    return {name: table.astype(int).tolist() for name, table in vars(weights).items()}


class _Fit:
    def __init__(self, real: Dataset, progress: Progress | None) -> None:
        self._real, self._progress = real, progress
        n_fitted = min(_ROWS_FITTED, _CELLS_FITTED // real.X.shape[1])
        self._rows = np.random.default_rng(0).permutation(len(real))[:n_fitted]
        self._features = scaled(as_dense(real.X[self._rows]))
        self._labels = real.Y[self._rows] != 0
        self._columns = Columns(self._features)
        self._regression = regress(self._features, self._columns.scores, self._labels)
        width = real.X.shape[1] + 10 * real.Y.shape[1]
        self._n_scored = min(len(real), _ROWS_SCORED, max(500, _CELLS_SCORED // width))
        # A score on few rows is noisy, and cheap to repeat.
        self._repeats = int(np.clip(3000 // self._n_scored, 1, 5))

    def model(self) -> Json:
        label_sets = self._label_sets()
        _within_limit(label_sets | _as_lists(self._regression.weights(1, 1)))  # Before the search.
        target = np.mean([self._difficulty(self._features, n) for n in range(self._repeats)], 0)
        settings = calibrate(lambda each: (self._trial(each, seed=1) - target)[:-1], _TRIALS)
        weights, knots = self._weights_and_knots(settings, len(self._rows))
        return {
            **label_sets,
            "confused": round(settings[2] * UNIT),
            "mirrored": round(settings[3] * UNIT),
            **_as_lists(weights),
            "knots": knots,
            "values": self._columns.values,
            "real_statistics": {
                name: getattr(self._real.statistics[0], name) for name in COMPARED_STATISTICS
            },
            "rows_scored": self._n_scored,
            "real_scores": target.round(4).tolist(),
            # On new rows, since the search favours settings that were lucky on its own.
            "synthetic_scores": self._trial(settings, seed=2).round(4).tolist(),
        }

    def _difficulty(self, features: Floats, split: int) -> Floats:
        if self._progress:
            self._progress(0, 1)
        scored = slice(self._n_scored)
        return difficulty(features[scored], self._labels[scored], split, _TREES)

    def _latent(self, weights: Weights, sources: Integers, mirrored: float, seed: int) -> Integers:
        shape = len(sources), weights.draws_per_row
        random = np.random.default_rng(seed)
        draws = random.integers(2**32, size=shape, dtype=np.uint32)
        return weights.latent(
            self._labels[sources],
            self._regression.clusters[sources],
            random.random(len(sources)) < mirrored,
            draws,
        )

    def _weights_and_knots(self, settings: Floats, n_rows: int) -> tuple[Weights, list[list[int]]]:
        weights = self._regression.weights(*settings[:2])
        sources = np.arange(max(n_rows, _PILOT_ROWS)) % len(self._rows)
        return weights, self._columns.knots(self._latent(weights, sources, settings[3], seed=0))

    def _trial(self, settings: Floats, seed: int) -> Floats:
        weights, knots = self._weights_and_knots(settings, self._n_scored)
        marginals, scores = Marginals(knots, self._columns.values), []
        random, rows = np.random.default_rng(seed), np.arange(self._n_scored)
        for split in range(self._repeats):
            is_confused = random.random(len(rows)) < settings[2]
            sources = np.where(is_confused, random.integers(len(self._rows), size=len(rows)), rows)
            latent = self._latent(weights, sources, settings[3], int(random.integers(2**32)))
            scores.append(self._difficulty(marginals(latent).T / UNIT, split))
        means: Floats = np.mean(scores, axis=0)
        return means

    def _label_sets(self) -> Json:
        """Every real label set, and how many of its rows are in each cluster."""
        packed = np.packbits(self._real.Y != 0, axis=1)
        _, firsts, sets = np.unique(packed, axis=0, return_index=True, return_inverse=True)
        # A row that was not fitted takes the cluster of one that was, with its label set if any.
        random, known = np.random.default_rng(0), self._regression.clusters
        order = np.argsort(sets[self._rows], kind="stable")
        starts, ends = (
            sets[self._rows][order].searchsorted(sets, side) for side in ("left", "right")
        )
        unseen = starts == ends
        starts[unseen], ends[unseen] = 0, len(order)
        clusters = known[order[random.integers(starts, ends)]]
        clusters[self._rows] = known
        groups, counts = np.unique(np.column_stack([sets, clusters]), axis=0, return_counts=True)
        return {
            "label_sets": [np.flatnonzero(self._real.Y[row]).tolist() for row in firsts],
            "groups": np.column_stack([groups, counts]).tolist(),
        }
