"""Signs that the published method has given data that no study should rest on."""

from collections.abc import Sequence

import numpy as np

from mldatagen.data.statistics import Statistics
from mldatagen.generation.grid import Coordinates
from mldatagen.messages.problems import Problem

_MIN_MULTI_LABEL_SHARE = 0.02


def single_label(clean: Statistics) -> list[Problem]:
    _, single, *several = clean.rows_by_label_count
    if sum(several) >= _MIN_MULTI_LABEL_SHARE * (single + sum(several)):
        return []
    return [Problem("", "hardly_multi_label", {})]


def mostly_zeros(points: Coordinates) -> list[Problem]:
    share = 1 - np.count_nonzero(points) / points.size
    return [Problem("", "mostly_zeros", {"percent": int(100 * share)})] if share > 0.5 else []


def mostly_false_labels(clean: Statistics, noisy: Sequence[Statistics]) -> list[Problem]:
    for copy in noisy:
        flips = copy.flipped_share * len(clean.label_frequencies)
        added = (flips + copy.cardinality - clean.cardinality) / 2
        if added > copy.cardinality / 2:
            return [Problem("", "mostly_false_labels", {"noise": copy.noise})]
    return []
