"""Exact nearest neighbours, in Mulan's distance. Of equally near rows, the earlier wins.

A float32 matrix product only shortlists, with a margin for its worst error. The shortlist is then
measured in float64, so the answer depends on neither the BLAS library nor the threads.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from mldatagen.inputs.threads import thread_count
from mldatagen.learners.points import Points
from mldatagen.learners.space import Space
from mldatagen.support.blocks import slices
from mldatagen.support.threads import map_in_order
from mldatagen.support.types import Booleans, Features, Integers

_DISTANCES_PER_BLOCK = 1 << 21
_MIN_QUERIES_PER_BLOCK = 128
_MAX_DISTANCES_PER_BLOCK = 1 << 25
_FAR = 1e15  # Its square still fits a float32.
_ROUNDING_ERROR = 2.0**-40


def _queries_per_block(n_points: int) -> int:
    efficient = max(_MIN_QUERIES_PER_BLOCK, _DISTANCES_PER_BLOCK // n_points)
    return max(1, min(efficient, _MAX_DISTANCES_PER_BLOCK // n_points))


def search_bytes(n_points: int) -> int:
    """The memory for the rough distances of two blocks of queries."""
    return 2 * 4 * n_points * min(n_points, _queries_per_block(max(1, n_points)))


class Neighbours:
    def __init__(
        self, features: Features, max_k: int, nominal: Sequence[int], threads: int | None
    ) -> None:
        """An index for finding up to `max_k` neighbours among these rows."""
        self._space = Space(scale=True, nominal=nominal)
        self._threads = thread_count(threads)
        points = self._space.place_training_rows(features)
        self._rows = _without_surplus_copies(points, max_k)
        self._points = points = points if len(self._rows) == len(points) else points[self._rows]
        n_points, n_dimensions = points.dense.shape
        # Point j is in group j % n_groups, so that a group's minimum runs along whole rows.
        self._group_size = max(1, int((n_points / (4 * max_k)) ** 0.5))
        self._n_groups = -(-n_points // self._group_size)
        self._terms = np.zeros((self._n_groups * self._group_size, n_dimensions + 1), np.float32)
        np.multiply(points.dense, -2, out=self._terms[:n_points, :-1])
        self._terms[:n_points, -1] = points.squared_lengths
        self._terms[n_points:, -1] = np.finfo(np.float32).max
        # In few dimensions a tree visits far fewer points than the product does.
        worth_a_tree = points.sparse is None and 0 < n_dimensions <= math.log2(n_points) / 2 - 1
        self._tree = KDTree(points.dense, balanced_tree=False) if worth_a_tree else None

    def of(self, features: Features, k: int) -> Integers:
        """For each row, the training rows nearest to it; (n_rows, k), nearest first."""
        nearest = np.empty((features.shape[0], k), np.int64)

        def fill(rows: slice) -> None:
            queries = self._space.place(features[rows])
            queries.clip(_FAR)
            nearest[rows] = self._rows.take(self._search(queries, k))

        # A block holds its queries' distances, and also their coordinates.
        step = _queries_per_block(max(self._terms.shape))
        list(map_in_order(fill, slices(len(nearest), step), self._threads))
        return nearest

    def _search(self, queries: Points, k: int) -> Integers:
        if self._tree is None:
            return self._compare_with_all(queries, k)
        distances, found = self._tree.query(queries.dense, k + 1)
        nearest: Integers = found[:, :k]
        # A tree breaks ties as it pleases.
        tied = (distances[:, 1:] <= distances[:, :-1] * (1 + 1e-9)).any(axis=1)
        if tied.any():
            nearest[tied] = self._compare_with_all(queries[tied], k)
        return nearest

    def _compare_with_all(self, queries: Points, k: int) -> Integers:
        query_of, point_of = self._shortlist(queries, k)
        distances = queries.squared_distances(query_of, self._points, point_of)
        order = np.lexsort((distances, query_of))
        distances, point_of = distances[order], point_of[order]
        firsts = query_of.searchsorted(np.arange(len(queries)))
        # Distances that differ by rounding alone are ties.
        farther = np.append(True, distances[1:] > distances[:-1] * (1 + _ROUNDING_ERROR))
        farther[firsts] = True
        ranked = np.sort(farther.cumsum() * len(self._points) + point_of)
        nearest: Integers = ranked[firsts[:, None] + np.arange(k)] % len(self._points)
        return nearest

    def _shortlist(self, queries: Points, k: int) -> tuple[Integers, Integers]:
        """Pairs of query and point, in order of query, that include each query's k nearest."""
        extended = np.ones((len(queries), self._terms.shape[1]), np.float32)
        extended[:, :-1] = queries.dense
        lengths = queries.squared_lengths
        # Squared distances, less the query's own squared length.
        rough = extended @ self._terms.T
        queries.add_sparse_products(self._points, -2, rough)
        rough = rough.reshape(len(queries), self._group_size, self._n_groups)
        minima = rough.min(axis=1)
        reached = np.partition(minima, k - 1, axis=1)[:, k - 1]  # By at least k points.
        error = (
            (self._terms.shape[1] + 5) * 2.0**-23 * (8 * lengths + 6 * np.abs(reached + lengths))
        )
        bound = (reached + error + 1e-30).astype(np.float32)
        query_of, group_of = np.divmod(np.flatnonzero(minima <= bound[:, None]), self._n_groups)
        near = rough[query_of, :, group_of] <= bound[query_of, None]
        pair, place = np.divmod(np.flatnonzero(near), self._group_size)
        return query_of[pair], place * self._n_groups + group_of[pair]


def _without_surplus_copies(points: Points, max_k: int) -> Integers:
    """Later copies of a row can never be among the nearest, and would swell every shortlist."""
    hashes = points.hashes()
    order = np.argsort(hashes, kind="stable")
    alike = np.flatnonzero(np.diff(hashes[order]) == 0)
    starts_run = np.ones(len(points), np.bool_)
    starts_run[alike + 1] = points.squared_distances(order[alike], points, order[alike + 1]) > 0
    places = np.arange(len(points))
    copies_before = places - np.maximum.accumulate(places * starts_run)
    return np.sort(order[copies_before < max_k])


def votes(labels: Booleans, neighbours: Integers) -> NDArray[np.int16]:
    """How many of each row's neighbours have each label."""
    counts = np.zeros((len(neighbours), labels.shape[1]), np.int16)
    for column in neighbours.T:
        counts += labels.take(column, axis=0)
    return counts
