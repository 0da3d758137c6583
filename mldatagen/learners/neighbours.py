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
from mldatagen.messages.problems import input_error
from mldatagen.support.threads import map_in_order
from mldatagen.support.types import Booleans, Floats, Integers

_DISTANCES_PER_BLOCK = 1 << 21
_MIN_QUERIES_PER_BLOCK = 128
_GAPS_PER_BLOCK = 1 << 18
_FAR = 1e15  # Its square still fits a float32.
_BITS_OF_ROUNDING_ERROR = 12


class Scaling:
    """Numeric features span 1 over the training rows; different nominal values lie 1 apart."""

    def __init__(self, features: Floats, nominal: Sequence[int]) -> None:
        columns = range(features.shape[1])
        if any(isinstance(each, bool | np.bool_) or each not in columns for each in nominal):
            raise input_error("bad_nominal", "nominal", most=columns[-1])
        self._categories = {column: np.unique(features[:, column]) for column in nominal}
        span = np.ptp(features, axis=0)
        span[list(nominal)] = 0
        self._numeric = np.flatnonzero(span > 0)
        self._span = span[self._numeric]
        self._middle = features.mean(axis=0)[self._numeric]

    def __call__(self, features: Floats) -> Floats:
        parts = [((features.take(self._numeric, axis=1) - self._middle) / self._span)]
        for column, values in self._categories.items():
            matches = features[:, column, None] == values
            # With two values one column will do. An unseen value is equally far from all.
            parts.append(matches @ [[0.5], [-0.5]] if len(values) == 2 else matches * 0.5**0.5)
        points: Floats = np.hstack(parts).clip(-_FAR, _FAR)
        return points


class Neighbours:
    def __init__(
        self, features: Floats, max_k: int, nominal: Sequence[int], threads: int | None
    ) -> None:
        """An index for finding up to `max_k` neighbours among these rows."""
        self._scale = Scaling(features, nominal)
        self._threads = thread_count(threads)
        points = self._scale(features)
        self._rows = _without_surplus_copies(points, max_k)
        self._points = points[self._rows]
        n_points, n_dimensions = self._points.shape
        # Point j is in group j % n_groups, so that a group's minimum runs along whole rows.
        self._group_size = max(1, int((n_points / (4 * max_k)) ** 0.5))
        self._n_groups = -(-n_points // self._group_size)
        self._terms = np.zeros((self._n_groups * self._group_size, n_dimensions + 1), np.float32)
        self._terms[:n_points, :-1] = -2 * self._points
        self._terms[:n_points, -1] = np.einsum("ij,ij->i", self._points, self._points)
        self._terms[n_points:, -1] = np.finfo(np.float32).max
        # In few dimensions a tree visits far fewer points than the product does.
        worth_a_tree = 0 < n_dimensions <= math.log2(n_points) / 2 - 1
        self._tree = KDTree(self._points, balanced_tree=False) if worth_a_tree else None

    def of(self, features: Floats, k: int) -> Integers:
        """For each row, the training rows nearest to it; (n_rows, k), nearest first."""
        step = max(_MIN_QUERIES_PER_BLOCK, _DISTANCES_PER_BLOCK // len(self._terms))
        blocks = [features[start : start + step] for start in range(0, len(features), step)]
        found = map_in_order(
            lambda block: self._search(self._scale(block), k), blocks, self._threads
        )
        rows: Integers = self._rows.take(np.concatenate(list(found)))
        return rows

    def _search(self, queries: Floats, k: int) -> Integers:
        if self._tree is None:
            return self._compare_with_all(queries, k)
        distances, found = self._tree.query(queries, k + 1)
        nearest: Integers = found[:, :k]
        # A tree breaks ties as it pleases.
        tied = (distances[:, 1:] <= distances[:, :-1] * (1 + 1e-9)).any(axis=1)
        if tied.any():
            nearest[tied] = self._compare_with_all(queries[tied], k)
        return nearest

    def _compare_with_all(self, queries: Floats, k: int) -> Integers:
        query_of, point_of = self._shortlist(queries, k)
        distances = np.empty(len(query_of))
        step = max(1, _GAPS_PER_BLOCK // self._terms.shape[1])
        for start in range(0, len(distances), step):
            some = slice(start, start + step)
            gaps = queries.take(query_of[some], axis=0) - self._points.take(point_of[some], axis=0)
            np.einsum("ij,ij->i", gaps, gaps, out=distances[some])
        # Distances that differ by rounding alone are ties.
        half = 1 << (_BITS_OF_ROUNDING_ERROR - 1)
        rounded = (distances.view(np.int64) + half) >> _BITS_OF_ROUNDING_ERROR
        order = np.lexsort((point_of, rounded, query_of))
        firsts = query_of.searchsorted(np.arange(len(queries)))
        nearest: Integers = point_of[order[firsts[:, None] + np.arange(k)]]
        return nearest

    def _shortlist(self, queries: Floats, k: int) -> tuple[Integers, Integers]:
        """Pairs of query and point, in order of query, that include each query's k nearest."""
        extended = np.ones((len(queries), self._terms.shape[1]), np.float32)
        extended[:, :-1] = queries
        lengths = np.einsum("ij,ij->i", queries, queries)
        # Squared distances, less the query's own squared length.
        rough = (extended @ self._terms.T).reshape(len(queries), self._group_size, self._n_groups)
        minima = rough.min(axis=1)
        reached = np.partition(minima, k - 1, axis=1)[:, k - 1]  # By at least k points.
        error = (
            (self._terms.shape[1] + 4) * 2.0**-23 * (8 * lengths + 6 * np.abs(reached + lengths))
        )
        bound = (reached + error + 1e-30).astype(np.float32)
        query_of, group_of = np.divmod(np.flatnonzero(minima <= bound[:, None]), self._n_groups)
        near = rough[query_of, :, group_of] <= bound[query_of, None]
        pair, place = np.divmod(np.flatnonzero(near), self._group_size)
        return query_of[pair], place * self._n_groups + group_of[pair]


def _without_surplus_copies(points: Floats, max_k: int) -> Integers:
    """Later copies of a row can never be among the nearest, and would swell every shortlist."""
    weights = np.random.PCG64(0).random_raw(points.shape[1]) | np.uint64(1)
    words = points.view(np.uint64)
    order = np.argsort((words ^ (words >> np.uint64(32))) @ weights, kind="stable")
    in_order = points[order]
    starts_run = np.concatenate([[True], (in_order[1:] != in_order[:-1]).any(axis=1)])
    places = np.arange(len(points))
    copies_before = places - np.maximum.accumulate(places * starts_run)
    return np.sort(order[copies_before < max_k])


def votes(labels: Booleans, neighbours: Integers) -> NDArray[np.int16]:
    """How many of each row's neighbours have each label."""
    counts = np.zeros((len(neighbours), labels.shape[1]), np.int16)
    for column in neighbours.T:
        counts += labels.take(column, axis=0)
    return counts
