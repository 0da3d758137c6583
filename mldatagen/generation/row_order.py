"""Which shape each row is drawn from: a shuffle of the whole file that is never held in memory."""

import numpy as np

from mldatagen.generation.streams import Stream, integers_below
from mldatagen.support.types import Integers

_ROUNDS = 3


class Shuffle:
    """A random permutation of range(size), as a Feistel network over random tables."""

    def __init__(self, stream: Stream, size: int) -> None:
        self._size = size
        self.low_bits = (size.bit_length() + 1) // 2
        self._lows = 1 << self.low_bits
        self._highs = -(-size // self._lows)
        draws = stream.rows(range(_ROUNDS), self._lows + self._highs)
        self._high_steps = integers_below(draws[:, : self._lows], self._highs)
        self._low_masks = integers_below(draws[:, self._lows :], self._lows)

    def __call__(self, positions: Integers) -> Integers:
        high, low = positions >> self.low_bits, positions & (self._lows - 1)
        for steps, masks in zip(self._high_steps, self._low_masks, strict=True):
            high += steps.take(low)
            high -= high // self._highs * self._highs
            low ^= masks.take(high)
        shuffled = (high << self.low_bits) | low
        # The network permutes a slightly larger range, so results outside ours are permuted again.
        outside = np.flatnonzero(shuffled >= self._size)
        if len(outside):
            shuffled[outside] = self(shuffled[outside])
        return shuffled


class RowOrder:
    """Lists the rows shape by shape, as many of each as `balance` says, and shuffles the list."""

    def __init__(self, stream: Stream, balance: Integers) -> None:
        self._ends = np.cumsum(balance)
        size = int(self._ends[-1])
        self._shuffle = Shuffle(stream, size)
        run_starts = np.arange(0, size, 1 << self._shuffle.low_bits)
        self._shape_of_run = self._ends.searchsorted(run_starts, side="right")

    def source_shapes(self, rows: range) -> Integers:
        positions = self._shuffle(np.arange(rows.start, rows.stop))
        # A table gives the shape at the start of each run of positions. The slower binary search
        # is needed only for the runs in which the shape changes.
        source_shapes = self._shape_of_run.take(positions >> self._shuffle.low_bits)
        later = np.flatnonzero(positions >= self._ends.take(source_shapes))
        source_shapes[later] = self._ends.searchsorted(positions[later], side="right")
        return source_shapes


class IndependentOrder:
    """Each row's shape is drawn on its own, in proportion to `balance`. There is no last row."""

    def __init__(self, stream: Stream, balance: Integers) -> None:
        self._stream, self._ends = stream, np.cumsum(balance) / int(balance.sum()) * 2.0**32

    def source_shapes(self, rows: range) -> Integers:
        return self._ends.searchsorted(self._stream.rows(rows, 1).ravel(), side="right")
