"""Random bits, addressed by purpose and row.

A change to anything here would change the data that users' seeds give. Only the raw
output of PCG64 is used, which NumPy promises to keep, unlike its distributions. Each row takes a
fixed number of bits, so blocks can be cut anywhere and drawn in any order.
"""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from mldatagen.support.types import Floats, Integers

Draws = NDArray[np.uint32]


class Purpose(IntEnum):
    RADII = 0
    CENTERS = 1
    ORDER = 2
    POINTS = 3
    IRRELEVANT = 4
    REDUNDANT = 5
    NOISE = 6
    FOLDS = 7
    PILOT = 8
    SWEEP = 9


class Stream:
    """An endless table of uniform 32-bit draws."""

    def __init__(self, seed: int, purpose: Purpose) -> None:
        self._seed = np.random.SeedSequence(seed, spawn_key=(int(purpose),))

    def rows(self, rows: range, width: int) -> Draws:
        """Those rows of the table when it is `width` draws wide; shape (len(rows), width)."""
        words, skipped = divmod(rows.start * width, 2)
        size = len(rows) * width
        bits = np.random.PCG64(self._seed)
        bits.advance(words)
        draws = bits.random_raw((skipped + size + 1) // 2).astype("<u8", copy=False).view("<u4")
        return draws[skipped : skipped + size].reshape(len(rows), width)

    def first(self, count: int) -> Draws:
        return self.rows(range(1), count).ravel()


def integers_below(draws: Draws, bound: int | Integers) -> Integers:
    """Uniform integers in [0, bound), for bounds under 2³¹."""
    scaled = draws.astype(np.int64, order="C")
    scaled *= bound
    scaled >>= 32
    return scaled


def signed_uniform(draws: Draws) -> Floats:
    """Uniform numbers strictly between -1 and 1."""
    numbers = draws.view("<i4").astype(np.float64, order="C")
    numbers += 0.5
    numbers *= 2.0**-31
    return numbers
