"""Points outside every label's shape, by rejection."""

from collections.abc import Callable

import numpy as np

from mldatagen.generation.blocks import cut_into_blocks
from mldatagen.generation.grid import Coordinates
from mldatagen.generation.streams import Retries, Stream
from mldatagen.messages.problems import input_error
from mldatagen.support.types import Booleans, Integers

# From a stream and rows: candidate points, and whether each is free of labels.
Candidates = Callable[[Stream, range], tuple[Coordinates, Booleans]]

# There must be room for one point in 200, or drawing would take too long.
_PILOT_ROWS, _MIN_FREE = 4000, 20
_CELLS_PER_ROUND = 1 << 16


def check_room(candidates: Candidates, stream: Stream, n_columns: int) -> None:
    n_free = 0
    for rows in cut_into_blocks(range(_PILOT_ROWS), 50 * n_columns):
        n_free += int(np.count_nonzero(candidates(stream, rows)[1]))
        if n_free >= _MIN_FREE:
            return
    raise input_error("no_room_for_unlabelled", "unlabelled")


def draw_unlabelled(
    candidates: Candidates, stream: Stream, rows: Integers, n_relevant: int, n_labels: int
) -> Coordinates:
    """Each row's first free candidate, however many are tried at a time."""
    points = np.empty((n_relevant, len(rows)), np.int32)
    pending, n_tried = np.arange(len(rows)), 0
    while len(pending):
        affordable = _CELLS_PER_ROUND // (len(pending) * (n_relevant + n_labels))
        n_each = max(1, min(n_tried, affordable))
        attempts = np.tile(np.arange(n_tried, n_tried + n_each), len(pending))
        retries = Retries(stream, rows[pending].repeat(n_each), attempts)
        tried, is_free = candidates(retries, range(len(attempts)))
        is_free = is_free.reshape(len(pending), n_each)
        found = np.flatnonzero(is_free.any(axis=1))
        points[:, pending[found]] = tried[:, found * n_each + is_free[found].argmax(axis=1)]
        pending, n_tried = np.delete(pending, found), n_tried + n_each
    return points
