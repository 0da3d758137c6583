"""The search for the settings at which a look-alike is as hard as the real data set."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import lsq_linear

from mldatagen.support.types import Floats

# The factors on the labels' weights and the clusters' means; the shares confused and mirrored.
_START = np.array([1.0, 1.0, 0.05, 0.05])
_STEPS = np.array([0.4, 0.4, 0.15, 0.1])
_LOWEST, _HIGHEST = np.array([0, 0, 0, 0]), np.array([4, 4, 0.9, 0.5])
_DAMPING, _CLOSE_ENOUGH = 0.01, 0.008


def calibrate(gaps_at: Callable[[Floats], Floats], trials: int) -> Floats:
    """Gauss–Newton steps. The gaps are noisy, so slopes are fitted to all the trials nearby."""
    tried = [_START, *(_START + np.diag(_STEPS))]
    gaps = list(map(gaps_at, tried))
    while True:
        best = int(np.argmin(np.square(gaps).sum(axis=1)))
        if len(tried) >= trials or np.abs(gaps[best]).max() < _CLOSE_ENOUGH:
            settings: Floats = tried[best]
            return settings
        moves = (np.array(tried) - tried[best]) / _STEPS
        nearness = 1 / (0.5 + np.square(moves).sum(axis=1, keepdims=True))
        slopes = np.linalg.lstsq(moves * nearness, (np.array(gaps) - gaps[best]) * nearness)[0].T
        reach = 2 * 0.6 ** (len(tried) - 1 - max(best, len(_STEPS)))  # It shrinks after a miss.
        bounds = (np.array([_LOWEST, _HIGHEST]) - tried[best]) / _STEPS
        step = lsq_linear(
            np.vstack([slopes, _DAMPING * np.eye(len(_STEPS))]),
            np.concatenate([-gaps[best], np.zeros(len(_STEPS))]),
            tuple(bounds.clip(-reach, reach)),
        ).x
        tried.append(tried[best] + step * _STEPS)
        gaps.append(gaps_at(tried[-1]))
