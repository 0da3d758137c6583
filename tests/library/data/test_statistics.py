from collections import Counter
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import gmean

from mldatagen import generate, load
from mldatagen.data import label_sets, statistics
from mldatagen.support import blocks
from tests import needs


@given(st.integers(2, 200), st.integers(1, 600), st.floats(0.01, 0.9), st.booleans())
@pytest.mark.slow
def test_statistics_match_their_definitions(n_labels, n_rows, density, spilling):
    labels = np.random.default_rng(n_rows).random((n_rows, n_labels)) < density
    labels = np.vstack([labels, labels[::3], np.ones((1, n_labels), bool)])
    with (
        mock.patch.object(label_sets, "BYTES_IN_MEMORY", 500 if spilling else 10**9),
        mock.patch.object(blocks, "VALUES_PER_BLOCK", 3000),
    ):
        found = statistics.describe_labels(labels)
    counts, sizes = labels.sum(axis=0), Counter(labels.sum(axis=1))
    assert found.distinct_label_sets == len(set(map(tuple, labels)))
    assert found.cardinality == pytest.approx(labels.sum(axis=1).mean())
    assert found.density == pytest.approx(labels.mean())
    assert found.mean_ir == pytest.approx(np.mean([max(counts) / count for count in counts]))
    assert found.label_frequencies == pytest.approx(labels.mean(axis=0))
    assert found.rows_by_label_count == [sizes[size] for size in range(n_labels + 1)]

    ratios = max(counts) / counts
    scumbles = [1 - gmean(ratios[row]) / ratios[row].mean() for row in labels if row.any()]
    assert found.imbalance_ratios == pytest.approx(ratios)
    assert found.scumble == pytest.approx(sum(scumbles) / len(labels), abs=1e-8)
    sets = Counter(tuple(np.flatnonzero(row)) for row in labels)
    assert [(sets[tuple(top["labels"])], top["rows"]) for top in found.top_label_sets] == [
        (rows, rows) for _, rows in sets.most_common(10) if rows > 1
    ]
    shown = labels[:, found.cooccurrence["labels"]].astype(int)
    assert found.cooccurrence["rows"] == (shown.T @ shown).tolist()
    assert sorted(shown.sum(axis=0)) == sorted(counts)[-30:]


def test_statistics_match_mulans_for_the_original_tools_file():
    rows = needs.reference_data("original/toyml.arff").read_text().split("@DATA")[1].split()
    found = statistics.describe_labels(np.array([row.split(",")[-5:] for row in rows]) == "1")
    assert (found.cardinality, found.density, found.distinct_label_sets) == (2, 0.4, 18)
    assert found.label_frequencies == [0.17, 0.78, 0.19, 0.69, 0.17]
    assert found.rows_by_label_count == [0, 32, 37, 30, 1, 0]


def test_flipped_share_is_the_measured_one():
    data = generate("hypercubes", n_relevant=2, n_labels=5, n_samples=300, noise=0.2, seed=1)
    assert data.statistics[0].flipped_share == 0
    assert data.statistics[0.2].flipped_share == (data.noisy[0.2] != data.Y).mean()


@pytest.mark.parametrize(
    ("name", "scumble"), [("emotions", 0.011), ("yeast", 0.104), ("medical", 0.047)]
)
def test_scumble_matches_the_published_figures(name, scumble):
    train, test = (needs.reference_data(f"mulan/{name}-{part}.arff") for part in ("train", "test"))
    assert round(load(train, test=test).statistics[0].scumble, 3) == scumble


def test_a_label_that_never_occurs_has_no_ratio():
    found = statistics.describe_labels(np.array([[1, 0, 1], [1, 0, 0], [0, 0, 0]], bool))
    assert (found.imbalance_ratios, found.mean_ir) == ([1, None, 2], 1.5)
    assert found.scumble == pytest.approx((1 - 2**0.5 / 1.5) / 3)
