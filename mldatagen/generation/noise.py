"""Noisy copies of the labels."""

import math
from collections.abc import Sequence

import numpy as np

from mldatagen.generation.blocks import cut_into_blocks
from mldatagen.generation.grid import Coordinates
from mldatagen.generation.parameters import Parameters
from mldatagen.generation.strategy import Model
from mldatagen.generation.streams import Purpose, Streams, with_chance
from mldatagen.support.types import Booleans, Floats

# Boundary noise is calibrated on the first rows. A change would change the data that seeds give.
_CALIBRATION_CELLS, _MIN_CALIBRATION_ROWS = 1 << 19, 100


class LabelNoise:
    """All levels use the same draws, so what a lower level changes, a higher one changes too."""

    def __init__(self, parameters: Parameters, model: Model, streams: Streams) -> None:
        self._levels, self._kind = parameters.noisy_levels, parameters.noise_model
        self._model, self._stream = model, streams.of(Purpose.NOISE)
        if self._levels and self._kind == "swap":
            self._donors = model.independent(streams.branch(Purpose.SWAP_DONORS))
        if self._levels and self._kind == "boundary":
            self._reaches = _reaches(_first_gaps(parameters, model), self._levels)

    def noisy_copies(
        self, rows: range, points: Coordinates, clean: Booleans
    ) -> dict[float, Booleans]:
        if not self._levels:
            return {}
        if self._kind == "swap":
            draws, others = self._stream.rows(rows, 1), self._donors.draw(rows)[1]
            changes = clean ^ others
            return {level: clean ^ (changes & with_chance(draws, level)) for level in self._levels}
        draws = self._stream.rows(rows, clean.shape[1])
        if self._kind == "boundary":
            keys = self._model.surface_gaps(points)
            keys *= draws
            return {level: clean ^ (keys < reach * 2**32) for level, reach in self._reaches.items()}
        change = {"flip": np.logical_xor, "missing": np.greater, "extra": np.logical_or}[self._kind]
        return {level: change(clean, with_chance(draws, level)) for level in self._levels}


def _first_gaps(parameters: Parameters, model: Model) -> Floats:
    width = parameters.n_relevant + parameters.n_labels
    n_rows = min(parameters.n_samples, max(_MIN_CALIBRATION_ROWS, _CALIBRATION_CELLS // width))
    blocks = cut_into_blocks(range(n_rows), width)
    return np.concatenate([model.surface_gaps(model.points(rows)).ravel() for rows in blocks])


def _reaches(gaps: Floats, levels: Sequence[float]) -> dict[float, float]:
    """For each level, the t at which the chance of a flip, min(1, t / gap), averages that level."""
    gaps = np.sort(gaps)
    inverse_tails = np.add.accumulate(1 / gaps[::-1])[::-1]
    flips_at_each_gap = np.arange(len(gaps)) + gaps * inverse_tails
    reaches = {}
    for level in levels:
        flips = level * len(gaps)
        n_certain = min(int(np.count_nonzero(flips_at_each_gap < flips)), len(gaps) - 1)
        reaches[level] = (flips - n_certain) / inverse_tails[n_certain] if level < 1 else math.inf
    return reaches
