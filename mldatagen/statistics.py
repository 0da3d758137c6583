"""The statistics of a label matrix, computed from the counts of its label sets."""

from contextlib import closing
from dataclasses import dataclass

import numpy as np

from mldatagen.label_sets import LabelSetCounter, Tally, tally
from mldatagen.synthesis.grid import Flags, Integers

_BITS_OF_BYTE = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little")
_LABELS_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class Statistics:
    """One copy of the labels: the clean one when `noise` is 0."""

    noise: float
    cardinality: float
    density: float
    distinct_label_sets: int
    mean_ir: float
    flipped_share: float
    label_frequencies: list[float]
    rows_by_label_count: list[int]


def _byte_codes(sets: Tally, n_labels: int) -> Integers:
    """Each set as one code for each eight labels: 256 × the byte's position + its value."""
    n_bytes = -(-n_labels // 8)
    return sets.sets.view(np.uint8)[:, :n_bytes] + 256 * np.arange(n_bytes)


def _label_counts(sets: Tally, n_labels: int) -> Integers:
    codes = _byte_codes(sets, n_labels)
    n_bytes = codes.shape[1]
    rows_by_code = np.bincount(codes.ravel(), sets.counts.repeat(n_bytes), 256 * n_bytes)
    counts: Integers = (rows_by_code.reshape(-1, 256) @ _BITS_OF_BYTE).astype(np.int64)
    return counts.ravel()[:n_labels]


def summarise(
    counter: LabelSetCounter, n_labels: int, noise: float = 0.0, flips: int = 0
) -> Statistics:
    label_counts = np.zeros(n_labels, np.int64)
    rows_by_size = np.zeros(n_labels + 1, np.int64)
    distinct = 0
    for sets in counter.distinct():
        distinct += len(sets.counts)
        label_counts += _label_counts(sets, n_labels)
        sizes = np.bitwise_count(sets.sets).sum(axis=1, dtype=np.int64)
        rows_by_size += np.bincount(sizes, sets.counts, n_labels + 1).astype(np.int64)
    n_rows, n_present = int(rows_by_size.sum()), int(label_counts.sum())
    occurring = label_counts[label_counts > 0]
    return Statistics(
        noise=noise,
        cardinality=n_present / n_rows,
        density=n_present / (n_rows * n_labels),
        distinct_label_sets=distinct,
        mean_ir=float(np.mean(occurring.max() / occurring)) if n_present else 1.0,
        flipped_share=flips / (n_rows * n_labels),
        label_frequencies=(label_counts / n_rows).tolist(),
        rows_by_label_count=rows_by_size.tolist(),
    )


def describe_labels(labels: Flags, noise: float = 0.0, flips: int = 0) -> Statistics:
    """The statistics of labels that are already in memory."""
    step = max(1, _LABELS_AT_ONCE // labels.shape[1])
    with closing(LabelSetCounter()) as counter:
        for start in range(0, len(labels), step):
            counter.add(tally(labels[start : start + step]))
        return summarise(counter, labels.shape[1], noise, flips)
