from collections import Counter
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mldatagen import generate, label_sets, statistics
from tests import needs


@given(st.integers(2, 200), st.integers(1, 600), st.floats(0.01, 0.9), st.booleans())
def test_statistics_match_their_definitions(n_labels, n_rows, density, spilling):
    labels = np.random.default_rng(n_rows).random((n_rows, n_labels)) < density
    labels = np.vstack([labels, labels[::3], np.ones((1, n_labels), bool)])
    with (
        mock.patch.object(label_sets, "BYTES_IN_MEMORY", 500 if spilling else 10**9),
        mock.patch.object(statistics, "_LABELS_AT_ONCE", 3000),
    ):
        found = statistics.describe_labels(labels)
    counts, sizes = labels.sum(axis=0), Counter(labels.sum(axis=1))
    assert found.distinct_label_sets == len(set(map(tuple, labels)))
    assert found.cardinality == pytest.approx(labels.sum(axis=1).mean())
    assert found.density == pytest.approx(labels.mean())
    assert found.mean_ir == pytest.approx(np.mean([max(counts) / count for count in counts]))
    assert found.label_frequencies == pytest.approx(labels.mean(axis=0))
    assert found.rows_by_label_count == [sizes[size] for size in range(n_labels + 1)]


def test_statistics_match_mulans_for_the_original_tools_file():
    rows = needs.reference_data("original/toyml.arff").read_text().split("@data")[1].split()
    found = statistics.describe_labels(np.array([row.split(",")[-5:] for row in rows]) == "1")
    assert (found.cardinality, found.density, found.distinct_label_sets) == (2, 0.4, 18)
    assert found.label_frequencies == [0.17, 0.78, 0.19, 0.69, 0.17]
    assert found.rows_by_label_count == [0, 32, 37, 30, 1, 0]


def test_flipped_share_is_the_measured_one():
    data = generate("hypercubes", n_relevant=2, n_labels=5, n_samples=300, noise=0.2, seed=1)
    assert data.statistics[0].flipped_share == 0
    assert data.statistics[0.2].flipped_share == (data.noisy[0.2] != data.Y).mean()
