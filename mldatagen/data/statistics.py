"""The statistics of a label matrix, from running totals over blocks of its rows."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mldatagen.data.label_sets import LabelSetCounter, LabelSetCounts, count_label_sets
from mldatagen.messages.language import Language, translatable
from mldatagen.support.blocks import row_blocks
from mldatagen.support.types import Booleans, Floats, Integers, Labels

TOP_LABEL_SETS = 10
LABELS_IN_COOCCURRENCE = 30
_BITS_OF_BYTE = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little")

STATISTIC_TITLES = {
    "cardinality": translatable("Cardinality"),
    "density": translatable("Density"),
    "distinct_label_sets": translatable("Distinct label sets"),
    "mean_ir": translatable("Mean imbalance ratio (MeanIR)"),
    "scumble": "SCUMBLE",
    "flipped_share": translatable("Share of labels flipped"),
}


def copy_title(noise: float, language: Language) -> str:
    """The title of the clean or a noisy copy of the labels."""
    if noise:
        return language.translate("Noise {noise}", noise=noise)
    return language.translate("No noise")


@dataclass(frozen=True)
class Statistics:
    """The statistics of one copy of the labels, the clean one if `noise` is 0.

    Labels are numbered from 0.
    """

    noise: float
    cardinality: float
    density: float
    distinct_label_sets: int
    mean_ir: float
    scumble: float
    flipped_share: float
    label_frequencies: list[float]
    imbalance_ratios: list[float | None]
    rows_by_label_count: list[int]
    top_label_sets: list[dict[str, Any]]
    cooccurrence: dict[str, Any]


class BlockCounts(NamedTuple):
    """The counts of one block of rows. They can be computed on any thread."""

    sets: LabelSetCounts
    label_counts: Integers
    flips: int


def _bytes_of(sets: LabelSetCounts, n_labels: int) -> NDArray[np.uint8]:
    return sets.sets.view(np.uint8)[:, : -(-n_labels // 8)]


def count_block(labels: Booleans, clean: Booleans) -> BlockCounts:
    sets, n_labels = count_label_sets(labels), labels.shape[1]
    packed = _bytes_of(sets, n_labels)
    n_bytes = packed.shape[1]
    codes = packed + 256 * np.arange(n_bytes)
    rows_by_code = np.bincount(codes.ravel(), sets.counts.repeat(n_bytes), 256 * n_bytes)
    counts = (rows_by_code.reshape(-1, 256) @ _BITS_OF_BYTE).astype(np.int64).ravel()[:n_labels]
    return BlockCounts(
        sets, counts, 0 if labels is clean else int(np.count_nonzero(labels != clean))
    )


class StatisticsAccumulator:
    def __init__(self, n_labels: int, scratch: Path | None = None) -> None:
        self._counter = LabelSetCounter(scratch)
        self._label_counts = np.zeros(n_labels, np.int64)
        self._flips = 0

    def add(self, counts_of_block: BlockCounts) -> None:
        self._counter.add(counts_of_block.sets)
        self._label_counts += counts_of_block.label_counts
        self._flips += counts_of_block.flips

    def close(self) -> None:
        self._counter.close()

    def statistics(self, noise: float) -> Statistics:
        counts, n_labels = self._label_counts, len(self._label_counts)
        occurs, ratios = counts > 0, max(1, counts.max()) / np.maximum(counts, 1)
        commonest = np.sort(np.argsort(-counts, kind="stable")[:LABELS_IN_COOCCURRENCE])
        sums_by_byte = _sums_by_byte(ratios + 1j * np.log(ratios))
        rows_by_size, together = np.zeros(n_labels + 1), np.zeros((len(commonest),) * 2)
        distinct, concurrence, top = 0, 0.0, []
        for sets in self._counter.distinct():
            packed = _bytes_of(sets, n_labels)
            sizes = np.bitwise_count(sets.sets).sum(axis=1, dtype=np.int64)
            distinct += len(sizes)
            rows_by_size += np.bincount(sizes, sets.counts, n_labels + 1)
            concurrence += float(_scumbles(packed, sizes, sums_by_byte) @ sets.counts)
            has = (packed[:, commonest >> 3] & (1 << (commonest & 7)).astype(np.uint8) > 0).astype(
                float
            )
            together += (has.T * sets.counts) @ has
            top += _most_repeated(packed, sets.counts)
        n_rows, n_present = int(rows_by_size.sum()), int(counts.sum())
        return Statistics(
            noise=noise,
            cardinality=n_present / n_rows,
            density=n_present / (n_rows * n_labels),
            distinct_label_sets=distinct,
            mean_ir=float(ratios[occurs].mean()) if n_present else 1.0,
            scumble=round(abs(concurrence) / n_rows, 9),  # Later digits vary with the machine.
            flipped_share=self._flips / (n_rows * n_labels),
            label_frequencies=(counts / n_rows).tolist(),
            imbalance_ratios=np.where(occurs, ratios, np.array(None)).tolist(),
            rows_by_label_count=rows_by_size.astype(np.int64).tolist(),
            top_label_sets=[
                {"labels": _labels_in(packed_set), "rows": -negated}
                for negated, packed_set in sorted(top)[:TOP_LABEL_SETS]
            ],
            cooccurrence={"labels": commonest.tolist(), "rows": together.astype(np.int64).tolist()},
        )


def _sums_by_byte(values: NDArray[Any]) -> NDArray[Any]:
    """For each eight labels, the sum of their values in each of the 256 subsets."""
    padded = np.concatenate([values, np.zeros(-len(values) % 8)])
    sums: NDArray[Any] = padded.reshape(-1, 8) @ _BITS_OF_BYTE.T
    return sums


def _scumbles(packed: NDArray[np.uint8], sizes: Integers, sums_by_byte: NDArray[Any]) -> Floats:
    """SCUMBLE (Charte et al., 2014): 1 − geometric mean / arithmetic mean of a set's ratios."""
    # The real part sums the imbalance ratios, and the imaginary part their logarithms.
    sums = np.zeros(len(packed), complex)
    for table, column in zip(sums_by_byte, packed.T, strict=True):
        sums += table.take(column)
    geometric = np.exp(sums.imag / np.maximum(sizes, 1))
    scumbles: Floats = (sizes > 0) - geometric * sizes / np.maximum(sums.real, 1)
    return scumbles


def _most_repeated(packed: NDArray[np.uint8], counts: Integers) -> list[tuple[int, bytes]]:
    least = max(2, np.sort(counts)[-TOP_LABEL_SETS:][0])
    chosen = np.flatnonzero(counts >= least)
    chosen = chosen[np.lexsort([*packed[chosen].T[::-1], -counts[chosen]])[:TOP_LABEL_SETS]]
    return [(-int(counts[index]), packed[index].tobytes()) for index in chosen]


def _labels_in(packed: bytes) -> list[int]:
    bits = np.unpackbits(np.frombuffer(packed, np.uint8), bitorder="little")
    return np.flatnonzero(bits).tolist()


def describe_labels(
    labels: Booleans | Labels, clean: Booleans | Labels | None = None, noise: float = 0.0
) -> Statistics:
    """The statistics of labels that are already in memory."""
    with closing(StatisticsAccumulator(labels.shape[1])) as totals:
        for rows in row_blocks(*labels.shape):
            present = labels[rows] != 0
            totals.add(count_block(present, present if clean is None else clean[rows] != 0))
        return totals.statistics(noise)
