"""Which shape each row is drawn from: a shuffle of the whole file that is never held in memory."""

import numpy as np

from mldatagen.synthesis.grid import Integers
from mldatagen.synthesis.streams import Stream, below

_ROUNDS = 3


class Shuffle:
    """A random permutation of range(size), as a Feistel network over random tables."""

    def __init__(self, stream: Stream, size: int) -> None:
        self._size = size
        self.low_bits = (size.bit_length() + 1) // 2
        self._lows = 1 << self.low_bits
        self._highs = -(-size // self._lows)
        draws = stream.rows(range(_ROUNDS), self._lows + self._highs)
        self._high_steps = below(draws[:, : self._lows], self._highs)
        self._low_masks = below(draws[:, self._lows :], self._lows)

    def __call__(self, positions: Integers) -> Integers:
        high, low = positions >> self.low_bits, positions & (self._lows - 1)
        for steps, masks in zip(self._high_steps, self._low_masks, strict=True):
            high += steps.take(low)
            high -= high // self._highs * self._highs
            low ^= masks.take(high)
        shuffled = (high << self.low_bits) | low
        # The network permutes a slightly larger range; the few that land outside go round again.
        outside = np.flatnonzero(shuffled >= self._size)
        if len(outside):
            shuffled[outside] = self(shuffled[outside])
        return shuffled


class RowOrder:
    """Lines the rows up shape by shape, as `balance` says, and shuffles that line."""

    def __init__(self, stream: Stream, balance: Integers) -> None:
        self._ends = np.cumsum(balance)
        size = int(self._ends[-1])
        self._shuffle = Shuffle(stream, size)
        run_starts = np.arange(0, size, 1 << self._shuffle.low_bits)
        self._owner_of_run = self._ends.searchsorted(run_starts, side="right")

    def owners(self, rows: range) -> Integers:
        places = self._shuffle(np.arange(rows.start, rows.stop))
        # A binary search is slow, and needed only in the runs where one shape gives way to another.
        owners = self._owner_of_run.take(places >> self._shuffle.low_bits)
        later = np.flatnonzero(places >= self._ends.take(owners))
        owners[later] = self._ends.searchsorted(places[later], side="right")
        return owners
