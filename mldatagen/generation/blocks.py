"""Data is made in blocks of rows, and does not depend on where the blocks are cut."""

import math
from dataclasses import dataclass

import numpy as np

from mldatagen.generation.grid import UNIT, Coordinates
from mldatagen.support.types import Booleans, Floats

# Large enough to hide Python's cost per call, small enough to stay in the processor's cache.
CELLS_PER_BLOCK = 1 << 19


@dataclass(frozen=True)
class Block:
    features: Coordinates  # (rows, n_features), in millionths
    labels: dict[float, Booleans]  # (rows, n_labels) for each noise level; the clean ones at 0

    def values(self, out: Floats | None = None) -> Floats:
        """The features as ordinary numbers, in row-major order."""
        out = np.empty(self.features.shape) if out is None else out
        out[:] = self.features
        out /= UNIT
        return out


def cut_into_blocks(rows: range, n_columns: int) -> list[range]:
    step = math.ceil(len(rows) / math.ceil(len(rows) * n_columns / CELLS_PER_BLOCK))
    return [rows[start : start + step] for start in range(0, len(rows), step)]
