"""The dimensions of a data set, which are known before it is generated or loaded."""

from dataclasses import dataclass
from typing import Self

from mldatagen.data.dataset import Dataset


@dataclass(frozen=True)
class DataSize:
    name: str
    n_rows: int
    width: int  # The feature columns, once each category has a column of its own.
    n_labels: int
    n_copies: int
    n_train: int | None = None

    @classmethod
    def of(cls, data: Dataset) -> Self:
        categories = sum(len(values) for values in data.nominal.values() if len(values) > 2)
        width, n_copies = data.X.shape[1] + categories, 1 + len(data.noisy)
        return cls(data.name, len(data), width, data.Y.shape[1], n_copies, data.n_train)
